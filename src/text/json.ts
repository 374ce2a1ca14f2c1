import { withoutBom } from './bom.ts';
import { attempt } from './errors.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function entriesOf(value: unknown): [string, unknown][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

/** Undefined for text that is not JSON. */
export function parseIfJson(text: string): unknown {
  return attempt(() => JSON.parse(withoutBom(text)));
}

/** JSON that is safe to show: it also escapes the characters that JSON allows and a terminal would act on. */
export function inertJson(value: unknown, indent?: number): string {
  const escaped = (found: string): string => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}
