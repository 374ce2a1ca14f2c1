import { parse } from 'jsonc-parser';

/** Reads as much as it can of JSON with comments, trailing commas or other faults. */
export function parseLeniently(text: string): unknown {
  return parse(text);
}
