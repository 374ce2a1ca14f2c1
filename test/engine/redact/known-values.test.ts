import { execaSync } from 'execa';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isDevelopmentValue } from '../../../src/engine/redact/known/development-values.ts';
import { secretFileDiffs } from '../../../src/engine/redact/known/diffs.ts';
import { KnownValues } from '../../../src/engine/redact/known/known-values.ts';
import { Needles } from '../../../src/engine/redact/known/needles.ts';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { randomText } from '../../helpers/fake-keys.ts';

function maskerOf(file) {
  const known = new KnownValues();
  known.addFile(file);
  const redactor = new Redactor(() => Buffer.from('test key'), { knownValues: known.detector });
  return (text) => redactor.text(text).replace(/\[REDACTED:[^\]]+\]/g, '█');
}

const RANDOM = `${randomText(20, 1)}7a8b`;

describe('a secret file that is shown', () => {
  test.each([
    [`VENDOR=${RANDOM}`, 'VENDOR=█'],
    ['export WIFI="open sesame, please" # at home', 'export WIFI="█" # at home'],
    ['DOOR_PIN=4711', 'DOOR_PIN=█'],
    ['DB_PASS=tiger', 'DB_PASS=█'],
    ['ODD=zebra', 'ODD=█'],
    [`# OLD=${RANDOM}`, '# OLD=█'],
    [`# was ${RANDOM} until May`, '# was █ until May'],
    ['DATABASE_URL=postgres://app:t/g@r!9@db.internal:5432/app', 'DATABASE_URL=postgres://app:█@db.internal:5432/app'],
    [`HOOK_URL=https://hooks.corp.test/in/${RANDOM}?v=2`, 'HOOK_URL=https://hooks.corp.test/in/█?v=2'],
    [`DSN=https://${RANDOM}@errors.corp.test/4`, 'DSN=https://█@errors.corp.test/4'],
    ['NOTE="first words here\nsecond words here"', 'NOTE="█\n█"'],
    [`{"vendor":"${RANDOM}","port":80,"list":["one two three"]}`, '{"vendor":"█","port":80,"list":["█"]}'],
    [`mail:\r\n  relay: ${RANDOM}\r\n  port: 25\r\n`, 'mail:\r\n  relay: █\r\n  port: 25\r\n'],
    ['PORT=80\rWIFI=two words\r', 'PORT=80\rWIFI=█\r'],
    [`\ufeffVENDOR=${RANDOM}`, '\ufeffVENDOR=█'],
    [`//registry.corp.test/:_authToken=${RANDOM}`, '//registry.corp.test/:_authToken=█'],
    [`${RANDOM}==`, '█'],
  ])('%j', (file, shown) => {
    expect(maskerOf(file)(file)).toBe(shown);
  });

  test('keeps what is harmless', () => {
    const file = `# Local settings: see the README
      NODE_ENV=development\nPORT=3000\nDEBUG=true\nAPP_NAME="Order Service"\nDB_HOST=db.corp.test\nAWS_REGION=eu-central-1
      API_URL=https://api.corp.test/v2/orders\nUPLOADS=./var/uploads\nTIMEOUT=30s\nEMPTY=\nCOPY=\${PORT}\nuse flake\n[default]`;
    expect(maskerOf(file)(file)).toBe(file);
  });
});

describe('a known value', () => {
  const value = `p@ss/w0rd "é"+${randomText(8, 2)}`;
  const mask = maskerOf(`VENDOR='${value}'\nODD=balanced\nPROJECT_ID=${RANDOM}\nDB_PASSWORD=postgres\n`);
  const python = (expression) =>
    execaSync('python3', [
      '-c',
      `import base64, json, sys, urllib.parse as url; v = sys.argv[1]; print(${expression})`,
      value,
    ]).stdout;

  test('is masked in each form that Python gives it', () => {
    const forms = ['v', 'json.dumps(v)[1:-1]', 'url.quote(v)', 'url.quote_plus(v)', 'v.encode().hex()'];
    const encoded = ['', 'a:', 'app:'].flatMap((before) =>
      ['b64encode', 'urlsafe_b64encode'].map(
        (encode) => `base64.${encode}(("${before}" + v + "\\n").encode()).decode()`,
      ),
    );
    const lines = python(`*[${[...forms, ...encoded].join(', ')}], sep="\\n"`).split('\n');
    expect(lines.map((line) => mask(`got ${line} back`))).toEqual(lines.map(() => 'got █ back'));
  });

  test('is masked where a tool has cut it short', () => {
    expect(mask(`${value.slice(0, -3)}…`)).toBe('█…');
  });

  test('is not a plain word, an id or a development default', () => {
    const text = `a balanced load on postgres, in project ${RANDOM}`;
    expect(mask(text)).toBe(text);
  });
});

test("a secret file's diff hides its old values too, and no other file's", () => {
  const redactor = new Redactor(() => Buffer.from('test key'), { knownValues: secretFileDiffs });
  const diffOf = (name) =>
    `--- a/${name}\n+++ b/${name}\n@@ -2,2 +2,2 @@ ODD=zebra\n PORT=80\n-WIFI=old words\n+WIFI=new words\n`;
  const masked = redactor.text(diffOf('api/.env') + diffOf('.env.example')).replace(/\[REDACTED:[^\]]+\]/g, '█');
  expect(masked).toBe(diffOf('api/.env').replace(/zebra|\w+ words/g, '█') + diffOf('.env.example'));
});

test('needles are found as a plain search would find them', () => {
  const word = fc.stringMatching(/^[ab]{4,12}$/);
  const agrees = (words, text) => {
    const expected = [
      ...text.matchAll(new RegExp(words.toSorted((one, other) => other.length - one.length).join('|'), 'g')),
    ];
    const spans = [];
    new Needles(words.map((each) => ({ text: each, kind: 'secret' }))).find(text, spans);
    expect(spans.map(({ start, end }) => [start, end])).toEqual(
      expected.map(({ 0: found, index }) => [index, index + found.length]),
    );
  };
  fc.assert(
    fc.property(
      fc.array(word, { minLength: 1 }),
      fc.stringMatching(/^[ab]{0,60}c?[ab]{0,60}$/, { size: 'max' }),
      agrees,
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ...['postgres', 'password123', 'test-secret-key', 'mysecretpassword', 'Passw0rd!', 'minioadmin', 'hunter2'].map(
    (each) => [each, true],
  ),
  ...['sunshine', 'postgres-Zk81', 'secret7281', 'correct horse battery', ''].map((each) => [each, false]),
])('%j is a development value: %s', (value, expected) => {
  expect(isDevelopmentValue(value)).toBe(expected);
});
