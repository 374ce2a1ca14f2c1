import type { Value } from './value.ts';
import { derivedFrom, isLiteral, withOrigin, withoutOrigins, withText } from './value.ts';

export type Encoding = 'base64' | 'hex';

/** Decodes known text; either way the result is marked as decoded. */
export function decoded(input: Value, encoding?: Encoding): Value {
  const bytes = encoding && isLiteral(input) ? Buffer.from(input.text.replace(/\s/g, ''), encoding) : undefined;
  // Dropping NULs also makes text of the UTF-16 that PowerShell encodes its commands in.
  const value = bytes ? withText(input, bytes.toString().replaceAll('\0', '')) : derivedFrom(input);
  return withOrigin(withoutOrigins(value, 'document'), { kind: 'decoded', name: encoding ?? 'an encoding' });
}

/** Encodes known text; of other text, only where it came from is kept. */
export function encoded(input: Value, encoding: Encoding): Value {
  return isLiteral(input) ? withText(input, Buffer.from(input.text).toString(encoding)) : derivedFrom(input);
}
