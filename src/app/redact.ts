import { redactJson } from '../engine/redact/json.ts';
import { RedactionStream } from '../engine/redact/stream.ts';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import type { Guard } from './guard.ts';

/**
 * NULs may part the entries of a list, as from `env -0`. In UTF-16 one follows every ASCII character, and UTF-32 and
 * most binary files have them in rows. UTF-16's byte order mark reads as two replacement characters.
 */
const NOT_UTF_8 = /(?:[^\0]\0){6}|(?:[^\0]\0{3}){2}|\0{8}|^\ufffd{2}/;
const UTF_16_LENGTH = 12;

/** Masks a stream of text, and gives back each part as soon as it is safe to. */
export async function* redactText(guard: Guard, pieces: AsyncIterable<string>): AsyncIterable<string> {
  const stream = new RedactionStream(guard.redactor);
  let previousEnd = '';
  for await (const piece of pieces) {
    checkReadable(previousEnd + piece);
    previousEnd = (previousEnd + piece).slice(-UTF_16_LENGTH);
    yield stream.write(piece);
  }
  yield stream.end();
}

/** Masks the strings of one JSON value, and keeps its shape. */
export function redactJsonText(guard: Guard, text: string): unknown {
  checkReadable(text);
  const value = parseIfJson(text);
  if (value === undefined) throw new UserError('The input is not one JSON value. Leave out --json to mask it as text.');
  return redactJson(guard.redactor, value);
}

function checkReadable(text: string): void {
  if (!text.includes('\0') || !NOT_UTF_8.test(text)) return;
  throw new UserError('The input is binary or UTF-16, in which secrets cannot be found. Convert it to UTF-8 text.');
}
