import { expect, test } from 'vitest';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { MASK } from '../../../src/model/mask.ts';
import { randomText } from '../../helpers/fake-keys.ts';
import { FIELDS, password, privateKey, SELF_EVIDENT, SURROUNDINGS } from '../../helpers/generated-secrets.ts';

const redactor = new Redactor(() => Buffer.from('test key'));
const seeds = (count) => Array.from({ length: count }, (_, at) => at + 1);

const TELLING_LENGTH = 6;

/** A value counts as masked only if no six characters of it in a row are left. */
function leaks(value, surround) {
  const left = redactor.text(surround(value)).replace(MASK, '|');
  const frame = surround('');
  for (let start = 0; start + TELLING_LENGTH <= value.length; start++) {
    const piece = value.slice(start, start + TELLING_LENGTH);
    if (left.includes(piece) && !frame.includes(piece)) return true;
  }
  return false;
}

function expectMasked(values, surroundings) {
  const leaked = values.flatMap((value) =>
    surroundings.filter((surround) => leaks(value, surround)).map((surround) => surround(value)),
  );
  const share = leaked.length / (values.length * surroundings.length);
  expect(share, leaked.slice(0, 5).join('\n')).toBeLessThanOrEqual(0.01);
}

test.each(Object.keys(SELF_EVIDENT))('at least 99 in 100 generated %s values are masked', (kind) => {
  expectMasked(seeds(200).map(SELF_EVIDENT[kind]), SURROUNDINGS);
  expect(redactor.text(SELF_EVIDENT[kind](1))).toContain(`[REDACTED:${kind}:`);
});

test.each(Object.keys(FIELDS))('at least 99 in 100 generated %s fields are masked', (kind) => {
  expectMasked(
    seeds(200).map((seed) => (kind === 'password' ? password(seed) : randomText(20 + (seed % 30), seed))),
    FIELDS[kind],
  );
});

test.each([
  ['a file', (lines) => lines.join('\n')],
  ['CRLF', (lines) => lines.join('\r\n')],
  ['a JSON string', (lines) => JSON.stringify({ private_key: lines.join('\n') })],
  ['YAML', (lines) => `key: |\n${lines.map((line) => `    ${line}\n`).join('')}`],
  ['numbered lines', (lines) => lines.map((line, at) => `${at + 8}\t${line}`).join('\n')],
  ['joined strings', (lines) => lines.map((line) => `"${line}\\n"`).join(' +\n  ')],
  ['one line', (lines) => lines.join(' ')],
  ['its last lines', (lines) => lines.slice(3).join('\n')],
  ['its first lines', (lines) => lines.slice(0, 4).join('\n')],
])('a private key is masked in %s, and the lines stay where they are', (_form, layout) => {
  for (const { body, lines } of seeds(60).map((seed) => privateKey(seed))) {
    const masked = redactor.text(layout(lines));
    expect(body.filter((line) => line.length > 7 && masked.includes(line.slice(1, 8)))).toEqual([]);
    expect(masked.split('\n')).toHaveLength(layout(lines).split('\n').length);
  }
});

test.each([
  '2027-01-02T10:11:12.123Z and 20270102101112',
  'epoch 1798884672, 1798884672123, 1798884672123456789',
  'id 123e4567-e89b-12d3-a456-426614174000 and 00000000-0000-4000-8000-138123456789',
  `integrity sha512-${randomText(86)}==`,
  'version 10.0.1.25, v10.1.2.3 and 10.0.19041.1',
  'listening on 127.0.0.1:8080 and 8.8.8.8, in 10.0.0.0/8',
  'git@github.com:a/b.git, dev@example.com, noreply@anthropic.com, react@18.2.0, icon@2x.png',
  'ssh deploy@build.corp.net',
  'gh run view 17234567891, size 17179869184, ratio 0.13812345678',
  '4111111111111112 fails its check, and so does 110105194912310021',
  '110105194902300020 has no real date',
  'password: string;',
  'def login(user, password=None, token: Optional[str] = None):',
  'const token = await getToken(); password = args.password',
  'password: ${{ secrets.DB_PASSWORD }}',
  'API_KEY=<your key>',
  'max_tokens: 40960000',
  'print("Password: " + masked + "!")',
  'passwordLabel: "Enter your password", password: "Your password"',
  '请输入密码：',
  'PWD=/home/dev/app1',
])('%s is left alone', (text) => expect(redactor.text(text)).toBe(text));
