import { parse } from 'jsonc-parser';
import { attempt } from '../model/errors.ts';
import { withoutBom } from './bom.ts';

/** Reads as much as it can of JSON with comments, trailing commas or other faults. */
export function parseLeniently(text: string): unknown {
  return parse(text);
}

/** Undefined for text that is not JSON. */
export function parseIfJson(text: string): unknown {
  return attempt(() => JSON.parse(withoutBom(text)));
}
