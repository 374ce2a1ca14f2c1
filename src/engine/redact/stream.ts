import { keyLinesBefore } from './detectors/private-keys.ts';
import { firstValueAwaitingName } from './detectors/records.ts';
import { tableDefinitionsIn } from './detectors/rows.ts';
import { headerOfOpenTable } from './detectors/tables.ts';
import { withoutControls } from './escapes.ts';
import { CONTEXT_LENGTH, type Redactor } from './redactor.ts';

/** The most text that a stream holds back. */
export const MAX_HOLD_BACK = 64 * 1024;

const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Masks text that arrives in pieces, with the same result as masking it whole. */
export class RedactionStream {
  private pending = '';
  /** The end of what has been released, which may name a secret that is yet to come. */
  private context = '';

  constructor(private readonly redactor: Redactor) {}

  /** Returns the text that no later piece can change. */
  write(piece: string): string {
    this.pending += piece;
    if (!piece.includes('\n') && !piece.includes('\0') && this.pending.length <= MAX_HOLD_BACK) return '';
    const lines = this.pending.slice(0, lineStartOf(this.pending, this.pending.length));
    const cut = settledLength(lines);
    return this.pending.length - cut > MAX_HOLD_BACK ? this.releaseMidLine() : this.releaseLines(lines, cut);
  }

  end(): string {
    return this.releaseLines(this.pending, this.pending.length);
  }

  /** Releases the start of the pending lines, in the light of them all. */
  private releaseLines(lines: string, length: number): string {
    if (length === 0) return '';
    const from = this.context.length;
    const text = this.context + lines;
    this.pending = this.pending.slice(length);
    this.context = contextOf(text.slice(0, from + length));
    return this.redactor.masked(text, this.redactor.spans(text), from, from + length);
  }

  /** Releases all but the end, in which a secret may have begun. It splits neither a secret nor a character. */
  private releaseMidLine(): string {
    const from = this.context.length;
    const text = this.context + this.pending;
    const spans = this.redactor.spans(text);
    const wanted = text.length - CONTEXT_LENGTH;
    const crossing = spans.find(({ start, end }) => start < wanted && wanted < end);
    const characterEnd = HIGH_SURROGATE.test(text.charAt(wanted - 1)) ? wanted + 1 : wanted;
    const to = crossing?.end ?? characterEnd;
    this.pending = text.slice(to);
    this.context = contextOf(text.slice(0, to));
    return this.redactor.masked(text, spans, from, to);
  }
}

/** The end of a text, after the definitions of SQL tables and the header of any table that is still going on. */
function contextOf(released: string): string {
  const from = released.length - CONTEXT_LENGTH;
  if (from <= 0) return released;
  const cut = lineStartOf(released, from);
  const definitions = tableDefinitionsIn(withoutControls(released)?.text ?? released);
  if (from - cut > CONTEXT_LENGTH) return definitions + released.slice(from);
  const dropped = released.slice(0, cut);
  return definitions + headerOfOpenTable(withoutControls(dropped)?.text ?? dropped) + released.slice(cut);
}

/** How much of some whole lines no later line can show to be secret. */
function settledLength(lines: string): number {
  const plain = withoutControls(lines);
  const text = plain?.text ?? lines;
  const start = Math.min(
    keyLinesBefore(text, text.length).at(-1)?.start ?? text.length,
    startOfKeyOpenAt(text, text.length) ?? text.length,
    firstValueAwaitingName(text) ?? text.length,
  );
  if (start === text.length) return lines.length;
  return lineStartOf(lines, plain?.sourceOf({ start, end: start + 1 }).start ?? start);
}

function startOfKeyOpenAt(text: string, lineStart: number): number | undefined {
  const begin = lineStart === 0 ? -1 : text.lastIndexOf('-----BEGIN', lineStart - 1);
  if (begin < 0 || lineStart - begin > CONTEXT_LENGTH) return undefined;
  return text.slice(begin, lineStart).includes('-----END') ? undefined : begin;
}

function lineStartOf(text: string, index: number): number {
  return index <= 0 ? 0 : Math.max(text.lastIndexOf('\n', index - 1), text.lastIndexOf('\0', index - 1)) + 1;
}
