import { lazy } from '../../model/lazy.ts';
import type { Detector, Span } from './span.ts';
import { isShort } from './text-search.ts';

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

/** The search reads this many characters at a time, as one 32-bit integer. */
const WINDOW = 4;
const LITTLE_ENDIAN = true;
/** One bit tells an ASCII capital from its small letter. */
const FOLD_CASE = 0x20202020;
/** 2^32 divided by the golden ratio, as in Fibonacci hashing. */
const HASH_FACTOR = 0x9e3779b1;
const HASH_BITS = 16;
const BYTE_VALUES = 256;

/** The first three characters of a window. */
const SHORT_WINDOW = 0xffffff;

interface KeywordTable {
  /** By a window's hash, whether a keyword may start with it. */
  readonly mayStart: Uint8Array;
  /** By the start of a keyword, one bit for every reader that has one which starts that way. */
  readonly readerBits: ReadonlyMap<number, number>;
}

/** Runs up to 30 readers in one pass over the text, which is several times faster than a pattern for each. */
export function keywordDetector(readers: readonly KeywordReader[]): Detector {
  const keywordTable = lazy(() => tableOf(readers));
  return (text, spans) => {
    if (isShort(text) && !holdsKeyword(text, readers)) return;
    const { mayStart, readerBits } = keywordTable();
    const bytes = Buffer.from(text, 'latin1');
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const states = readers.map(({ read }, order) => ({ read, bit: bitOf(order), from: 0, found: [] as Span[] }));

    for (let at = nextHit(mayStart, view, 0); at >= 0; at = nextHit(mayStart, view, at + 1)) {
      const window = view.getInt32(at, LITTLE_ENDIAN) | FOLD_CASE;
      const bits = (readerBits.get(window) ?? 0) | (readerBits.get(window & SHORT_WINDOW) ?? 0);
      if (bits === 0) continue;
      for (const state of states) {
        if (bits & state.bit && at >= state.from) state.from = state.read(text, at, state.found) ?? at;
      }
    }
    // Reader by reader, so that the first of two which find the same text names its kind.
    for (const { found } of states) {
      for (const span of found) spans.push(span);
    }
  };
}

/** Spares a hook the building of the table. */
function holdsKeyword(text: string, readers: readonly KeywordReader[]): boolean {
  const folded = text.toLowerCase();
  return readers.some(({ keywords }) => keywords().some((keyword) => folded.includes(keyword.toLowerCase())));
}

function tableOf(readers: readonly KeywordReader[]): KeywordTable {
  const mayStart = new Uint8Array(2 ** HASH_BITS);
  const readerBits = new Map<number, number>();
  for (const [order, { keywords }] of readers.entries()) {
    for (const keyword of keywords()) {
      const window = Buffer.from(keyword.padEnd(WINDOW)).readInt32LE() | FOLD_CASE;
      const start = keyword.length < WINDOW ? window & SHORT_WINDOW : window;
      readerBits.set(start, (readerBits.get(start) ?? 0) | bitOf(order));
      // A keyword of three characters may be followed by any byte.
      const lastBytes = keyword.length < WINDOW ? BYTE_VALUES : 1;
      for (let lastByte = 0; lastByte < lastBytes; lastByte++) mayStart[hashOf(start | (lastByte << 24))] = 1;
    }
  }
  return { mayStart, readerBits };
}

function bitOf(order: number): number {
  return 1 << order;
}

function hashOf(window: number): number {
  return Math.imul(window | FOLD_CASE, HASH_FACTOR) >>> (32 - HASH_BITS);
}

function hashAt(view: DataView, index: number): number {
  return hashOf(view.getInt32(index, LITTLE_ENDIAN));
}

/** The next index at which a keyword may start, or -1. */
function nextHit(table: Uint8Array, view: DataView, from: number): number {
  const last = view.byteLength - WINDOW;
  for (let at = from; at <= last; at++) {
    if (table[hashAt(view, at)] !== 0) return at;
  }
  return -1;
}
