import { randomBytes, randomUUID } from 'node:crypto';

export const KEY_BYTES = 32;

/** 32 hexadecimal digits. */
export function newId(): string {
  return randomUUID().replaceAll('-', '');
}

/** A key for masks and fingerprints. */
export function newKey(): Uint8Array {
  return randomBytes(KEY_BYTES);
}
