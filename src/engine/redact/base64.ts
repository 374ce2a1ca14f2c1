import { lazy } from '../../model/lazy.ts';
import { REACH } from './lines.ts';
import type { Range } from './span.ts';
import { View } from './view.ts';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
/** A shorter run has no room for a name and a secret. */
const MIN_RUN = 22;
/** The widths at which encoders break their lines. */
const LINE_WIDTHS = [60, 64, 76];
const SAMPLE_LENGTH = 16;
const NOT_TEXT = /[^\t\n\r -~\u00a0-\ufffc]/;

const MAX_BEYOND_ASCII = 2;
const NO_DIGIT = -1;

/** By a byte, its value as a digit of base64. */
const digitTable = lazy(() => {
  const table = new Int8Array(256).fill(NO_DIGIT);
  for (let digit = 0; digit < ALPHABET.length; digit++) table[ALPHABET.charCodeAt(digit)] = digit;
  return table;
});

/** The text that a run of base64 stands for, or undefined if it stands for other bytes. */
export function decodedText(run: string): string | undefined {
  const decoded = Buffer.from(run, 'base64').toString();
  // The run may have been cut in the middle of its last character.
  return NOT_TEXT.test(decoded.slice(0, -1)) ? undefined : decoded;
}

/** What the runs of base64 in a text stand for, where that is text. */
export function decodedRuns(text: string, bytes: Uint8Array): View {
  const view = new View(text);
  if (text.length < MIN_RUN) return view;
  for (let at = nextRun(bytes, 0); at >= 0; ) {
    // A diff's mark is a character of base64 too, but no text starts with it.
    const start = text[at] === '+' ? at + 1 : at;
    const end = endOfRun(bytes, start);
    const isText = end - start <= REACH && startsAsText(bytes, start);
    at = nextRun(bytes, isText ? addLines(view, text, bytes, { start, end }) : end);
  }
  return view;
}

/** Looking back from the earliest place where a run could end passes over most of the text unread. */
function nextRun(bytes: Uint8Array, from: number): number {
  const digits = digitTable();
  const { length } = bytes;
  const minRun = MIN_RUN;
  for (let start = from; start + minRun <= length; ) {
    let at = start + minRun - 1;
    while (at >= start && (digits[bytes[at] ?? 0] ?? 0) >= 0) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

function endOfRun(bytes: Uint8Array, start: number): number {
  const digits = digitTable();
  let end = start;
  while (end < bytes.length && digits[bytes[end] ?? 0] !== NO_DIGIT) end++;
  return end;
}

/** Most runs are long names or paths, and this spares them the decoding. Text has a few bytes beyond ASCII at most. */
function startsAsText(bytes: Uint8Array, start: number): boolean {
  const digits = digitTable();
  let bits = 0;
  let beyondAscii = 0;
  for (let at = 0; at < SAMPLE_LENGTH; at++) {
    bits = (bits << 6) | (digits[bytes[start + at] ?? 0] ?? 0);
    // Of four digits, each but the first completes a byte.
    if (at % 4 !== 0 && (bits >> (6 - 2 * (at % 4))) & 0x80) beyondAscii++;
  }
  return beyondAscii <= MAX_BEYOND_ASCII;
}

/** Adds a run and the lines that continue it, and returns where they end. */
function addLines(view: View, text: string, bytes: Uint8Array, run: Range): number {
  let { start, end } = run;
  if (decodedText(text.slice(start, start + SAMPLE_LENGTH)) === undefined) return end;
  for (;;) {
    const width = end - start;
    const isFullLine = LINE_WIDTHS.includes(width) && text[end] === '\n' && (start === 0 || text[start - 1] === '\n');
    for (let padding = 0; padding < 2 && text[end] === '='; padding++) end++;
    view.add(Buffer.from(text.slice(start, end), 'base64').toString(), start, end);
    const next = isFullLine ? endOfRun(bytes, end + 1) : end + 1;
    if (next === end + 1 || next - end - 1 > width || !/^[=\n]?$/.test(text.charAt(next))) break;
    start = end + 1;
    end = next;
  }
  view.separate(end);
  return end;
}
