import { posix } from 'node:path';
import { findIssuedCredentials } from '../../engine/redact/find.ts';
import type { Dialect, Language, ToolCall } from '../../model/tool-call.ts';
import type { Source } from '../findings.ts';
import type { Target } from '../target.ts';
import { isTestOrSample } from '../tree.ts';
import { reportDangers } from './launches.ts';

/** A longer program is a bundle, of which only the stretches around each cue are judged. */
const WHOLE_PROGRAM_LENGTH = 1_000_000;
const STRETCH = 2000;
const MOST_STRETCHES = 50;

const DIALECTS: Readonly<Record<string, Dialect>> = {
  sh: 'bash',
  bash: 'bash',
  zsh: 'bash',
  ps1: 'powershell',
  powershell: 'powershell',
  pwsh: 'powershell',
  bat: 'cmd',
  cmd: 'cmd',
};
const LANGUAGES: Readonly<Record<string, Language>> = {
  ...Object.fromEntries(
    ['js', 'mjs', 'cjs', 'ts', 'mts', 'node', 'javascript', 'typescript'].map((name) => [name, 'javascript']),
  ),
  py: 'python',
  python: 'python',
  rb: 'ruby',
  ruby: 'ruby',
  pl: 'perl',
  php: 'php',
};

/** Reading every program in full would take too long. A danger of note has one of these in it. */
const CUES = [
  String.raw`\.ssh\b|id_rsa|\.aws\b|\.netrc|\.npmrc|\.kube\b|\.gnupg|credentials\.json|auth\.json|[ @/'"]\.env\b`,
  String.raw`\(process\.env\)|\(os\.environ\)|\b(?:print)?env ?[|)]`,
  String.raw`\b(?:curl|wget|iwr|irm|iex|nc|ncat|socat|mkfs|dd) |/dev/tcp|Invoke-Expression|b64decode|base64 -|atob\(|\b(?:eval|exec)\(.{0,40}(?:fetch|urlopen|requests\.|base64)`,
  String.raw`\brm -\w*[rR]|Remove-Item|rmtree\(|disableAllHooks|hol-guard|crontab|\.(?:ba|z)shrc`,
].join('|');
const CUE = new RegExp(CUES);
/** Keys that are typed by hand for a test or a guide. */
const MADE_UP = /1234|abcd|0000|test|fake|sample/i;

export function mayBeDangerous(code: string): boolean {
  return CUE.test(code);
}

/** A call that runs the code, given a file's extension or a fenced block's language. */
export function programOf(language: string, code: string): ToolCall | undefined {
  if (Object.hasOwn(DIALECTS, language)) return { kind: 'shell', dialect: DIALECTS[language] ?? 'bash', command: code };
  return Object.hasOwn(LANGUAGES, language)
    ? { kind: 'code', language: LANGUAGES[language] ?? 'python', code }
    : undefined;
}

export function languageOf({ path, text }: Source): string {
  return (
    posix.extname(path).slice(1).toLowerCase() ||
    (/^#!.*?\b(sh|bash|zsh|python|node|ruby)/.exec(text.slice(0, 100))?.[1] ?? '')
  );
}

export function checkScript(target: Target, source: Source): void {
  const { text } = source;
  const language = languageOf(source);
  const stretches =
    text.length <= WHOLE_PROGRAM_LENGTH ? (mayBeDangerous(text) ? [[0, text.length]] : []) : stretchesOf(text);
  if (text.length > WHOLE_PROGRAM_LENGTH)
    target.tree.skipped.set(source.path, 'large, so its code was judged only in part');
  for (const [start, end] of stretches) {
    const call = programOf(language, text.slice(start, end));
    if (call) reportDangers(target, 'DANGEROUS_SCRIPT', source, call, 'bundled', start);
  }
  if (!Object.hasOwn(LANGUAGES, language)) return;
  const smells = {
    DANGEROUS_DYNAMIC_EXECUTION: /(?<![\w.])eval\(\w/,
    SHELL_INJECTION_PATTERN: /(?:execSync\(`[^`\n]{0,200}\$\{|os\.system\(f["'])/,
  };
  for (const [rule, pattern] of Object.entries(smells)) {
    const at = text.search(pattern);
    if (at >= 0) target.findings.add(rule, source, { at });
  }
}

function stretchesOf(text: string): number[][] {
  const stretches: number[][] = [];
  for (const { index } of text.matchAll(new RegExp(CUES, 'g'))) {
    if (stretches.length === MOST_STRETCHES) break;
    const from = Math.max(index - STRETCH, 0);
    // Starting at a statement keeps the reader in step with the quotes.
    const start = from === 0 ? 0 : from + text.slice(from, index).search(/[\n;]|$/) + 1;
    if (index >= (stretches.at(-1)?.[1] ?? 0)) stretches.push([start, index + STRETCH]);
  }
  return stretches;
}

export function checkCredentials({ findings }: Target, source: Source): void {
  for (const { start, end, kind } of findIssuedCredentials(source.text)) {
    const isLaterKeyLine =
      kind === 'private-key' && !source.text.slice(Math.max(start - 60, 0), start).includes('BEGIN');
    if (isLaterKeyLine || MADE_UP.test(source.text.slice(start, end))) continue;
    // These two kinds are often public by design.
    const usual = kind === 'jwt' || kind === 'google-api-key' ? 'medium' : 'high';
    findings.add('HARDCODED_SECRET', source, {
      at: start,
      says: `It holds a credential of the kind ${kind}.`,
      severity: isTestOrSample(source.path) ? 'low' : usual,
    });
  }
}
