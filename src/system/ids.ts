import { nodeCrypto } from './late.ts';

export const KEY_BYTES = 32;

const ID_DIGITS = 32;

/** Hexadecimal digits. An id has to be unique and not secret, so it is not worth loading `node:crypto` for. */
export function newId(): string {
  return Array.from({ length: ID_DIGITS }, () => Math.floor(Math.random() * 16).toString(16)).join('');
}

/** A key for masks and fingerprints. */
export function newKey(): Uint8Array {
  return nodeCrypto().randomBytes(KEY_BYTES);
}
