import type { Invocation } from '../interpreter/invocation.ts';
import type { Value } from '../interpreter/value.ts';
import { derivedFrom, narrowed, withOrigin, withoutOrigins, withText } from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';

/** Text changed in a way that we do not work out: it may still be much the same. */
export function altered(input: Value, script: string): Value {
  const text = input.text.endsWith(UNKNOWN) ? input.text : input.text.trimEnd() + UNKNOWN;
  return withOrigin(narrowed(withText(input, text)), { kind: 'edit-script', name: script });
}

/** What is left when a filter keeps only the names of `name=value` lines. */
export function namesOnly(input: Value): Value {
  return derivedFrom(withoutOrigins(input, 'config', 'environment', 'token'));
}

/** Runs a script over a file and writes the result back. */
export function editInPlace(invocation: Invocation, file: Value, script: string): void {
  invocation.write(file, altered(invocation.read(file), script), 'edit', script);
}
