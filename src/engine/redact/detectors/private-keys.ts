import { matchAt } from '../../cursor.ts';
import { type Detector, eachOccurrence, lineBefore, type Span } from '../span.ts';

const MARKER = /-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y;
/** What stands between two lines of a key: real or written-out line breaks, quotes, and line numbers or diff marks. */
const GAP = /(?:\\{1,2}[nr]|[\s"'`,;.#>*-]|\+(?=\s|["'])|\d{1,6}[\t:→-]){0,80}/y;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}/y;
const KEY_LINE = /[A-Za-z0-9+/=]{1,8192}/y;
const END = /END [A-Z0-9 ]{0,24}PRIVATE KEY/y;
const SHORTEST_FULL_LINE = 20;
/** A line that holds nothing but key text, after any line number. */
const BARE_KEY_LINE = /^[\s\d:→"'-]{0,20}?([A-Za-z0-9+/=]{1,80})["',\s]{0,4}$/;
const FULL_LINE = 60;
const LONGEST_LINE = 120;
const MAX_LINES = 200;

/**
 * Masks the body of a PEM or PGP private key, even if either end is cut off. Each line gets its own mask, so line
 * numbers stay true and a part of the key is masked as it is in the whole.
 */
export const privateKeys: Detector = (text, spans) => {
  if (!text.includes('PRIVATE KEY')) return;
  eachOccurrence(text, '-----', (at) => {
    const [marker, side] = matchAt(text, MARKER, at) ?? [];
    if (side === 'BEGIN') readForwards(text, at + (marker?.length ?? 0), spans);
    if (side === 'END') spans.push(...keyLinesBefore(text, at - lineBefore(text, at, LONGEST_LINE).length));
  });
};

function readForwards(text: string, start: number, spans: Span[]): void {
  let at = start;
  for (let lines = 0; lines < MAX_LINES; ) {
    at += matchAt(text, GAP, at)?.[0].length ?? 0;
    const header = lines === 0 && at - start < 500 ? matchAt(text, HEADER, at)?.[0] : undefined;
    const line = header ?? (matchAt(text, END, at) ? undefined : matchAt(text, KEY_LINE, at)?.[0]);
    if (line === undefined) return;
    at += line.length;
    if (header) continue;
    if (line.length < SHORTEST_FULL_LINE && (lines === 0 || !isLastLine(text, at))) return;
    spans.push({ start: at - line.length, end: at, kind: 'private-key' });
    lines++;
  }
}

/** A short line belongs to the key only if the end marker, or PGP's checksum, comes next. */
function isLastLine(text: string, after: number): boolean {
  const next = after + (matchAt(text, GAP, after)?.[0].length ?? 0);
  return text[next] === '=' || matchAt(text, END, next) !== null;
}

/** The lines just before `lineStart` that could be the end of a key: full ones, and at most one short one after them. */
export function keyLinesBefore(text: string, lineStart: number): Span[] {
  if (text[lineStart - 1] !== '\n') return [];
  const lines: Span[] = [];
  for (let end = lineStart - 1; end > 0 && lines.length < MAX_LINES; ) {
    const from = Math.max(end - LONGEST_LINE, 0);
    const start = from + text.slice(from, end).lastIndexOf('\n') + 1;
    const key = start > from || from === 0 ? BARE_KEY_LINE.exec(text.slice(start, end))?.[1] : undefined;
    if (key === undefined || (key.length < FULL_LINE && lines.length > 0)) break;
    const keyStart = text.indexOf(key, start);
    lines.push({ start: keyStart, end: keyStart + key.length, kind: 'private-key' });
    end = start - 1;
  }
  return lines.some(({ start, end }) => end - start >= FULL_LINE) ? lines : [];
}
