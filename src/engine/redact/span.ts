/** A stretch of text that holds a secret. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly kind: string;
}

/** Adds the spans that it finds in `text`, in any order. It takes time in proportion to the text. */
export type Detector = (text: string, spans: Span[]) => void;

/** Calls `visit` for each match of a global pattern. `visit` may return the index from which to go on. */
export function scan(text: string, pattern: RegExp, visit: (match: RegExpExecArray) => number | undefined): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    pattern.lastIndex = visit(match) ?? match.index + match[0].length;
  }
}

/** True when `index` starts a word. A written-out escape (`\n`, `%20`, a colour code) also ends the word before. */
export function startsWord(text: string, index: number): boolean {
  if (!/[A-Za-z0-9]/.test(text.charAt(index - 1))) return true;
  return /(?:\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)$/.test(lineBefore(text, index, 12));
}

/** Above this length, compiling a pattern is cheaper than searching for each keyword in turn. */
const SHORT_TEXT = 2000;

export function isShort(text: string): boolean {
  return text.length <= SHORT_TEXT;
}

/** Calls `visit` wherever `needle` occurs. For a rare needle this is far quicker than a pattern. */
export function eachOccurrence(text: string, needle: string, visit: (index: number) => void): void {
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) visit(at);
}

/** Up to `length` characters before `index`, on the same line. Detectors look no further, so text can be cut at lines. */
export function lineBefore(text: string, index: number, length: number): string {
  const before = text.slice(Math.max(index - length, 0), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}
