import { readSync } from 'node:fs';
import type * as z from 'zod/mini';
import { withoutBom } from '../store/files.ts';
import { whenReady } from '../text/descriptors.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Reads a descriptor to its end, without the streams that would add to every call's time. */
export function readPayloadText(descriptor: number): string {
  let buffer = Buffer.allocUnsafeSlow(64 * 1024);
  let length = 0;
  for (;;) {
    if (length > MAX_PAYLOAD_BYTES) throw new Error(`the payload is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MB`);
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 4, MAX_PAYLOAD_BYTES + 1));
    const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.toString('utf8', 0, length);
    length += count;
  }
}

export function parsePayload(text: string): unknown {
  if (text.trim() === '') throw new Error('the payload is empty');
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    // The parser's own message quotes the payload, which may hold half a secret.
    throw new Error('the payload is not valid JSON, or was cut off');
  }
}

export function checked<Schema extends z.ZodMiniType>(schema: Schema, payload: unknown): z.infer<Schema> {
  const result = schema.safeParse(payload);
  if (result.success) return result.data;
  const where = result.error.issues[0]?.path.join('.');
  throw new Error(where ? `the payload's ${where} has the wrong type` : 'the payload is not a JSON object');
}
