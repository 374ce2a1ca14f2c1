import fc from 'fast-check';
import { FORMATS } from '../../src/engine/redact/detectors/formats.ts';
import { randomText } from './fake-keys.ts';

const digits = (length, seed) => randomText(length, seed, '0123456789');
const pick = (choices, seed) => choices[seed % choices.length];

function withLuhnDigit(body) {
  const sum = [...body]
    .reverse()
    .reduce(
      (total, digit, at) =>
        total + (at % 2 ? Number(digit) : [...String(digit * 2)].reduce((a, b) => a + Number(b), 0)),
      0,
    );
  return body + ((10 - (sum % 10)) % 10);
}

function residentId(seed) {
  const date = new Date(Date.UTC(1950, 0, 1 + ((seed * 37) % 25_000))).toISOString().slice(0, 10).replaceAll('-', '');
  const body = pick(['110105', '310101', '440304', '510107'], seed) + date + digits(3, seed);
  const weights = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];
  return body + '10X98765432'[weights.reduce((sum, weight, at) => sum + weight * body[at], 0) % 11];
}

function card(seed) {
  const [prefix, length] = pick(
    [
      ['4', 16],
      ['53', 16],
      ['37', 15],
      ['6222', 19],
      ['6217', 16],
      ['6011', 16],
    ],
    seed,
  );
  const number = withLuhnDigit(prefix + digits(length - prefix.length - 1, seed));
  const groups = length === 15 ? [number.slice(0, 4), number.slice(4, 10), number.slice(10)] : number.match(/.{1,4}/g);
  return groups.join(pick(['', ' ', '-', '', ' '], seed));
}

export function privateKey(seed, lines = 6) {
  const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
  const body = randomText(64 * lines + (seed % 50), seed, alphabet).match(/.{1,64}/g);
  const label = `${pick(['RSA ', 'EC ', 'OPENSSH ', ''], seed)}PRIVATE KEY`;
  return { body, lines: [`-----BEGIN ${label}-----`, ...body, `-----END ${label}-----`] };
}

const phoneOf = (seed) =>
  pick(
    [
      `1${pick([38, 59, 86, 77], seed)}${digits(8, seed)}`,
      `139 ${digits(4, seed)} ${digits(4, seed + 1)}`,
      `+86 150-${digits(4, seed)}-${digits(4, seed + 1)}`,
      `+1 (415) 7${digits(2, seed)}-${digits(4, seed)}`,
      `+4479${digits(8, seed)}`,
    ],
    seed,
  );
const addressOf = (seed) =>
  `${pick([`10.${seed % 256}`, `172.${16 + (seed % 16)}`, '192.168'], seed)}.${(seed * 7) % 256}.${1 + ((seed * 13) % 254)}`;

/** Values that are secret by their own shape, by kind. */
export const SELF_EVIDENT = {
  'resident-id': residentId,
  'bank-card': card,
  phone: phoneOf,
  email: (seed) =>
    `${randomText(7, seed, 'abcdefghijklmnop')}${pick(['', '.w', '+tag', '_9'], seed)}@${pick(['mailbox.org', 'corp-mail.co.uk', '163.com', 'lab.uni.edu.cn', 'startup.io'], seed)}`,
  'private-ip': (seed) => (seed % 9 ? addressOf(seed) : `fd${digits(2, seed)}:${digits(4, seed)}::${1 + (seed % 99)}`),
};

/** A value of a vendor's format, with each class of characters filled at random. */
export function vendorKey({ prefixes, body }, seed) {
  const sample = fc.sample(fc.stringMatching(new RegExp(`^${body}$`)), { seed, numRuns: 1 })[0];
  const characters = [...sample];
  const pattern = new RegExp(`^${body}$`);
  // The generator favours repeats and punctuation, which no real key has in such numbers.
  for (const [at, random] of [...randomText(sample.length, seed)].entries()) {
    const fits = [random, random.toLowerCase(), random.toUpperCase(), String(random.charCodeAt(0) % 10)].find((each) =>
      pattern.test(characters.with(at, each).join('')),
    );
    characters[at] = fits ?? characters[at];
  }
  return pick(prefixes.split(' '), seed) + characters.join('');
}

export const VENDOR_FORMATS = FORMATS;

export const SURROUNDINGS = [
  (value) => value,
  (value) => `found ${value}, and more.`,
  (value) => `It ends with ${value}.`,
  (value) => `{"value":"${value}","next":1}`,
  (value) => `VALUE=${value}\r\nNEXT=1`,
  (value) => `  - item: '${value}'`,
  (value) => `7,${value},Berlin`,
  (value) => `<td>${value}</td>`,
  (value) => `联系方式：${value}，谢谢`,
  (value) => `号码${value}已登记`,
  (value) => `"first\\n${value}\\nlast"`,
  (value) => `\u001b[32m${value}\u001b[0m`,
  (value) => `12\t| (${value}) |`,
];

const PUNCTUATED = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789!@#%^*_-';
export const password = (seed) =>
  `${randomText(3, seed)}${randomText(7 + (seed % 12), seed + 1, PUNCTUATED)}${seed % 10}`;

/** Places where only the surroundings show that a value is secret, by kind. */
export const FIELDS = {
  password: [
    (value) => `DB_PASSWORD=${value}`,
    (value) => `export PGPASSWORD="${value}"`,
    (value) => `{"user":"a","password":"${value}"}`,
    (value) => `db:\n  password: ${value}\n`,
    (value) => `passphrase = '${value}'`,
    (value) => `spring.datasource.password=${value}`,
    (value) => `Server=db;User Id=a;Password=${value};`,
    (value) => `<password>${value}</password>`,
    (value) => `The password is ${value} for now.`,
    (value) => `数据库密码：${value}，请保管`,
    (value) => `{"密码": "${value}"}`,
    (value) => `tool --password ${value} --verbose`,
    (value) => `postgres://app:${value}@db.internal:5432/shop`,
  ],
  secret: [
    (value) => `AWS_SECRET_ACCESS_KEY=${value}`,
    (value) => `const apiKey = '${value}';`,
    (value) => `client_secret: ${value}`,
    (value) => `//registry.example.com/:_authToken=${value}`,
    (value) => `GET /?a=1&access_token=${value}&b=2`,
    (value) => `密钥是 ${value}`,
  ],
  authorization: [(value) => `Authorization: Bearer ${value}`, (value) => `{"authorization":"Basic ${value}=="}`],
};
