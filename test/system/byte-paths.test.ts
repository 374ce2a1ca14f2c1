import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePath, encodePath } from '../../src/system/byte-paths.ts';

const name = fc.oneof(
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
);
const joined = (names) => Buffer.concat(names.flatMap((each) => [Buffer.from('/'), each]));

test('any bytes survive decoding, JSON and encoding', () => {
  const survives = (names) => {
    const stored = JSON.parse(JSON.stringify(decodePath(joined(names))));
    expect(Buffer.from(encodePath(stored))).toEqual(joined(names));
  };
  fc.assert(fc.property(fc.array(name), survives), { seed: 1 });
});

test('a name reads the same alone as in a path', () => {
  const agrees = (names) => {
    expect(decodePath(joined(names))).toBe(names.map((each) => `/${decodePath(each)}`).join(''));
  };
  fc.assert(fc.property(fc.array(name), agrees), { seed: 1 });
});
