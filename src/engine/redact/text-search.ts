/** Up to this length, searching for each keyword in turn is cheaper than compiling a pattern or building a table. */
const SHORT_TEXT = 2000;

const LETTER_OR_DIGIT = /[A-Za-z0-9]/;
/** `\n`, `%20` or a terminal's colour code. */
const ENDS_IN_ESCAPE = /(?:\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)$/;
const LONGEST_ESCAPE = 12;

const ZERO = '0'.charCodeAt(0);
const NINE = '9'.charCodeAt(0);

export function isShort(text: string): boolean {
  return text.length <= SHORT_TEXT;
}

/** One byte for each character. These are much quicker to search, though a character beyond Latin-1 may look like any. */
export function lowBytesOf(text: string): Buffer {
  return Buffer.from(text, 'latin1');
}

export function isDigitAt(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code >= ZERO && code <= NINE;
}

export function matchesAny(patterns: readonly RegExp[], text: string): boolean {
  return patterns.some((pattern) => pattern.test(text));
}

/** True when `index` starts a word. A written-out escape also ends the word before. */
export function startsWord(text: string, index: number): boolean {
  if (!LETTER_OR_DIGIT.test(text.charAt(index - 1))) return true;
  return ENDS_IN_ESCAPE.test(lineBefore(text, index, LONGEST_ESCAPE));
}

/** Calls `visit` wherever `needle` occurs. For a rare needle this is far quicker than a pattern. */
export function eachOccurrence(text: string, needle: string, visit: (index: number) => void): void {
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) visit(at);
}

/** Up to `length` characters before `index`, on the same line. */
export function lineBefore(text: string, index: number, length: number): string {
  const before = text.slice(Math.max(index - length, 0), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}
