import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactJson, withheldJson } from '../../../src/engine/redact/json.ts';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { MAX_HOLD_BACK, RedactionStream } from '../../../src/engine/redact/stream.ts';
import { WITHHELD } from '../../../src/model/mask.ts';
import { githubToken, randomText } from '../../helpers/fake-keys.ts';
import { FIELDS, password, privateKey, SELF_EVIDENT } from '../../helpers/generated-secrets.ts';
import { DISGUISES, PRINTED_SECRETS } from '../../helpers/printed-secrets.ts';

const SEEDED = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 500) };
const redactor = new Redactor(() => Buffer.from('test key'));
const seed = fc.integer({ min: 1, max: 999 });
const fragment = fc.oneof(
  fc.constantFrom('\n', '\n', ' ', '"', '\r\n', '中文', '😀', 'token', 'password: ', '-----BEGIN ', '13', '@'),
  fc.string(),
  seed.map(githubToken),
  fc.tuple(fc.constantFrom(...Object.values(SELF_EVIDENT)), seed).map(([make, each]) => make(each)),
  fc.tuple(fc.constantFrom(...FIELDS.password), seed).map(([field, each]) => field(password(each))),
  fc.constantFrom(...PRINTED_SECRETS).map(({ text }) => `\n${text}\n`),
  fc
    .tuple(fc.constantFrom(...PRINTED_SECRETS), fc.constantFrom(...Object.values(DISGUISES)))
    .map(([{ text }, disguise]) => disguise(text)),
  fc.record({ seed, cutFromStart: fc.nat(3), cutFromEnd: fc.nat(3) }).map(partOfKey),
);
const text = fc.array(fragment, { maxLength: 20 }).map((parts) => parts.join(''));

function partOfKey({ seed, cutFromStart, cutFromEnd }) {
  const { lines } = privateKey(seed);
  return lines.slice(cutFromStart, lines.length - cutFromEnd).join('\n');
}

/** Feeds a text to a stream in pieces, taking their sizes from a list in turn. */
function streamed(whole, sizes) {
  const stream = new RedactionStream(redactor);
  let output = '';
  let at = 0;
  for (let turn = 0; at < whole.length; turn++) {
    const size = sizes[turn % sizes.length];
    output += stream.write(whole.slice(at, at + size));
    at += size;
  }
  return output + stream.end();
}

test('any chunking gives the same result as the whole text', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
  const property = fc.property(text, sizes, (whole, each) => {
    expect(streamed(whole, each)).toBe(redactor.text(whole));
  });
  fc.assert(property, SEEDED);
});

test('so it does for a line far longer than the hold-back', () => {
  const property = fc.property(
    fc.array(text, { minLength: 20 }),
    fc.integer({ min: 500, max: 70_000 }),
    (parts, size) => {
      const stretch = `${parts.join(' ').replace(/[\r\n]/g, ' ')} ${githubToken()} `;
      const whole = stretch.repeat(Math.ceil((3 * MAX_HOLD_BACK) / stretch.length));
      // A failing `toBe` on the texts themselves would print all of both.
      expect(streamed(whole, [size]) === redactor.text(whole)).toBe(true);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 10 });
});

test.each(['name,password\n', ' name | password\n------+---------\n'])(
  'so it does for a long table under %j',
  (header) => {
    const rows = Array.from(
      { length: 3000 },
      (_, at) => `user${header.includes('|') ? ' | ' : ','}${randomText(30, at + 1)}7\n`,
    );
    const whole = `text\n${header}${rows.join('')}`;
    const masked = streamed(whole, [5000]);
    expect(masked === redactor.text(whole)).toBe(true);
    expect(masked.split('\n').at(-2)).toContain('[REDACTED:password');
  },
);

test('so it does for a long dump', () => {
  const rows = Array.from({ length: 2000 }, (_, at) => `INSERT INTO u VALUES(${at},'${randomText(30, at + 1)}7');\n`);
  const whole = `CREATE TABLE u(\n  id int,\n  password text\n);\n${rows.join('')}`;
  const masked = streamed(whole, [5000]);
  expect(masked === redactor.text(whole)).toBe(true);
  expect(masked.split('\n').at(-2)).toContain('[REDACTED:password');
});

test.each(['a', 'value: a\n', 'a b\n', `${randomText(64)}\n`, `-----BEGIN ${'PRIVATE'} KEY-----\n`])(
  'a stream of %j holds back a bounded amount',
  (piece) => {
    const stream = new RedactionStream(redactor);
    const chunk = piece.repeat(Math.ceil(3000 / piece.length));
    let held = 0;
    for (let turn = 0; turn < 100; turn++) {
      held += chunk.length - stream.write(chunk).length;
      expect(held).toBeLessThanOrEqual(MAX_HOLD_BACK);
    }
  },
);

test('JSON keeps its shape, and clean JSON comes back as the same value', () => {
  const shapeOf = (value) => JSON.stringify(value, (_key, each) => (typeof each === 'string' ? '' : each));
  const property = fc.property(fc.jsonValue(), (value) => {
    const masked = redactJson(redactor, [value, { note: githubToken() }]);
    expect(shapeOf(masked)).toBe(shapeOf([value, { note: '' }]));
    expect(masked[1].note).toBe(redactor.text(githubToken()));
  });
  fc.assert(property, SEEDED);
  const clean = { stdout: 'ok', lines: [{ number: 1, text: 'a' }] };
  expect(redactJson(redactor, clean)).toBe(clean);
});

test('in JSON, a field is known by its key, and a private key is found across entries', () => {
  const { body, lines } = privateKey(3);
  const value = {
    db: { password: 'hunter2x', Authorization: `Basic ${randomText(12)}1` },
    lines: lines.map((line, number) => ({ path: 'a.pem', number, text: line })),
  };
  const masked = redactJson(redactor, value);
  expect(masked.db).toEqual({
    password: redactor.mask('password', 'hunter2x'),
    Authorization: expect.stringMatching(/^Basic \[REDACTED/),
  });
  expect(masked.lines.slice(1, -1).map((line) => line.text)).toEqual(
    body.map((line) => redactor.mask('private-key', line)),
  );
});

test('an image is left whole', () => {
  const image = { type: 'image', data: `${randomText(2000)}/AKIA${'QW3RT7Y2'.repeat(2)}/${randomText(50)}` };
  expect(redactJson(redactor, image)).toBe(image);
});

test('a withheld value keeps its shape and what describes it, and no other text', () => {
  const value = { type: 'text', stderr: '', exitCode: 1, content: [{ mimeType: 'text/plain', lines: ['a', 'b'] }] };
  expect(withheldJson(value)).toEqual({ ...value, content: [{ mimeType: 'text/plain', lines: [WITHHELD, WITHHELD] }] });
});

test('a value too deep to walk is withheld whole', () => {
  let value = 'a';
  for (let depth = 0; depth < 100_000; depth++) value = [value];
  expect(withheldJson(value)).toBe(WITHHELD);
});

test('only masks made with this key count as ours', () => {
  const ours = redactor.text(githubToken());
  const theirs = new Redactor(() => Buffer.from('other')).text(githubToken());
  expect([theirs, '[REDACTED:email:0123456789ab]', ours].filter((mask) => redactor.isOwnMask(mask))).toEqual([ours]);
});
