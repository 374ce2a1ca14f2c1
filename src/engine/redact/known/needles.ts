import type { Range, Span } from '../span.ts';

/** A text to look for. */
export interface Needle {
  readonly text: string;
  readonly kind: string;
  /** Where in it the secret starts. What comes before, such as a name, has to match but is not masked. */
  readonly secretAt?: number;
  /** It counts only where no letter or digit touches it. */
  readonly isWord?: boolean;
  /** It is a stretch of base64, and all the base64 around it is masked too. */
  readonly isBase64?: boolean;
}

/** A start this long gives a secret away, as when a tool cuts a line short. Half of the secret is needed up to the most. */
const TELLING_LENGTH = { least: 16, most: 64 };
const TABLE_SIZE = 2 ** 16;
/** Shorter needles are not looked for. */
const MIN_NEEDLE_LENGTH = 3;
const WORD_CHARACTER = /[A-Za-z0-9]/;
const BASE64_CHARACTER = /[\w+/-]/;

/** Finds any number of texts in one pass. */
export class Needles {
  private readonly sorted: readonly Needle[];
  /** Marks the hashes of the needles' first characters, which rules out nearly every position at once. */
  private readonly starts = new Uint8Array(TABLE_SIZE);

  constructor(needles: readonly Needle[]) {
    const usable = needles.filter(({ text }) => text.length >= MIN_NEEDLE_LENGTH);
    this.sorted = [...new Map(usable.map((needle) => [needle.text, needle])).values()].sort((one, other) =>
      one.text < other.text ? -1 : 1,
    );
    for (const { text } of this.sorted) this.starts[hashAt(text, 0)] = 1;
  }

  find(text: string, spans: Span[]): void {
    let covered = 0;
    for (let at = 0; at <= text.length - MIN_NEEDLE_LENGTH; at++) {
      const span = this.starts[hashAt(text, at)] === 1 ? this.spanAt(text, at, covered) : undefined;
      if (!span) continue;
      spans.push(span);
      covered = span.end;
      at = span.end - 1;
    }
  }

  /** Narrows the sorted needles down one character at a time, and takes the longest that fits. */
  private spanAt(text: string, at: number, covered: number): Span | undefined {
    let [first, afterLast] = [0, this.sorted.length];
    let found: Span | undefined;
    for (let length = 0; ; length++) {
      const shortest = this.sorted[first];
      if (!shortest) return found;
      if (shortest.text.length === length) {
        found = spanOf(shortest, text, { start: at, end: at + length }, covered) ?? found;
        first++;
      }
      const code = text.charCodeAt(at + length);
      const from = this.firstFrom(code, length, first, afterLast);
      const to = this.firstFrom(code + 1, length, from, afterLast);
      if (from === to) {
        const cutShort = first < afterLast ? this.sorted[first] : undefined;
        return (
          (cutShort &&
            isTelling(cutShort, length) &&
            spanOf(cutShort, text, { start: at, end: at + length }, covered)) ||
          found
        );
      }
      [first, afterLast] = [from, to];
    }
  }

  /** The first needle in a range whose character at `index` is not below `code`. */
  private firstFrom(code: number, index: number, from: number, to: number): number {
    let [low, high] = [from, to];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.sorted[middle]?.text.charCodeAt(index) ?? 0) < code) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function hashAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 1681 + text.charCodeAt(at + 1) * 41 + text.charCodeAt(at + 2)) % TABLE_SIZE;
}

function isTelling({ text, secretAt = 0 }: Needle, matched: number): boolean {
  const half = (text.length - secretAt) / 2;
  return matched - secretAt >= Math.min(Math.max(half, TELLING_LENGTH.least), TELLING_LENGTH.most);
}

/** `covered` is where the last span ended. */
function spanOf(
  { kind, secretAt = 0, isWord, isBase64 }: Needle,
  text: string,
  match: Range,
  covered: number,
): Span | undefined {
  let { start, end } = match;
  if (isWord && (WORD_CHARACTER.test(text.charAt(start - 1)) || WORD_CHARACTER.test(text.charAt(end))))
    return undefined;
  if (!isBase64) return { start: start + secretAt, end, kind };
  while (start > covered && BASE64_CHARACTER.test(text.charAt(start - 1))) start--;
  while (BASE64_CHARACTER.test(text.charAt(end))) end++;
  while (text.charAt(end) === '=') end++;
  return { start, end, kind };
}
