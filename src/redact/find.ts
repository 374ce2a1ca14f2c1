import { namedFields } from './detectors/fields.ts';
import { authorizationHeaders, passwordFlags, urlPasswords } from './detectors/logins.ts';
import { privateKeys } from './detectors/private-keys.ts';
import { vendorKeys } from './detectors/vendor-keys.ts';
import type { Detector, Span } from './span.ts';

/** Where two find the same text, the earlier one names its kind. */
const DETECTORS: readonly Detector[] = [
  privateKeys,
  vendorKeys,
  authorizationHeaders,
  urlPasswords,
  passwordFlags,
  namedFields,
];

/** Finds the secrets in a text. The spans come in order and never overlap. */
export function findSecrets(text: string, detectors: readonly Detector[] = DETECTORS): Span[] {
  const spans: Span[] = [];
  for (const detect of detectors) detect(text, spans);
  spans.sort((one, other) => one.start - other.start);

  const merged: Span[] = [];
  for (const span of spans) {
    const last = merged.at(-1);
    if (last && span.start < last.end) merged[merged.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    else merged.push(span);
  }
  return merged;
}

/** Finds only what is a credential by its shape alone, whatever stands around it. */
export function findIssuedCredentials(text: string): Span[] {
  return findSecrets(text, [privateKeys, vendorKeys]);
}
