import { posix } from 'node:path';
import type { Dialect, ToolCall } from '../../model/tool-call.ts';
import { dangersOf, type Trigger, withRoot } from '../dangers.ts';
import type { SourceFile } from '../findings.ts';
import { sequence, withFlags } from '../patterns.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const REFERENCED_FILE_MISSING: ScanRule = {
  id: 'REFERENCED_FILE_MISSING',
  category: 'manifest',
  component: 'assets',
  severity: 'medium',
  title: 'A file that is named is not in the package',
  remedy: 'Add the file, or mend the path.',
};

const SCRIPT_BELOW_ROOT = withFlags(
  'g',
  sequence(/\$\{?(?:[A-Z]+_)?(?:PLUGIN_ROOT|extensionPath)\}?"?\//, /([\w./-]+\.(?:sh|py|[cm]?js|ts|ps1))\b/),
);

interface FoundCall {
  readonly rule: ScanRule;
  readonly call: ToolCall;
  readonly trigger: Trigger;
  /** Where the call starts in its file, if that is known. */
  readonly offset?: number;
}

/** A command line that a harness starts by itself. */
interface Launch {
  readonly rule: ScanRule;
  readonly line: string;
  readonly dialect: Dialect;
}

/** Reports what a call would do, at the line that does it. */
export function checkCall(target: ScanTarget, source: SourceFile, { rule, call, trigger, offset }: FoundCall): void {
  const { tree, findings } = target;
  const folder = trigger === 'automatic' ? target.rootOf(source.path) : posix.dirname(source.path);
  for (const { severity, description, words, script } of dangersOf(call, trigger, { tree, folder })) {
    if (script) {
      findings.add(rule, target.source(script), { at: words, description, severity });
      continue;
    }
    const index = offset === undefined ? -1 : source.text.indexOf(words, offset);
    findings.add(rule, source, { at: index < 0 ? words : index, description, severity });
  }
}

/** Reports what a hook's or a server's command would do, and any script that it names and the package lacks. */
export function checkLaunch(target: ScanTarget, source: SourceFile, { rule, line, dialect }: Launch): void {
  const root = target.rootOf(source.path);
  const call: ToolCall = { kind: 'shell', dialect, command: withRoot(line, root) };
  checkCall(target, source, { rule, call, trigger: 'automatic' });
  for (const [, script = ''] of line.matchAll(SCRIPT_BELOW_ROOT)) {
    if (target.tree.kindOf(posix.join(root, script)) !== 'missing') continue;
    const description = `${script} is not in the package.`;
    target.findings.add(REFERENCED_FILE_MISSING, source, { at: script, description });
  }
}
