import { matchAt } from '../cursor.ts';
import { lowBytesOf } from './text-search.ts';
import { View } from './view.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what a terminal's codes are made of
const CONTROL = /\0|\x1b(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)/g;

/** The text as a terminal shows it: without colour, and with a line break for each NUL. Undefined if it has neither. */
export function withoutControls(text: string, bytes = lowBytesOf(text)): View | undefined {
  const holds = (control: string): boolean => bytes.includes(control.charCodeAt(0)) && text.includes(control);
  if (!holds('\x1b') && !holds('\0')) return undefined;
  const view = new View(text);
  let copied = 0;
  for (const { 0: control, index } of text.matchAll(CONTROL)) {
    view.copy(copied, index);
    copied = index + control.length;
    if (control === '\0') view.add('\n', index, copied);
  }
  view.copy(copied, text.length);
  return view;
}

/** The escapes that hide structure: a line break, a tab, a quote, a slash, or ASCII by its number. */
const TELLING_ESCAPE = /\\(?:[nt"/]|u00[0-7])/y;
const ESCAPE = /\\(?:u[\dA-Fa-f]{4}|x[\dA-Fa-f]{2}|[nrt"'/\\])/g;
const ESCAPED_LETTERS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
/** Shorter strings, such as `"\n"`, have no room for a name and a secret. */
const MIN_STRING_LENGTH = 14;

/** What the strings that hold escapes stand for, as JSON and most languages write them. */
export function unescapedStrings(text: string): View {
  const view = new View(text);
  let end = 0;
  let at = text.indexOf('\\');
  while (at >= 0) {
    if (matchAt(text, TELLING_ESCAPE, at)) {
      const start = startOfString(text, at, end);
      end = endOfString(text, at);
      if (end - start >= MIN_STRING_LENGTH) addUnescaped(view, text.slice(start, end), start, ESCAPE);
    }
    at = text.indexOf('\\', Math.max(at + 2, end));
  }
  return view;
}

/** `=`, `:` or a quote, as a URL or HTML writes it. */
const TELLING_CODE = /%(?:3[ADad]|22)|&(?:quot|#34);/g;
const CODE = /%[2-7][\dA-Fa-f]|&(?:quot|#34);/g;
const REST_OF_WORD = /[^\s"'<>]+(?: &[^\s"'<>]+){0,100}/y;

/** What the words stand for that hold a URL's or HTML's escapes, such as a URL within a URL. */
export function unescapedWords(text: string): View {
  const view = new View(text);
  if (!['%3', '%22', '&quot;', '&#34;'].some((code) => text.includes(code))) return view;
  let end = 0;
  for (let found = matchAt(text, TELLING_CODE, 0); found; found = matchAt(text, TELLING_CODE, end)) {
    let start = found.index;
    while (start > end && !/[\s"'<>]/.test(text.charAt(start - 1))) start--;
    end = found.index + (matchAt(text, REST_OF_WORD, found.index)?.[0].length ?? 1);
    addUnescaped(view, text.slice(start, end), start, CODE);
  }
  return view;
}

function isEdge(character: string | undefined): boolean {
  return character === '"' || character === '\n';
}

function startOfString(text: string, index: number, earliest: number): number {
  let start = index;
  while (start > earliest && !isEdge(text[start - 1])) start--;
  return start;
}

function endOfString(text: string, index: number): number {
  let end = index;
  while (end < text.length && !isEdge(text[end])) end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1;
  return Math.min(end, text.length);
}

function addUnescaped(view: View, written: string, offset: number, escapes: RegExp): void {
  let copied = offset;
  for (let found = matchAt(written, escapes, 0); found; found = escapes.exec(written)) {
    const start = offset + found.index;
    view.copy(copied, start);
    copied = start + found[0].length;
    view.add(characterOf(found[0]), start, copied);
  }
  view.copy(copied, offset + written.length);
  view.separate(offset + written.length);
}

function characterOf(sequence: string): string {
  if (sequence.startsWith('&')) return '"';
  if (sequence.length > 2) return String.fromCharCode(Number.parseInt(sequence.replace(/^(?:%|\\.)/, ''), 16));
  return ESCAPED_LETTERS[sequence.charAt(1)] ?? sequence.charAt(1);
}
