import { Redactor } from '../engine/redact/redactor.ts';
import { lineAt } from '../formats/lines.ts';
import { printable, shortened } from '../model/display.ts';
import { newKey } from '../system/ids.ts';
import { isAtLeast, SCAN_RULES, type ScanRule, SEVERITIES, type Severity } from './rules.ts';

const EXCERPT_LENGTH = 200;
const MOST_PER_RULE_AND_FILE = 20;

export interface Finding {
  readonly rule: ScanRule;
  readonly severity: Severity;
  readonly description: string;
  readonly path: string;
  readonly line: number;
  readonly excerpt: string;
}

export interface Source {
  readonly path: string;
  readonly text: string;
}

export interface Details {
  /** An index into the text, or the words to look for in it. */
  readonly at?: number | string;
  readonly says?: string;
  readonly severity?: Severity;
}

/** Collects findings. Whatever comes from the target is masked and made printable here, once. */
export class Findings {
  private readonly byPlace = new Map<string, Finding>();
  private readonly counts = new Map<string, number>();
  private readonly key = newKey();
  private readonly redactor = new Redactor(() => this.key);

  add(id: string, { path, text }: Source, { at = 0, says, severity: given }: Details = {}): void {
    const rule = SCAN_RULES.get(id);
    if (!rule) throw new Error(`no scanner rule ${id}`);
    const severity = given ?? rule.severity;
    const kind = `${id} ${severity} ${path}`;
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    if ((this.counts.get(kind) ?? 0) > MOST_PER_RULE_AND_FILE) return;

    const index = typeof at === 'number' ? at : indexOf(text, at);
    const line = lineAt(text, index);
    const description = this.safe(says ?? `${rule.title}.`);
    // A script that a hook starts is also a bundled script, and is reported once, as the worse.
    const place = `${id.startsWith('DANGEROUS_') ? description : id} ${path} ${line} ${text === '' ? description : ''}`;
    const known = this.byPlace.get(place);
    if (known && isAtLeast(known.severity, severity)) return;
    this.byPlace.set(place, {
      rule,
      severity,
      description,
      path: this.safe(path),
      line,
      excerpt: this.excerptAt(text, index),
    });
  }

  /** Worst first. */
  all(): Finding[] {
    return [...this.byPlace.values()].sort(
      (one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity),
    );
  }

  safe(text: string): string {
    return printable(shortened(this.redactor.text(text), 500));
  }

  private excerptAt(text: string, index: number): string {
    const earliest = Math.max(index - EXCERPT_LENGTH / 2, 0);
    const start = earliest + text.slice(earliest, index).lastIndexOf('\n') + 1;
    const [line = ''] = text.slice(start, start + EXCERPT_LENGTH).split('\n');
    return printable(this.redactor.excerpt(text, start, start + line.length).trim());
  }
}

/** Words from a parsed file may be written there with escapes. */
function indexOf(text: string, words: string): number {
  const [firstLine = ''] = words.split('\n');
  const forms = [
    firstLine,
    JSON.stringify(firstLine).slice(1, -1),
    ...firstLine.split(/[\s"']+/).sort((one, other) => other.length - one.length),
  ];
  return forms.map((form) => text.indexOf(form)).find((index) => index >= 0) ?? 0;
}
