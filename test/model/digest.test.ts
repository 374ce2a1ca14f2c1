import { createHash, createHmac } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hmacOfText, sha256OfText } from '../../src/model/digest.ts';

test("digests are Node's own, so stored ids and masks stay the same", () => {
  const texts = fc.oneof(fc.string({ unit: 'binary', size: 'medium' }), fc.constant('half a pair: \ud83d'));
  const agree = (key, text) => {
    expect(sha256OfText(text)).toBe(createHash('sha256').update(text).digest('hex'));
    expect(hmacOfText(key, text)).toBe(createHmac('sha256', key).update(text).digest('hex'));
  };
  fc.assert(fc.property(fc.uint8Array({ minLength: 1, maxLength: 80 }), texts, agree), { seed: 1 });
});
