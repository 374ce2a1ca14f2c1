import { emailAddresses, privateAddresses } from './detectors/addresses.ts';
import { chineseFields, namedFields } from './detectors/fields.ts';
import { FORMATS } from './detectors/formats.ts';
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

/** Every kind that a mask can name. */
export function allKinds(): string[] {
  const general = ['private-key', 'aws-secret-key', 'authorization', 'password', 'secret'];
  const personal = ['resident-id', 'bank-card', 'phone', 'email', 'private-ip'];
  return [...new Set([...general, ...personal, ...FORMATS.map(({ kind }) => kind)])];
}

/** Finds the secrets in a text that `isWanted` accepts. The spans come in order and never overlap. */
export function findSecrets(
  text: string,
  isWanted: (span: Span) => boolean = () => true,
  detectors = DETECTORS,
): Span[] {
  const spans: Span[] = [];
  for (const detect of detectors) detect(text, spans);
  const ordered = spans.filter(isWanted).sort((one, other) => one.start - other.start);

  const merged: Span[] = [];
  for (const span of ordered) {
    const last = merged.at(-1);
    if (last && span.start < last.end) merged[merged.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    else merged.push(span);
  }
  return merged;
}

/** Finds only what is a credential by its shape alone, whatever stands around it. */
export function findIssuedCredentials(text: string): Span[] {
  return findSecrets(text, undefined, ISSUED_CREDENTIALS);
}
