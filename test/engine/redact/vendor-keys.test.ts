import { expect, test } from 'vitest';
import { FORMATS } from '../../../src/engine/redact/detectors/formats.ts';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { BASE64, randomText } from '../../helpers/fake-keys.ts';
import { SURROUNDINGS } from '../../helpers/generated-secrets.ts';
import { VENDOR_FORMATS, vendorKey } from '../../helpers/vendor-keys.ts';

const redactor = new Redactor(() => Buffer.from('test key'));
const SEEDS = [1, 2, 3, 4, 5];

test.each(VENDOR_FORMATS)('a key of kind $kind is masked whole, in any surroundings', (format) => {
  for (const seed of SEEDS) {
    const key = vendorKey(format, seed);
    const expected = SURROUNDINGS.map((surround) => surround(redactor.mask(format.kind, key)));
    expect(SURROUNDINGS.map((surround) => redactor.text(surround(key)))).toEqual(expected);
  }
});

test('every prefix of every format has a sample in helpers/vendor-keys.ts', () => {
  const hasSample = (kind, prefix) =>
    VENDOR_FORMATS.some((format) => format.kind === kind && vendorKey(format, 1).startsWith(prefix));
  const missing = FORMATS.flatMap(({ kind, prefixes }) => prefixes.filter((prefix) => !hasSample(kind, prefix)));
  expect(missing).toEqual([]);
});

test('there are at least 50 kinds of vendor key', () => {
  expect(new Set(FORMATS.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(50);
});

test("AWS's secret key is masked where it follows its access key", () => {
  const id = vendorKey({ kind: 'aws-access-key', index: 0 }, 1);
  const secret = randomText(40, 1, BASE64);
  expect(redactor.text(`${id},${secret}`)).toBe(
    `${redactor.mask('aws-access-key', id)},${redactor.mask('aws-secret-key', secret)}`,
  );
});
