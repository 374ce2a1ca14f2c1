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
const HASH_BITS = 18;
/** The multiplier of Fibonacci hashing. */
const GOLDEN_RATIO = 0x9e3779b1;
/** How many characters are hashed together. Shorter needles are not looked for. */
const SAMPLE_LENGTH = 4;
const WORD_CHARACTER = /[A-Za-z0-9]/;
const BASE64_CHARACTER = /[\w+/-]/;

/** Finds any number of texts in one pass, which takes samples so close together that none can lie between two. */
export class Needles {
  private readonly sorted: readonly Needle[];
  private readonly stride: number;
  /** For the hash of a sample, a bit for each offset at which a needle has it. */
  private readonly offsets = new Uint16Array(2 ** HASH_BITS);

  constructor(needles: readonly Needle[]) {
    const usable = needles.filter(({ text }) => text.length >= SAMPLE_LENGTH);
    this.sorted = [...new Map(usable.map((needle) => [needle.text, needle])).values()].sort((one, other) =>
      one.text < other.text ? -1 : 1,
    );
    const shortest = usable.reduce((least, { text }) => Math.min(least, text.length), TELLING_LENGTH.least);
    this.stride = shortest - SAMPLE_LENGTH + 1;
    for (const { text } of this.sorted) {
      for (let offset = 0; offset < this.stride; offset++) {
        const hash = hashAt(text, offset);
        this.offsets[hash] = (this.offsets[hash] ?? 0) | (1 << offset);
      }
    }
  }

  find(text: string, spans: Span[]): void {
    const { stride, offsets } = this;
    let covered = 0;
    for (let at = stride - 1; at <= text.length - SAMPLE_LENGTH; at += stride) {
      const possible = offsets[hashAt(text, at)] ?? 0;
      if (possible === 0) continue;
      for (let offset = stride - 1; offset >= 0; offset--) {
        const mayStart = (possible & (1 << offset)) !== 0 && at - offset >= covered;
        const span = mayStart ? this.spanAt(text, at - offset, covered) : undefined;
        if (!span) continue;
        spans.push(span);
        covered = span.end;
      }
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
  const firstPair = (text.charCodeAt(at) << 24) ^ (text.charCodeAt(at + 1) << 16);
  const secondPair = (text.charCodeAt(at + 2) << 8) ^ text.charCodeAt(at + 3);
  return Math.imul(firstPair ^ secondPair, GOLDEN_RATIO) >>> (32 - HASH_BITS);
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
