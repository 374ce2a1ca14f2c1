import { type Detector, matchAt, scan } from '../span.ts';

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** What stands between two lines of a key: real or written-out line breaks, quotes, and line numbers or diff marks. */
const GAP = /(?:\\{1,2}[nr]|[\s"'`,;.#>*-]|\+(?=\s|["'])|\d{1,6}(?=[\t:→-])[\t:→-]){0,80}/y;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}/y;
const KEY_LINE = /[A-Za-z0-9+/=]+/y;
const END = /-*END [A-Z0-9 ]{0,24}PRIVATE KEY/y;
const SHORTEST_FULL_LINE = 20;

/** Masks the body of a PEM or PGP private key, whole or cut short, and leaves the lines that say what it is. */
export const privateKeys: Detector = (text, spans) => {
  if (!text.includes('PRIVATE KEY')) return;
  scan(text, BEGIN, (begin) => {
    let start: number | undefined;
    let end = begin.index + begin[0].length;
    for (let at = end; ; ) {
      at += matchAt(text, GAP, at)?.[0].length ?? 0;
      const header = start === undefined ? matchAt(text, HEADER, at)?.[0] : undefined;
      const line = header ?? (matchAt(text, END, at) ? undefined : matchAt(text, KEY_LINE, at)?.[0]);
      if (line === undefined) break;
      at += line.length;
      if (header) continue;
      if (line.length < SHORTEST_FULL_LINE && (start === undefined || !isLastLine(text, at))) break;
      start ??= at - line.length;
      end = at;
    }
    if (start !== undefined) spans.push({ start, end, kind: 'private-key' });
    return end;
  });
};

/** A short line belongs to the key only if the end marker, or PGP's checksum, comes next. */
function isLastLine(text: string, after: number): boolean {
  const next = after + (matchAt(text, GAP, after)?.[0].length ?? 0);
  return text[next] === '=' || next === text.length || matchAt(text, END, next) !== null;
}
