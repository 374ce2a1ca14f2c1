import { keyLinesBefore } from './detectors/private-keys.ts';
import { CONTEXT_LENGTH, type Redactor } from './redactor.ts';

/** The most text that a stream holds back. */
export const MAX_HOLD_BACK = 64 * 1024;

const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Masks text that arrives in pieces, with the same result as masking it whole. */
export class RedactionStream {
  private pending = '';
  /** The end of what has been released, kept when it had to be cut in the middle of a line. */
  private context = '';

  constructor(private readonly redactor: Redactor) {}

  /** Returns the text that no later piece can change. */
  write(piece: string): string {
    this.pending += piece;
    if (!piece.includes('\n') && this.pending.length <= MAX_HOLD_BACK) return '';
    const cut = lastSafeLineStart(this.pending);
    return this.pending.length - cut > MAX_HOLD_BACK ? this.releaseMidLine() : this.releaseLines(cut);
  }

  end(): string {
    return this.releaseLines(this.pending.length);
  }

  /** Releases text up to a point that no secret crosses. */
  private releaseLines(length: number): string {
    if (length === 0) return '';
    const from = this.context.length;
    const text = this.context + this.pending.slice(0, length);
    this.pending = this.pending.slice(length);
    this.context = '';
    return this.redactor.masked(text, this.redactor.spans(text), from, text.length);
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
    this.context = text.slice(Math.max(to - CONTEXT_LENGTH, 0), to);
    return this.redactor.masked(text, spans, from, to);
  }
}

/** Only a private key spans lines, so any line start outside one is a safe place to cut. */
function lastSafeLineStart(text: string): number {
  let cut = lineStartOf(text, text.length);
  // A line may end one key and begin the next, so this goes back until no key is open.
  for (;;) {
    const firstKeyLine = keyLinesBefore(text, cut).at(-1);
    if (firstKeyLine) cut = lineStartOf(text, firstKeyLine.start);
    const openKey = startOfKeyOpenAt(text, cut);
    if (openKey === undefined || text.length - cut > MAX_HOLD_BACK) return cut;
    cut = lineStartOf(text, openKey);
  }
}

function startOfKeyOpenAt(text: string, lineStart: number): number | undefined {
  const begin = lineStart === 0 ? -1 : text.lastIndexOf('-----BEGIN', lineStart - 1);
  if (begin < 0 || lineStart - begin > CONTEXT_LENGTH) return undefined;
  return text.slice(begin, lineStart).includes('-----END') ? undefined : begin;
}

function lineStartOf(text: string, index: number): number {
  return index <= 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1;
}
