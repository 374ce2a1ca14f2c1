import { emailAddresses } from './detectors/email-addresses.ts';
import { chineseFields, namedFields } from './detectors/fields.ts';
import { FORMATS } from './detectors/formats.ts';
import { privateAddresses } from './detectors/ip-addresses.ts';
import { authorizationHeaders, passwordFlags, urlPasswords } from './detectors/logins.ts';
import { internationalPhones, personalNumbers } from './detectors/numbers.ts';
import { privateKeys } from './detectors/private-keys.ts';
import { vendorKeys } from './detectors/vendor-keys.ts';
import { keywordDetector } from './keyword-search.ts';
import type { Detector, Span } from './span.ts';

/** Where two find the same text, the earlier one names its kind. */
const DETECTORS: readonly Detector[] = [
  privateKeys,
  keywordDetector([vendorKeys, authorizationHeaders, urlPasswords, passwordFlags, namedFields]),
  chineseFields,
  internationalPhones,
  personalNumbers,
  emailAddresses,
  privateAddresses,
];

const ISSUED_CREDENTIALS: readonly Detector[] = [privateKeys, keywordDetector([vendorKeys])];

/** The kinds of the detectors that go by no vendor's format. */
const GENERAL_KINDS = ['private-key', 'authorization', 'password', 'secret'];
const PERSONAL_KINDS = ['resident-id', 'bank-card', 'phone', 'email', 'private-ip'];

/** Every kind that a mask can name. */
export function allKinds(): string[] {
  const vendors = FORMATS.flatMap(({ kind, companion }) => (companion ? [kind, companion.kind] : [kind]));
  return [...new Set([...GENERAL_KINDS, ...PERSONAL_KINDS, ...vendors])];
}

export interface SearchOptions {
  /** Finds the values of the workspace's secret files. */
  readonly knownValues?: Detector;
  /** Drops the spans that are to stay unmasked. It gets them all at once, and before any are merged. */
  wanted?(spans: readonly Span[]): readonly Span[];
}

/** Finds the secrets in a text. The spans come in order and never overlap. */
export function findSecrets(text: string, { knownValues, wanted }: SearchOptions = {}): Span[] {
  const spans = detect(text, knownValues ? [...DETECTORS, knownValues] : DETECTORS);
  return mergeOverlaps(wanted && spans.length > 0 ? wanted(spans) : spans);
}

/** Finds only what is a credential by its shape alone, whatever stands around it. */
export function findIssuedCredentials(text: string): Span[] {
  return mergeOverlaps(detect(text, ISSUED_CREDENTIALS));
}

function detect(text: string, detectors: readonly Detector[]): Span[] {
  const spans: Span[] = [];
  for (const detector of detectors) detector(text, spans);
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
