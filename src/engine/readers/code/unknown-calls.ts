import { derivedFrom, unknown, type Value, withoutOrigins } from '../../interpreter/value.ts';
import { oneOf } from '../../word-lists.ts';
import type { CodeValue } from './code-value.ts';

/** Functions whose result is their argument in another form. */
const isConversion = oneOf(`
  dumps dump stringify loads load safe_load parse dict repr bytes bytearray tuple set format inspect pformat entries values
  assign fromEntries from quote quote_plus urlencode encodeURI encodeURIComponent escape btoa b64encode b32encode
  urlsafe_b64encode hexlify compress gzipSync join concat structuredClone deepcopy reversed
  Blob File URL URLSearchParams FormData Map Set Array Uint8Array BytesIO StringIO MIMEText Error Exception`);
/** A client or a connection is made with a credential, and does not give it back. */
const USES_CREDENTIAL = /^(?:[A-Z]|create|connect|login|auth|sign|verify|client|resource|init|from_|get[A-Z_])/;

/** What a function that we do not know may return of its object and its arguments. */
export function resultOfUnknown(name: string, receiver: CodeValue | undefined, args: CodeValue): Value {
  const own = receiver?.value ?? unknown();
  const lastName = name.slice(name.lastIndexOf('.') + 1);
  if (isConversion(lastName)) return derivedFrom(own, args.value);
  const usesCredential = USES_CREDENTIAL.test(lastName);
  const passed = withoutOrigins(
    args.value,
    'token',
    ...(usesCredential ? (['config', 'key', 'environment'] as const) : []),
  );
  return derivedFrom(own, passed);
}
