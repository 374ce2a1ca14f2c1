import { redactJson } from '../engine/redact/json.ts';
import { RedactionStream } from '../engine/redact/stream.ts';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import type { Guard } from './guard.ts';

/** Masks a stream of text, and gives back each part as soon as it is safe to. */
export async function* redactText(guard: Guard, pieces: AsyncIterable<string>): AsyncIterable<string> {
  const stream = new RedactionStream(guard.redactor);
  for await (const piece of pieces) yield stream.write(readable(piece));
  yield stream.end();
}

/** Masks the strings of one JSON value, and keeps its shape. */
export function redactJsonText(guard: Guard, text: string): unknown {
  const value = parseIfJson(readable(text));
  if (value === undefined) throw new UserError('The input is not one JSON value. Leave out --json to mask it as text.');
  return redactJson(guard.redactor, value);
}

function readable(text: string): string {
  if (!text.includes('\0')) return text;
  throw new UserError('The input is binary or UTF-16, in which secrets cannot be found. Convert it to UTF-8 text.');
}
