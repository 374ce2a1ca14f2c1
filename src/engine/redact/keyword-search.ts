import { lazy } from '../../model/lazy.ts';
import type { Detector, Span } from './span.ts';
import { isShort, lowBytesOf } from './text-search.ts';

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
/** One bit tells an ASCII capital from its small letter. */
const FOLD_CASE = 0x20202020;
/** Enough to tell the letters apart, in either case. */
const LETTER_BITS = 5;
const LETTER_MASK = 0b11111;
const TRIGRAMS = 1 << (3 * LETTER_BITS);
const ANY_LETTER = -1;

/** The first three characters of a window. */
const SHORT_WINDOW = 0xffffff;

interface KeywordTable {
  /** By three letters, one bit for every fourth letter with which they start a keyword. */
  readonly mayStart: Int32Array;
  /** By the start of a keyword, one bit for every reader that has one which starts that way. */
  readonly readerBits: ReadonlyMap<number, number>;
}

/** The keywords in lower case, less those that hold another, which a text would then hold too. */
export function foldedKeywordsOf(readers: readonly KeywordReader[]): string[] {
  const all = [...new Set(readers.flatMap(({ keywords }) => keywords()).map((word) => word.toLowerCase()))];
  return all.filter((word) => !all.some((other) => other !== word && word.includes(other)));
}

/**
 * Runs up to 30 readers in one pass over the text, which is several times faster than a pattern for each. For a short
 * text with none of their `foldedKeywords`, a hook does not even load them.
 */
export function keywordDetector(readers: () => readonly KeywordReader[], foldedKeywords: readonly string[]): Detector {
  const keywordTable = lazy(() => tableOf(readers()));
  return (text, spans, bytes = lowBytesOf(text)) => {
    if (isShort(text) && !holdsAny(text.toLowerCase(), foldedKeywords)) return;
    const { mayStart, readerBits } = keywordTable();
    const states = readers().map(({ read }, order) => ({ read, bit: bitOf(order), from: 0, found: [] as Span[] }));

    for (let at = nextHit(mayStart, bytes, 0); at >= 0; at = nextHit(mayStart, bytes, at + 1)) {
      const window = bytes.readInt32LE(at) | FOLD_CASE;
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

function holdsAny(text: string, keywords: readonly string[]): boolean {
  return keywords.some((keyword) => text.includes(keyword));
}

function tableOf(readers: readonly KeywordReader[]): KeywordTable {
  const mayStart = new Int32Array(TRIGRAMS);
  const readerBits = new Map<number, number>();
  for (const [order, { keywords }] of readers.entries()) {
    for (const keyword of keywords()) {
      const window = Buffer.from(keyword.padEnd(WINDOW)).readInt32LE() | FOLD_CASE;
      const start = keyword.length < WINDOW ? window & SHORT_WINDOW : window;
      readerBits.set(start, (readerBits.get(start) ?? 0) | bitOf(order));
      const trigram = trigramOf(window);
      const fourthLetters = keyword.length < WINDOW ? ANY_LETTER : bitOf(keyword.charCodeAt(WINDOW - 1) & LETTER_MASK);
      mayStart[trigram] = (mayStart[trigram] ?? 0) | fourthLetters;
    }
  }
  return { mayStart, readerBits };
}

function bitOf(order: number): number {
  return 1 << order;
}

function trigramOf(window: number): number {
  return (
    ((window & LETTER_MASK) << (2 * LETTER_BITS)) |
    (((window >> 8) & LETTER_MASK) << LETTER_BITS) |
    ((window >> 16) & LETTER_MASK)
  );
}

/** The next index at which a keyword may start, or -1. */
function nextHit(table: Int32Array, bytes: Uint8Array, from: number): number {
  const { length } = bytes;
  // Written as numbers: a bundle turns the module's constants into variables, which slows this loop.
  let trigram = 0;
  for (let at = from; at < length; at++) {
    const letter = (bytes[at] ?? 0) & 0b11111;
    if (((table[trigram] ?? 0) >> letter) & 1 && at - from >= WINDOW - 1) return at - (WINDOW - 1);
    trigram = ((trigram << 5) | letter) & 0x7fff;
  }
  return -1;
}
