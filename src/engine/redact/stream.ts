import { keyLinesBefore } from './detectors/private-keys.ts';
import type { Redactor } from './redactor.ts';
import { REACH } from './redactor.ts';

/** The most text that a stream holds back. */
export const MAX_HOLD_BACK = 64 * 1024;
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
    return this.pending.length - cut > MAX_HOLD_BACK
      ? this.release(this.pending.length - REACH, false)
      : this.release(cut, true);
  }

  end(): string {
    return this.release(this.pending.length, true);
  }

  private release(length: number, isSafe: boolean): string {
    if (length === 0) return '';
    const from = this.context.length;
    const text = this.context + (isSafe ? this.pending.slice(0, length) : this.pending);
    const spans = this.redactor.spans(text);
    const wanted = from + length;
    const splitsCharacter = /[\ud800-\udbff]/.test(text.charAt(wanted - 1)) && !isSafe;
    const to = spans.find(({ start, end }) => start < wanted && wanted < end)?.end ?? wanted + Number(splitsCharacter);
    this.pending = this.pending.slice(to - from);
    this.context = isSafe ? '' : text.slice(Math.max(to - REACH, 0), to);
    return this.redactor.masked(text, spans, from, to);
  }
}

/** Only a private key spans lines, so any line start outside one is a safe place to cut. */
function lastSafeLineStart(text: string): number {
  const lineStartOf = (index: number): number => (index <= 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1);
  let cut = lineStartOf(text.length);
  // A line may end one key and begin the next, so this goes back until no key is open.
  for (;;) {
    cut = lineStartOf(keyLinesBefore(text, cut).at(-1)?.start ?? cut);
    const begin = cut === 0 ? -1 : text.lastIndexOf('-----BEGIN', cut - 1);
    const end = begin < 0 ? -1 : text.indexOf('-----END', begin);
    if (begin < 0 || text.length - cut > MAX_HOLD_BACK || cut - begin > REACH || (end >= 0 && end < cut)) return cut;
    cut = lineStartOf(begin);
  }
}
