import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { lineFrom, linesAfter, nearLineStart } from '../lines.ts';
import type { Span } from '../span.ts';

const MARKER = /-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y;
/** The end marker after a gap, which has taken its dashes. */
const END_AFTER_GAP = /END [A-Z0-9 ]{0,24}PRIVATE KEY/y;

const GAP_PARTS = [
  /\\{1,2}[nr]/, // a written-out line break
  /[ \t\r"'`,;.#>*-]/, // white space, quotes, and the marks of lists, comments and diffs
  /\+(?=\s|["'])/, // joining two strings
  /\d{1,6}[\t:→-]/, // a line number
];
/** What stands between two lines of a key. */
const GAP = new RegExp(`(?:${GAP_PARTS.map(({ source }) => source).join('|')}){0,80}`, 'y');

const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}/y;
const MAX_HEADERS_LENGTH = 500;
const KEY_LINE = /[A-Za-z0-9+/=]{1,8192}/y;
/** A line that holds nothing but key text, as its group, perhaps in quotes. */
const BARE_KEY_LINE = /^["']?([A-Za-z0-9+/=]{1,80})["',\s]{0,4}$/;

/** After a begin marker, any line of this length belongs to the key. */
const MIN_LINE_AFTER_MARKER = 20;
/** Without one, it takes a line as long as encoders make them. */
const MIN_FULL_LINE = 60;
const MAX_LINES = 200;
const MAX_GAP_LINES = 4;
const FULL_WIDTHS = [64, 70, 76];

/**
 * Masks the body of a PEM or PGP private key, even if either end is cut off. Each line gets its own mask, so line
 * numbers stay true and a part of the key is masked as it is in the whole.
 */
export const privateKeys: KeywordReader = {
  keywords: () => ['-BEGIN ', '-END '],
  read(text, index, spans) {
    // The keyword starts at the last of five dashes.
    const at = Math.max(index - 4, 0);
    const [marker = '', side] = matchAt(text, MARKER, at) ?? [];
    if (side === 'BEGIN') spans.push(...keyLinesAfter(text, at + marker.length));
    if (side === 'END') spans.push(...keyLinesBefore(text, nearLineStart(text, at) ?? at));
    return undefined;
  },
};

const PUTTY_HEADER = /e-Lines(?<=Private-Lines): (\d{1,3})(?=\r?\n)/y;

/** PuTTY's key files say how many lines the private part has. */
export const puttyKeys: KeywordReader = {
  keywords: () => ['e-Lines: '],
  read(text, index, spans) {
    let linesLeft = Number(matchAt(text, PUTTY_HEADER, index)?.[1] ?? 0);
    if (linesLeft === 0) return undefined;
    for (const { lineStart, end } of linesAfter(text, lineFrom(text, index))) {
      const start = keyStartOn(text, lineStart);
      if (linesLeft-- === 0 || matchAt(text, KEY_LINE, start)?.[0].length !== end - start) break;
      spans.push({ start, end, kind: 'private-key' });
    }
    return undefined;
  },
};

function keyLinesAfter(text: string, markerEnd: number): Span[] {
  const lines: Span[] = [];
  let start = afterHeaders(text, markerEnd);
  while (lines.length < MAX_LINES && !matchAt(text, END_AFTER_GAP, start)) {
    const line = matchAt(text, KEY_LINE, start)?.[0];
    if (line === undefined) break;
    const end = start + line.length;
    const next = afterGap(text, end);
    const isLastLine = lines.length > 0 && endsKey(text, next);
    if (line.length < MIN_LINE_AFTER_MARKER && !isLastLine) break;
    lines.push({ start, end, kind: 'private-key' });
    start = next;
  }
  return lines;
}

function afterHeaders(text: string, markerEnd: number): number {
  let at = afterGap(text, markerEnd);
  while (at - markerEnd < MAX_HEADERS_LENGTH) {
    const header = matchAt(text, HEADER, at)?.[0];
    if (header === undefined) break;
    at = afterGap(text, at + header.length);
  }
  return at;
}

/** Passes what stands between two lines of a key, with whatever a tool has put before each line. */
function afterGap(text: string, index: number): number {
  let at = index;
  for (let lines = 0; lines < MAX_GAP_LINES; lines++) {
    at += matchAt(text, GAP, at)?.[0].length ?? 0;
    if (text[at] !== '\n') break;
    at = keyStartOn(text, at + 1);
  }
  return at;
}

/** A plus sign is a diff's mark only if the line is one character too long for base64. */
function keyStartOn(text: string, lineStart: number): number {
  const { start, end } = lineFrom(text, lineStart);
  return text[start - 1] === '+' && FULL_WIDTHS.includes(end - start + 1) ? start - 1 : start;
}

/** True at the end marker, or at PGP's checksum. */
function endsKey(text: string, index: number): boolean {
  return text[index] === '=' || matchAt(text, END_AFTER_GAP, index) !== null;
}

/**
 * The lines just before `lineStart` that could be the end of a key, the last one first: full ones, and at most one
 * short one after them.
 */
export function keyLinesBefore(text: string, lineStart: number): Span[] {
  if (text[lineStart - 1] !== '\n') return [];
  const lines: Span[] = [];
  let lineEnd = lineStart - 1;
  while (lineEnd > 0 && lines.length < MAX_LINES) {
    const start = nearLineStart(text, lineEnd);
    if (start === undefined) break;
    const contentStart = keyStartOn(text, start);
    const line = text.slice(contentStart, lineEnd);
    const key = BARE_KEY_LINE.exec(line)?.[1];
    if (key === undefined || (key.length < MIN_FULL_LINE && lines.length > 0)) break;
    const keyStart = contentStart + line.indexOf(key);
    lines.push({ start: keyStart, end: keyStart + key.length, kind: 'private-key' });
    lineEnd = start - 1;
  }
  return lines.some(({ start, end }) => end - start >= MIN_FULL_LINE) ? lines : [];
}
