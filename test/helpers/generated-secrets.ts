import { BASE64, DIGITS, randomText } from './fake-keys.ts';

const digits = (length, seed) => randomText(length, seed, DIGITS);
const pick = (choices, seed) => choices[seed % choices.length];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function withLuhnDigit(body) {
  const fromRight = [...body].reverse().map(Number);
  const terms = fromRight.map((digit, at) => (at % 2 === 0 ? digit * 2 : digit));
  const total = sum([...terms.join('')].map(Number));
  return body + ((10 - (total % 10)) % 10);
}

// As GB 11643 tabulates them.
const ID_WEIGHTS = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];
const ID_CHECK_CHARACTERS = '10X98765432';
const ID_REGIONS = ['110105', '310101', '440304', '510107'];

function residentId(seed) {
  const daysAfter1950 = (seed * 37) % 25_000;
  const born = new Date(Date.UTC(1950, 0, 1 + daysAfter1950)).toISOString().slice(0, 10).replaceAll('-', '');
  const body = pick(ID_REGIONS, seed) + born + digits(3, seed);
  const total = sum(ID_WEIGHTS.map((weight, at) => weight * Number(body[at])));
  return body + ID_CHECK_CHARACTERS[total % 11];
}

const CARDS = [
  { prefix: '4', length: 16 },
  { prefix: '53', length: 16 },
  { prefix: '37', length: 15 },
  { prefix: '6222', length: 19 },
  { prefix: '6217', length: 16 },
  { prefix: '6011', length: 16 },
];

function card(seed) {
  const { prefix, length } = pick(CARDS, seed);
  const number = withLuhnDigit(prefix + digits(length - prefix.length - 1, seed));
  const groups = length === 15 ? [number.slice(0, 4), number.slice(4, 10), number.slice(10)] : number.match(/.{1,4}/g);
  return groups.join(pick(['', ' ', '-', '', ' '], seed));
}

/** The lines of a PEM file, and those of them that are secret. */
export function privateKey(seed, fullLines = 6) {
  const lastLineLength = seed % 50;
  const body = randomText(64 * fullLines + lastLineLength, seed, BASE64).match(/.{1,64}/g);
  const label = `${pick(['RSA ', 'EC ', 'OPENSSH ', ''], seed)}PRIVATE KEY`;
  return { body, lines: [`-----BEGIN ${label}-----`, ...body, `-----END ${label}-----`] };
}

function phone(seed) {
  const layouts = [
    `1${pick([38, 59, 86, 77], seed)}${digits(8, seed)}`,
    `139 ${digits(4, seed)} ${digits(4, seed + 1)}`,
    `+86 150-${digits(4, seed)}-${digits(4, seed + 1)}`,
    `+1 (415) 7${digits(2, seed)}-${digits(4, seed)}`,
    `+4479${digits(8, seed)}`,
  ];
  return pick(layouts, seed);
}

function email(seed) {
  const name = randomText(7, seed, 'abcdefghijklmnop') + pick(['', '.w', '+tag', '_9'], seed);
  const domain = pick(['mailbox.org', 'corp-mail.co.uk', '163.com', 'lab.uni.edu.cn', 'startup.io'], seed);
  return `${name}@${domain}`;
}

function privateAddress(seed) {
  const isIpv6 = seed % 9 === 0;
  if (isIpv6) return `fd${digits(2, seed)}:${digits(4, seed)}::${1 + (seed % 99)}`;
  const network = pick([`10.${seed % 256}`, `172.${16 + (seed % 16)}`, '192.168'], seed);
  const subnet = (seed * 7) % 256;
  const host = 1 + ((seed * 13) % 254);
  return `${network}.${subnet}.${host}`;
}

/** Values that are secret by their own shape, by kind. */
export const SELF_EVIDENT = {
  'resident-id': residentId,
  'bank-card': card,
  phone,
  email,
  'private-ip': privateAddress,
};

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
