import { lazy } from '../lazy.ts';
import { type Detector, isShort, type Span } from './span.ts';

/** Finds secrets that start at, or follow, one of a few keywords. */
export interface KeywordReader {
  /** ASCII, with at least three characters each. */
  readonly keywords: () => readonly string[];
  /**
   * Is called wherever a keyword may start, in any letter case, so it has to check that one does. It may return the
   * index before which it need not be called again.
   */
  readonly read: (text: string, index: number, spans: Span[]) => number | undefined;
}

const WINDOW = 4;
/** One bit tells an ASCII capital from its small letter. */
const FOLD_CASE = 0x20202020;

/** Runs up to eight readers in one pass over the text, which is several times faster than a pattern for each. */
export function keywordDetector(readers: readonly KeywordReader[]): Detector {
  const table = lazy(() => tableOf(readers));
  return (text, spans) => {
    if (isShort(text) && !holdsKeyword(text, readers)) return;
    const bytes = Buffer.from(text, 'latin1');
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const states = readers.map(({ read }, order) => ({ read, bit: 1 << order, from: 0, found: [] as Span[] }));

    for (let at = nextHit(table(), view, 0); at >= 0; at = nextHit(table(), view, at + 1)) {
      const bits = table()[placeOf(view.getInt32(at, true))] ?? 0;
      for (const state of states) {
        if (bits & state.bit && at >= state.from) state.from = state.read(text, at, state.found) ?? at;
      }
    }
    for (const { found } of states) for (const span of found) spans.push(span);
  };
}

/** Spares a hook the building of the table. */
function holdsKeyword(text: string, readers: readonly KeywordReader[]): boolean {
  const folded = text.toLowerCase();
  return readers.some(({ keywords }) => keywords().some((keyword) => folded.includes(keyword.toLowerCase())));
}

/** Each place holds a bit for every reader with a keyword that starts with those four bytes. */
function tableOf(readers: readonly KeywordReader[]): Uint8Array {
  const table = new Uint8Array(1 << 16);
  for (const [order, { keywords }] of readers.entries()) {
    for (const keyword of keywords()) {
      const start = Buffer.from(keyword.padEnd(WINDOW, '\0')).readInt32LE();
      const endings = keyword.length < WINDOW ? 256 : 1;
      for (let last = 0; last < endings; last++) {
        const place = placeOf(start | (last << 24));
        table[place] = (table[place] ?? 0) | (1 << order);
      }
    }
  }
  return table;
}

/** Spreads four bytes over a table of 2^16 places. */
function placeOf(fourBytes: number): number {
  return Math.imul(fourBytes | FOLD_CASE, 0x9e3779b1) >>> 16;
}

function nextHit(table: Uint8Array, view: DataView, from: number): number {
  const last = view.byteLength - WINDOW;
  for (let at = from; at <= last; at++) if (table[placeOf(view.getInt32(at, true))] !== 0) return at;
  return -1;
}
