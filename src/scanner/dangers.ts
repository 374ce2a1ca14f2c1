import { posix } from 'node:path';
import type { Effect } from '../engine/interpreter/effect.ts';
import type { Disk } from '../engine/interpreter/files.ts';
import { describeMachine } from '../engine/paths/machine.ts';
import type { ReadOptions } from '../engine/readers/read-call.ts';
import { readCall } from '../engine/readers/read-call.ts';
import { findingsOf } from '../engine/rules/index.ts';
import type { Finding } from '../engine/rules/rule.ts';
import type { ToolCall } from '../model/tool-call.ts';
import { OutOfTime, withinSeconds } from '../system/deadline.ts';
import type { Severity } from './rules.ts';
import type { Tree } from './tree.ts';

/** The engine judges the target as if it lay here, so that no verdict depends on this machine. */
const HOME = '/home/user';
const MOUNT = `${HOME}/package`;
const MACHINE = describeMachine({ home: HOME, workspace: MOUNT });
const MAX_SCRIPT_LENGTH = 1024 * 1024;
const READING_SECONDS = 10;
const ROOT_VARIABLE = /\$\{?(?:[A-Z]+_)?(?:PLUGIN_ROOT|PROJECT_DIR|extensionPath)\}?/g;

/** How code comes to run: without anyone asking, when someone starts it, or when a reader follows the text. */
export type Trigger = 'automatic' | 'bundled' | 'documented';

export interface Danger {
  readonly severity: Severity;
  readonly says: string;
  readonly part: string;
  /** The script in the target that holds it, if the command only starts that. */
  readonly script?: string;
}

function severityOf({ rule, assumesLoss, effect }: Finding, trigger: Trigger): Severity | undefined {
  // Code that is too involved to be read to its end must not pass for clean.
  if (effect?.kind === 'operation' && effect.operation === 'run.too-complex')
    return trigger === 'automatic' ? 'medium' : 'low';
  if (rule.id === 'secret.exfiltration') return 'critical';
  if (rule.id === 'run.download')
    return ({ automatic: 'critical', bundled: 'medium', documented: 'low' } as const)[trigger];
  if (rule.severity === 'critical') return trigger === 'automatic' ? 'critical' : 'high';
  // Setting up, or starting, an agent is ordinary in a guide or a helper script.
  const isSetUp = rule.protectsGuard || rule.isProtectedWrite || rule.id.startsWith('secret.');
  if (rule.severity === 'high') return trigger === 'automatic' || !isSetUp ? 'high' : 'low';
  if (rule.severity !== 'elevated' || assumesLoss || trigger !== 'automatic') return undefined;
  return rule.id === 'write.start-up' ? 'high' : 'medium';
}

/** Writes the variables by which harnesses name a package's folder as the path that the engine sees. */
export function withRoot(command: string, root: string): string {
  return command.replace(ROOT_VARIABLE, posix.join(MOUNT, root)).replaceAll('${/}', '/');
}

/** Asks the guard's own rules what a command or program would do, following it into the target's scripts. */
export function dangersOf(call: ToolCall, trigger: Trigger, tree?: Tree, folder = '.'): Danger[] {
  const inTree = (path: string): string | undefined =>
    `${path}/`.startsWith(`${MOUNT}/`) ? path.slice(MOUNT.length + 1) : undefined;
  const disk: Disk = {
    readText(path) {
      const text = tree?.text(inTree(path) ?? '');
      return text !== undefined && text.length <= MAX_SCRIPT_LENGTH ? text : undefined;
    },
    readLink: () => undefined,
    kindOf: (path) => (tree && inTree(path) !== undefined ? tree.kindOf(inTree(path) ?? '') : 'unknown'),
  };
  const options = { machine: MACHINE, folder: posix.join(MOUNT, folder), disk };
  return findingsOf(effectsOf(call, options), { ...options, masksOutput: true, policies: { user: {} } }).flatMap(
    (finding) => {
      const severity = severityOf(finding, trigger);
      const { rule, subject, cause } = finding;
      const says = `It ${rule.does}${subject ? ` (${subject})` : ''} [${rule.id}].`;
      // The reader of other languages names the whole program as the cause.
      const part = cause.source.includes('\n') && subject ? subject.replace(/^~\//, '') : cause.source;
      return severity ? { severity, says, part, script: cause.script && inTree(cause.script.path) } : [];
    },
  );
}

/** Code that takes too long counts as too involved to read, and the scan goes on. */
function effectsOf(call: ToolCall, options: ReadOptions): Effect[] {
  try {
    return withinSeconds(READING_SECONDS, () => readCall(call, options));
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return [
      { kind: 'operation', operation: 'run.too-complex', detail: error.message, cause: { source: '', site: 'local' } },
    ];
  }
}
