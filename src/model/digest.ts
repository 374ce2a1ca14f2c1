import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';

// For short texts, since loading `node:crypto` takes about as long as a whole review.

export function sha256OfText(text: string): string {
  return Buffer.from(sha256(Buffer.from(text))).toString('hex');
}

export function hmacOfText(key: Uint8Array, text: string): string {
  return Buffer.from(hmac(sha256, key, Buffer.from(text))).toString('hex');
}
