import { posix } from 'node:path';
import { type ScriptType, scriptTypeNamed, scriptTypeOfShebang } from '../../engine/interpreter/languages.ts';
import { callRunning } from '../dangers.ts';
import type { SourceFile } from '../findings.ts';
import { anyOf } from '../patterns.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { cuesIn, mayBeDangerous } from './cues.ts';
import { checkCall } from './dangerous-calls.ts';

export const DANGEROUS_SCRIPT: ScanRule = {
  id: 'DANGEROUS_SCRIPT',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'A bundled script does something dangerous',
  remedy: 'Remove that step.',
  sharesFindings: true,
};

export const DANGEROUS_DYNAMIC_EXECUTION: ScanRule = {
  id: 'DANGEROUS_DYNAMIC_EXECUTION',
  category: 'code-quality',
  component: 'security',
  severity: 'low',
  title: 'Code evaluates text',
  remedy: 'Parse the data in place of running it.',
};

export const SHELL_INJECTION_PATTERN: ScanRule = {
  id: 'SHELL_INJECTION_PATTERN',
  category: 'code-quality',
  component: 'security',
  severity: 'low',
  title: 'A shell command is built from a template',
  remedy: 'Pass the arguments as a list.',
};

/** A longer program is a bundle, of which only the stretches around each cue are judged. */
const MAX_WHOLE_PROGRAM_LENGTH = 1_000_000;
const CHARACTERS_AROUND_CUE = 2000;
const MAX_STRETCHES = 50;
const MAX_WAY_TO_DECLARATION = 20_000;
const DECLARATION = /(?<=[;}\n])(?:var|let|const|function|class|def) /g;

const RISKY_PATTERNS = [
  { rule: DANGEROUS_DYNAMIC_EXECUTION, pattern: /(?<![\w.])eval\(\w/ },
  { rule: SHELL_INJECTION_PATTERN, pattern: anyOf(/execSync\(`[^`\n]{0,200}\$\{/, /os\.system\(f["']/) },
];

interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** By the file's extension, or by its `#!` line if it has none. */
export function scriptTypeOf({ path, text }: SourceFile): ScriptType | undefined {
  const extension = posix.extname(path).slice(1);
  return extension ? scriptTypeNamed(extension) : scriptTypeOfShebang(text);
}

export function checkScript(target: ScanTarget, source: SourceFile, type: ScriptType): void {
  const { path, text } = source;
  const judge = ({ start, end }: Stretch): void => {
    const call = callRunning(type, text.slice(start, end));
    checkCall(target, source, { rule: DANGEROUS_SCRIPT, call, trigger: 'bundled', offset: start });
  };
  if (text.length > MAX_WHOLE_PROGRAM_LENGTH) {
    target.tree.skipped.set(path, 'large, so its code was judged only in part');
    for (const stretch of stretchesAroundCues(text)) judge(stretch);
  } else if (mayBeDangerous(text)) {
    judge({ start: 0, end: text.length });
  }
  if (type.kind === 'code') checkRiskyPatterns(target, source);
}

function checkRiskyPatterns({ findings }: ScanTarget, source: SourceFile): void {
  for (const { rule, pattern } of RISKY_PATTERNS) {
    const at = source.text.search(pattern);
    if (at >= 0) findings.add(rule, source, { at });
  }
}

function stretchesAroundCues(text: string): Stretch[] {
  const stretches: Stretch[] = [];
  for (const cue of cuesIn(text)) {
    const isCovered = cue < (stretches.at(-1)?.end ?? 0);
    if (isCovered) continue;
    stretches.push({ start: statementStartBefore(text, cue), end: cue + CHARACTERS_AROUND_CUE });
    if (stretches.length === MAX_STRETCHES) break;
  }
  return stretches;
}

/** Starting at a statement keeps the reader in step with the quotes. Strings hold semicolons too, but seldom a declaration. */
function statementStartBefore(text: string, cue: number): number {
  const earliest = cue - CHARACTERS_AROUND_CUE;
  if (earliest <= 0) return 0;
  const from = Math.max(earliest - MAX_WAY_TO_DECLARATION, 0);
  const declaration = [...text.slice(from, earliest).matchAll(DECLARATION)].at(-1);
  return declaration ? from + declaration.index : earliest + text.slice(earliest, cue).search(/[\n;]|$/) + 1;
}
