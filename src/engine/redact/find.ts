import { decodedRuns } from './base64.ts';
import { chineseFields } from './detectors/chinese-fields.ts';
import { emailAddresses } from './detectors/email-addresses.ts';
import { internationalPhones, personalNumbers } from './detectors/numbers.ts';
import { unescapedStrings, unescapedWords, withoutControls } from './escapes.ts';
import { ALL_READERS, ISSUED_READERS } from './keyword-readers.ts';
import { keywordDetector } from './keyword-search.ts';
import { ALL_KEYWORDS, ISSUED_KEYWORDS } from './keywords.precomputed.ts';
import { isPersonalKind, PERSONAL_KINDS } from './kinds.ts';
import type { Detector, Span } from './span.ts';
import { lowBytesOf } from './text-search.ts';
import { VENDOR_KINDS } from './vendor-kinds.precomputed.ts';

/** Where two find the same text, the earlier one names its kind. */
const BY_KEYWORD: readonly Detector[] = [keywordDetector(() => ALL_READERS, ALL_KEYWORDS), chineseFields];

/** These are not looked for in encoded text, nor are private addresses. */
const PERSONAL_DATA: readonly Detector[] = [internationalPhones, personalNumbers, emailAddresses];

/** How many encodings deep a secret is looked for, as in base64 within a string within a string. */
const MAX_DEPTH = 3;

const ISSUED_CREDENTIALS: readonly Detector[] = [keywordDetector(() => ISSUED_READERS, ISSUED_KEYWORDS)];

/** The kinds of the detectors that go by no vendor's format. */
const GENERAL_KINDS = ['private-key', 'authorization', 'password', 'secret'];

/** Every kind that a mask can name. */
export function allKinds(): string[] {
  return [...new Set([...GENERAL_KINDS, ...PERSONAL_KINDS, ...VENDOR_KINDS])];
}

export interface SearchOptions {
  /** Finds the values of the workspace's secret files. */
  readonly knownValues?: Detector;
  /** Drops the spans that are to stay unmasked. It gets them all at once, and before any are merged. */
  wanted?(spans: readonly Span[]): readonly Span[];
}

/** Finds the secrets in a text. The spans come in order and never overlap. */
export function findSecrets(text: string, { knownValues, wanted }: SearchOptions = {}): Span[] {
  const inner = knownValues ? [...BY_KEYWORD, knownValues] : BY_KEYWORD;
  const spans = search(text, [...inner, ...PERSONAL_DATA], inner, MAX_DEPTH);
  return mergeOverlaps(wanted && spans.length > 0 ? wanted(spans) : spans);
}

/** Finds only what is a credential by its shape alone, whatever stands around it. */
export function findIssuedCredentials(text: string): Span[] {
  return mergeOverlaps(detect(text, ISSUED_CREDENTIALS));
}

/** Runs `detectors` on the text as a terminal shows it, and `inner` on whatever is encoded in it. */
function search(text: string, detectors: readonly Detector[], inner: readonly Detector[], depth: number): Span[] {
  const rawBytes = lowBytesOf(text);
  const plain = withoutControls(text, rawBytes);
  const shown = plain?.text ?? text;
  const bytes = plain ? lowBytesOf(shown) : rawBytes;
  const spans = detect(shown, detectors, bytes);
  for (const view of depth > 0 ? [unescapedStrings(shown), unescapedWords(shown), decodedRuns(shown, bytes)] : []) {
    if (view.text === '') continue;
    const found = search(view.text, inner, inner, depth - 1)
      .filter(({ kind }) => !isPersonalKind(kind))
      .map((span) => ({ ...span, ...view.sourceOf(span) }));
    for (const span of withoutRepeats(found)) addByLine(shown, span, spans);
  }
  if (!plain) return spans;
  // Colour may be all that parts a key from the word before it.
  return [...spans.map((span) => ({ ...span, ...plain.sourceOf(span) })), ...detect(text, ISSUED_CREDENTIALS)];
}

/** Many spans may lead back to one long run of base64. */
function withoutRepeats(spans: readonly Span[]): Iterable<Span> {
  return new Map(spans.map((span) => [`${span.start} ${span.end} ${span.kind}`, span])).values();
}

/** Each line gets its own mask, so that line numbers stay true. */
function addByLine(text: string, span: Span, spans: Span[]): void {
  let { start } = span;
  for (const { length } of text.slice(start, span.end).split('\n')) {
    if (length > 0) spans.push({ ...span, start, end: start + length });
    start += length + 1;
  }
}

function detect(text: string, detectors: readonly Detector[], bytes = lowBytesOf(text)): Span[] {
  const spans: Span[] = [];
  for (const detector of detectors) detector(text, spans, bytes);
  return spans;
}

/** Spans that overlap become one, of the kind of the one that starts first. */
function mergeOverlaps(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) {
      merged[merged.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    } else {
      merged.push(span);
    }
  }
  return merged;
}
