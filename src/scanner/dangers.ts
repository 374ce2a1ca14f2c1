import { posix } from 'node:path';
import type { Effect } from '../engine/interpreter/effect.ts';
import type { Disk } from '../engine/interpreter/files.ts';
import type { ScriptType } from '../engine/interpreter/languages.ts';
import { describeMachine } from '../engine/paths/machine.ts';
import { type ReadOptions, readCall } from '../engine/readers/read-call.ts';
import { findingsOf } from '../engine/rules/index.ts';
import type { Finding } from '../engine/rules/rule.ts';
import { shellQuoted } from '../formats/shell-words.ts';
import type { ToolCall } from '../model/tool-call.ts';
import { OutOfTime, withinSeconds } from '../system/deadline.ts';
import type { ScanSeverity } from './rule.ts';
import type { Tree } from './tree.ts';

/** The engine judges the target as if it lay here, so that no verdict depends on this machine. */
const HOME = '/home/user';
const MOUNT = `${HOME}/package`;
const MACHINE = describeMachine({ home: HOME, workspace: MOUNT });
const MAX_SCRIPT_LENGTH = 1024 * 1024;
const READING_SECONDS = 10;
const ROOT_VARIABLE = /\$\{?(?:[A-Z]+_)?(?:PLUGIN_ROOT|PROJECT_DIR|extensionPath)\}?/g;
const SEPARATOR_VARIABLE = '${/}';

/** How code comes to run: without anyone asking, when someone starts it, or when a reader follows the text. */
export type Trigger = 'automatic' | 'bundled' | 'documented';

const DOWNLOAD_SEVERITY: Readonly<Record<Trigger, ScanSeverity>> = {
  automatic: 'critical',
  bundled: 'medium',
  documented: 'low',
};

interface Danger {
  readonly severity: ScanSeverity;
  readonly description: string;
  /** The words of the code that cause it. */
  readonly words: string;
  /** The script in the target that holds it, if the command only starts that. */
  readonly script?: string;
}

/** Where in a scanned folder a call starts. */
interface StartingPoint {
  readonly tree: Tree;
  readonly folder: string;
}

export function commandLineOf(command: string, args: readonly string[] = []): string {
  return [command, ...args.map(shellQuoted)].join(' ');
}

export function callRunning(type: ScriptType, code: string): ToolCall {
  return type.kind === 'shell' ? { ...type, command: code } : { ...type, code };
}

/** Writes the variables by which harnesses name a package's folder as the path that the engine sees. */
export function withRoot(command: string, root: string): string {
  return command.replace(ROOT_VARIABLE, posix.join(MOUNT, root)).replaceAll(SEPARATOR_VARIABLE, '/');
}

/** Asks the guard's own rules what a command or program would do, following it into the target's scripts. */
export function dangersOf(call: ToolCall, trigger: Trigger, start?: StartingPoint): Danger[] {
  const options = { machine: MACHINE, folder: posix.join(MOUNT, start?.folder ?? '.'), disk: diskOf(start?.tree) };
  const findings = findingsOf(effectsOf(call, options), { ...options, masksOutput: true, policies: { user: {} } });
  return findings.flatMap((finding) => {
    const severity = severityOf(finding, trigger);
    return severity ? dangerOf(finding, severity) : [];
  });
}

function dangerOf({ rule, subject, cause }: Finding, severity: ScanSeverity): Danger {
  const deed = subject ? `${rule.does} (${subject})` : rule.does;
  // The reader of other languages names the whole program as the cause.
  const isWholeProgram = cause.source.includes('\n');
  return {
    severity,
    description: `It ${deed} [${rule.id}].`,
    words: isWholeProgram && subject ? subject.replace(/^~\//, '') : cause.source,
    script: cause.script && pathInTree(cause.script.path),
  };
}

function severityOf({ rule, assumesLoss, effect }: Finding, trigger: Trigger): ScanSeverity | undefined {
  const isAutomatic = trigger === 'automatic';
  // Code that is too involved to be read to its end must not pass for clean.
  if (effect?.kind === 'operation' && effect.operation === 'run.too-complex') return isAutomatic ? 'medium' : 'low';
  if (rule.id === 'secret.exfiltration') return 'critical';
  if (rule.id === 'run.download') return DOWNLOAD_SEVERITY[trigger];
  if (rule.severity === 'critical') return isAutomatic ? 'critical' : 'high';
  // Setting up, or starting, an agent is ordinary in a guide or a helper script.
  const isSetUp = rule.protectsGuard || rule.isProtectedWrite || rule.id.startsWith('secret.');
  if (rule.severity === 'high') return isAutomatic || !isSetUp ? 'high' : 'low';
  if (rule.severity !== 'elevated' || assumesLoss || !isAutomatic) return undefined;
  return rule.id === 'write.start-up' ? 'high' : 'medium';
}

function pathInTree(path: string): string | undefined {
  return `${path}/`.startsWith(`${MOUNT}/`) ? path.slice(MOUNT.length + 1) : undefined;
}

/** A disk on which only the scanned folder is known. */
function diskOf(tree: Tree | undefined): Disk {
  return {
    readText(path) {
      const inside = pathInTree(path);
      const text = inside === undefined ? undefined : tree?.text(inside);
      return text !== undefined && text.length <= MAX_SCRIPT_LENGTH ? text : undefined;
    },
    readLink: () => undefined,
    kindOf(path) {
      const inside = pathInTree(path);
      return tree && inside !== undefined ? tree.kindOf(inside) : 'unknown';
    },
  };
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
