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

test('a key that its vendor has lengthened is never masked only in part', () => {
  const more = randomText(24, 1);
  const partlyMasked = VENDOR_FORMATS.flatMap((format) => {
    const key = vendorKey(format, 1).replace(/=+$/, '');
    const longer = [key + more, `${key}_${more}`, `${key}-${more}`, `${key}.${more}`];
    return longer.map((each) => redactor.text(each)).filter((text) => /REDACTED.*\]./.test(text));
  });
  expect(partlyMasked).toEqual([]);
});

test.each([
  'commit 4b1d07c5a6e2f3b8d9c0a1e4f7b2c5d8e1f4a7b0c3',
  'vcr_configurationForRecordedRequests',
  'rnd_generateUniformDistributionSample',
  're_compiled_patternForMatchingHeaderLines',
  'fw_updateFirmwareImageFromStorage',
  'type="clm54217:AgencyIdentificationCodeContentType"',
  'bucket-0f3a9c1d7e5b4a2c8d6f0e1b3a5c7d9e-us-east-1',
  'https://hooks.zapier.com/hooks/catch/<id>/<code>',
])('%s only starts like a key', (text) => {
  expect(redactor.text(text)).toBe(text);
});

test('every prefix of every format has a sample in helpers/vendor-keys.ts', () => {
  const hasSample = (kind, prefix) =>
    VENDOR_FORMATS.some((format) => format.kind === kind && vendorKey(format, 1).includes(prefix));
  const missing = FORMATS.flatMap(({ kind, prefixes }) => prefixes.filter((prefix) => !hasSample(kind, prefix)));
  expect(missing).toEqual([]);
});

test('there are at least 110 kinds of vendor key', () => {
  expect(new Set(FORMATS.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(110);
});

test("AWS's secret key is masked where it follows its access key", () => {
  const id = vendorKey({ kind: 'aws-access-key', index: 0 }, 1);
  const secret = randomText(40, 1, BASE64);
  expect(redactor.text(`${id},${secret}`)).toBe(
    `${redactor.mask('aws-access-key', id)},${redactor.mask('aws-secret-key', secret)}`,
  );
});
