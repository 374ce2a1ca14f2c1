import { parseIfJson } from '../formats/json.ts';
import { OversizedPayload } from '../model/oversized-payload.ts';

/** Each value costs memory, and one can take as little as a byte to write. */
const MAX_PAYLOAD_VALUES = 1_000_000;
const MAX_INPUT_DEPTH = 500;

export function parsePayload(text: string): unknown {
  if (text.trim() === '') throw new Error('the payload is empty');
  if (hasTooManyValues(text))
    throw new OversizedPayload(`the payload holds more than ${MAX_PAYLOAD_VALUES} values`, [text]);
  const payload = parseIfJson(text);
  // The parser's own message quotes the payload, which may hold half a secret.
  if (payload === undefined) throw new Error('the payload is not valid JSON, or was cut off');
  return payload;
}

/** Counts the brackets and commas outside strings. */
function hasTooManyValues(json: string): boolean {
  if (json.length <= MAX_PAYLOAD_VALUES) return false;
  let count = 0;
  for (let at = 0; at < json.length && count <= MAX_PAYLOAD_VALUES; at++) {
    const character = json[at];
    if (character === '"') at = closingQuote(json, at);
    else if (character === ',' || character === '[' || character === '{') count++;
  }
  return count > MAX_PAYLOAD_VALUES;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** Throws if a tool's input is nested so deeply that it could not even be recorded. */
export function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth === MAX_INPUT_DEPTH) throw new Error(`the tool's input nests more than ${MAX_INPUT_DEPTH} levels deep`);
  for (const member of Object.values(value)) checkNesting(member, depth + 1);
}
