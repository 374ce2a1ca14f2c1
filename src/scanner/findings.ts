import { Redactor } from '../engine/redact/redactor.ts';
import { lineAt } from '../formats/lines.ts';
import { printable, shortened } from '../model/display.ts';
import { newKey } from '../system/ids.ts';
import { compareSeverities, isAtLeast, type ScanRule, type ScanSeverity } from './rule.ts';

const EXCERPT_LENGTH = 200;
const MAX_TEXT_LENGTH = 500;
const MAX_PER_RULE_AND_FILE = 20;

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

  add(rule: ScanRule, { path, text }: SourceFile, details: FindingDetails = {}): void {
    const { at = 0, severity = rule.severity } = details;
    if (this.countOneMore(`${rule.id} ${severity} ${path}`) > MAX_PER_RULE_AND_FILE) return;

    const index = typeof at === 'number' ? at : indexOfWords(text, at);
    const line = lineAt(text, index);
    const description = this.safe(details.description ?? `${rule.title}.`);
    const subject = rule.sharesFindings ? description : rule.id;
    // With no text there are no lines to tell findings apart.
    const identity = JSON.stringify([subject, path, text === '' ? description : line]);
    const known = this.byIdentity.get(identity);
    if (known && isAtLeast(known.severity, severity)) return;

    const excerpt = this.excerptAt(text, index);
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
  safe(text: string): string {
    return printable(shortened(this.redactor.text(text), MAX_TEXT_LENGTH));
  }

  private countOneMore(key: string): number {
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count;
  }

  private excerptAt(text: string, index: number): string {
    const earliest = Math.max(index - EXCERPT_LENGTH / 2, 0);
    const start = earliest + text.slice(earliest, index).lastIndexOf('\n') + 1;
    const [line = ''] = text.slice(start, start + EXCERPT_LENGTH).split('\n');
    return printable(this.redactor.excerpt(text, start, start + line.length).trim());
  }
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
