import { expect, test } from 'vitest';
import { findSecrets } from '../../../src/engine/redact/find.ts';
import { redactJson } from '../../../src/engine/redact/json.ts';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { privateKey } from '../../helpers/generated-secrets.ts';
import { DISGUISES, PRINTED_SECRETS } from '../../helpers/printed-secrets.ts';

const redactor = new Redactor(() => Buffer.from('test key'));
const found = (text, options?) => findSecrets(text, options).map(({ start, end }) => text.slice(start, end));

test.each(PRINTED_SECRETS)('masks the value alone in $text', ({ text, secret }) => {
  expect(found(text)).toEqual([secret]);
});

test.each(Object.entries(DISGUISES))('the same secrets are masked under %s', (_name, disguise) => {
  const shown = PRINTED_SECRETS.filter(({ text, secret }) => redactor.text(disguise(text)).includes(secret.slice(-9)));
  expect(shown.filter(({ secret }) => secret !== 'postgres').map(({ text }) => text)).toEqual([]);
});

test.each(Object.entries(DISGUISES))('a private key is masked line by line under %s', (_name, disguise) => {
  const { body, lines } = privateKey(30);
  expect(found(disguise(lines.join('\n')))).toEqual(body);
  expect(found(disguise(['…', ...lines.slice(2)].join('\n')))).toEqual(body.slice(1));
});

test('a known value is found through colour, escapes and base64, and judged where it stands in the text', () => {
  const knownValues = (text, spans) => {
    const start = text.indexOf('tulip/garden');
    if (start >= 0) spans.push({ start, end: start + 12, kind: 'secret' });
  };
  const encoded = Buffer.from('it was tulip/garden all along').toString('base64');
  for (const written of ['tulip\x1b[1m/garden', 'tulip\\/garden', encoded]) {
    const text = `\x1b[32mprinted: ${written} (1 row)`;
    const wanted = (spans) => spans.filter(({ start, end }) => text.slice(start, end) === written);
    expect(found(text, { knownValues, wanted })).toEqual([written]);
  }
});

test('a column is masked past rows that look like its header', () => {
  expect(found('user,password\nann,mysecret\nbob,Xk29fLq8Zr41\n')).toEqual(['mysecret', 'Xk29fLq8Zr41']);
});

test.each(['card_id=4539148803436467', 'paid with 4539148803436467', '+201001234567'])(
  'masks the number in %j',
  (text) => {
    expect(found(text)).toEqual([/[+\d]+/.exec(text)[0]]);
  },
);

test('every row of a dump is masked, however long its line', () => {
  const rows = Array(2000).fill("(1,'Xk29fLq8Zr41')");
  expect(found(`CREATE TABLE u(id,password);\nINSERT INTO u VALUES ${rows};`)).toHaveLength(rows.length);
});

test('in wrapped base64, the lines that hold a secret are masked', () => {
  const lines = Buffer.from(`${'# note\n'.repeat(14)}DB_PASSWORD=Xk29fLq8Zr41\n`)
    .toString('base64')
    .match(/.{1,76}/g);
  expect(found(lines.join('\n'))).toEqual(lines.slice(1));
});

test.each([
  (value) => [
    { name: 'HOME_PAGE', value: 'Yk29fLq8Zr42' },
    { value, name: 'DB_PASSWORD' },
  ],
  (value) => ({ Parameter: { Name: '/app/db', Type: 'SecureString', Value: value } }),
  (value) => ({ Cmd: ['redis-server', '--requirepass', value, '--password', '--port2024'] }),
  (value) => ({ fields: [{ name: 'id' }, { name: 'api_key' }], rows: [[1, value]] }),
  (value) => ({ adminPassword: { value } }),
  (value) => ({ kind: 'Secret', data: { db: value } }),
  (value) => ({ columns: ['name', 'password'], rows: [['Yk29fLq8Zr42', value]] }),
])('in a structured result, a value goes by the name beside it: %#', (resultWith) => {
  for (const value of ['Xk29fLq8Zr41', 'Xk29"fLq8Zr41']) {
    const masked = JSON.stringify(redactJson(redactor, resultWith(value))).replace(/\[REDACTED.*?\]/g, 'mask');
    expect(masked).toBe(JSON.stringify(resultWith('mask')));
  }
});

test.each([
  'PASSWORD_FILE=/run/secrets/db',
  'PASSWORD_MIN_LENGTH=1024',
  'TOKEN_URL=https://example.com/oauth2/token',
  'isinstance(private_key, Ed25519PublicKey)',
  'Rotate the API token in 3f786850e387550fdab836ed7e6dc881de23001b',
  'type Kind = "PASSWORD" || "PHONE"',
  '--- PASS: TestV2x9 (0.00s)\nPASS  src/h264.test.tsx\nPASS: t1000-basic.sh',
  '#define CKO_SECRET_KEY 0x00000004UL\n#define aes128_set_encrypt_key nettle_aes128_set_encrypt_key',
  'int xmlSecKeysMngrInit (xmlSecKeysMngrPtr mngr);',
  'env = dict(\n    API_KEY=parser.get("default", "key"),\n    SECRET=credentials["secret"],\n)',
  'type Login struct {\n\tPassword    *uint16\n}',
  'password_hasher: argon2id\npassword_hash: bcrypt',
  '4242424242424242, 4000 0000 0000 9995 or 5555-5555-5555-4444',
  'order_id=4539148803436467 {"invoiceNumber": "4539148803436467"}',
  '+20270104120000',
  'LICENSE=LGPLv2.1+\nTERM_SESSION_ID=123e4567-e89b-12d3-a456-426614174000',
  '[\n  "--password",\n  "--user1"\n]',
  'if not password:\n    raiseV2Error4X(a)',
  "create_user('ann', 'Ann', 'editor')",
  'rocommunity public default\nsmtp.example.com:587 status:deferred',
  'bypass=Xk29fLq8Zr41',
  'secretName: tls-cert-2024',
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password\n- name: B\n  value: plain1234',
  'kind: ConfigMap\ndata:\n  mode: production\n  color: lavender',
  '| password | varchar(255) | NO |',
  '| `password` | The password to log in with |',
  ' Column   | Type\n----------+------\n password | character varying(255)',
  '    password: Password used for the proxy.',
  'fields = ("password", "username")',
  'connect(\n    password=db_password,\n    token=token,\n)',
  '  --password PASSWORD  the password to use',
  'Cookie: theme=dark; _ga=GA1.2.1234567890.1234567890',
  'http://localhost:3000/users/@me',
  'each row is identified by "name"',
])('%j is left alone', (text) => expect(found(text)).toEqual([]));

test.each(['$token .= "S";', 'API_TOKEN += "S"', 'API_TOKEN ::= S', '  <apiToken>\n    S\n  </apiToken>'])(
  'masks %j',
  (form) => {
    expect(found(form.replace('S', 'Xk29fLq8Zr41Wm'))).toEqual(['Xk29fLq8Zr41Wm']);
  },
);
