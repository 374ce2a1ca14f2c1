import { secretsOfCommand } from '../engine/call-secrets/index.ts';
import { CallSecrets } from '../engine/call-secrets/search.ts';
import { Redactor } from '../engine/redact/redactor.ts';
import { lineAt } from '../formats/lines.ts';
import { secretsOfConfig } from '../harnesses/inventory/secrets.ts';
import { printable, shortened } from '../model/display.ts';
import { newKey } from '../system/ids.ts';
import { compareSeverities, isAtLeast, type ScanRule, type ScanSeverity } from './rule.ts';

const EXCERPT_LENGTH = 200;
const MAX_TEXT_LENGTH = 500;
const MAX_PER_RULE_AND_FILE = 20;
const COMMAND_REACH = 1000;
const LINE_END = /(?<!\\\r?)\n/;
const QUOTED = /(["'`])(.*?)\1/g;
const BEFORE_COMMAND = /^[\s$>#*-]*(?:\w+: )?/;

export interface ScanFinding {
  readonly rule: ScanRule;
  readonly severity: ScanSeverity;
  readonly description: string;
  readonly path: string;
  readonly line: number;
  readonly excerpt: string;
}

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

interface FindingDetails {
  /** An index into the text, or the words to look for in it. */
  readonly at?: number | string;
  /** The rule's title by default. */
  readonly description?: string;
  /** The rule's severity by default. */
  readonly severity?: ScanSeverity;
}

/** Collects findings. Whatever comes from the target is masked and made printable here, once. */
export class ScanFindings {
  private readonly byIdentity = new Map<string, ScanFinding>();
  private readonly counts = new Map<string, number>();
  private readonly key = newKey();
  private readonly redactor = new Redactor(() => this.key);
  private readonly configSecrets = new Map<string, CallSecrets>();

  add(rule: ScanRule, { path, text }: SourceFile, details: FindingDetails = {}): void {
    const { at = 0, severity = rule.severity } = details;
    if (this.countOneMore(`${rule.id} ${severity} ${path}`) > MAX_PER_RULE_AND_FILE) return;

    const index = typeof at === 'number' ? at : indexOfWords(text, at);
    const line = lineAt(text, index);
    const redactor = this.redactorAt({ path, text }, index);
    const description = this.safe(details.description ?? `${rule.title}.`, redactor);
    const subject = rule.sharesFindings ? description : rule.id;
    // With no text there are no lines to tell findings apart.
    const identity = JSON.stringify([subject, path, text === '' ? description : line]);
    const known = this.byIdentity.get(identity);
    if (known && isAtLeast(known.severity, severity)) return;

    const excerpt = excerptAt(redactor, text, index);
    this.byIdentity.set(identity, { rule, severity, description, path: this.safe(path), line, excerpt });
  }

  /** Adds a finding about a path as a whole, which quotes nothing from it. */
  addForPath(rule: ScanRule, path: string, description?: string): void {
    this.add(rule, { path, text: '' }, { description });
  }

  /** Worst first. */
  all(): ScanFinding[] {
    return [...this.byIdentity.values()].sort((one, other) => compareSeverities(one.severity, other.severity));
  }

  /** Text from the target, masked, shortened and printable. */
  safe(text: string, redactor = this.redactor): string {
    return printable(shortened(redactor.text(text), MAX_TEXT_LENGTH));
  }

  /** Also knows the secrets in the file's settings, and those of any command on the line. */
  private redactorAt({ path, text }: SourceFile, index: number): Redactor {
    if (text === '') return this.redactor;
    const inConfig = this.configSecrets.get(path) ?? new CallSecrets().add(secretsOfConfig(path, text), text);
    this.configSecrets.set(path, inConfig);
    const line = commandAround(text, index);
    const onLine = new CallSecrets().add(
      commandsOn(line).flatMap((command) => secretsOfCommand(command)),
      line,
    );
    return this.redactor.extended({ knownValues: inConfig.detector }).extended({ knownValues: onLine.detector });
  }

  private countOneMore(key: string): number {
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count;
  }
}

function excerptAt(redactor: Redactor, text: string, index: number): string {
  const earliest = Math.max(index - EXCERPT_LENGTH / 2, 0);
  const start = earliest + text.slice(earliest, index).lastIndexOf('\n') + 1;
  const [line = ''] = text.slice(start, start + EXCERPT_LENGTH).split('\n');
  return printable(redactor.excerpt(text, start, start + line.length).trim());
}

/** The line at an index, with those that a backslash joins to it. */
function commandAround(text: string, index: number): string {
  const before = text
    .slice(Math.max(index - COMMAND_REACH, 0), index)
    .split(LINE_END)
    .at(-1);
  const [after] = text.slice(index, index + COMMAND_REACH).split(LINE_END);
  return `${before}${after}`;
}

/** The line itself, less any prompt or YAML key, and each command that prose or code may quote on it. */
function commandsOn(line: string): string[] {
  const quoted = [...line.matchAll(QUOTED)].map(([, , inner = '']) => inner).filter((inner) => inner.includes(' '));
  return [line.replace(BEFORE_COMMAND, ''), ...quoted];
}

/** Words from a parsed file may be written there with escapes or other quotes, so a single word may have to do. */
function indexOfWords(text: string, words: string): number {
  const [firstLine = ''] = words.split('\n');
  const escaped = JSON.stringify(firstLine).slice(1, -1);
  const longestWordsFirst = firstLine.split(/[\s"']+/).sort((one, other) => other.length - one.length);
  for (const form of [firstLine, escaped, ...longestWordsFirst]) {
    const index = text.indexOf(form);
    if (index >= 0) return index;
  }
  return 0;
}
