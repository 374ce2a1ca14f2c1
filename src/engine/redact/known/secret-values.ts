import { oneOf } from '../../word-lists.ts';
import { isPlaceholder } from '../placeholders.ts';
import { isSecretName } from '../secret-names.ts';
import type { Range } from '../span.ts';
import { isDevelopmentValue } from './development-values.ts';

/** A part of a value in a secret file that is to be masked. */
export interface SecretPart extends Range {
  /** False for a part that may be an ordinary word or name, and so is masked only on its own line. */
  readonly isSecretAnywhere: boolean;
}

const isSwitch = oneOf('true false yes no on off null none nil enabled disabled');
const isCommonSetting = oneOf(`
  development dev production prod staging test testing local debug info warn warning error trace verbose default auto
  localhost http https smtp tls ssl utf8 utf-8 utc json file sync memory`);
/** Last words of names whose values describe something, and open nothing. */
const isDescriptive = oneOf(`
  name title label description env environment mode level format region zone locale language lang timezone tz currency
  host hostname server domain port url uri endpoint origin origins path dir directory folder file prefix namespace schema
  table bucket queue topic channel database db user username driver provider backend adapter connection engine dialect
  model version branch tag image stage profile type scope scopes algorithm issuer audience realm timeout ttl interval
  limit size count flags options from`);
/** Last words of names whose values are short numbers, and yet secret. */
const isCode = oneOf('pin otp code cvv passcode');

const REFERENCE = /^\$(?:\w+|\{\w+\}|\([\w ./-]+\))$/;
const HARMLESS_SHAPES = [
  /^-?\d{1,6}(?:\.\d+)?[a-z%]{0,3}$/i, // a port, a size, a duration
  /^[v^~]?\d+(?:\.\d+){1,3}(?:-\w+)?(?::\d+)?$/, // a version or an address
  /^(?:[\w-]+\.)+[a-z]{2,8}(?::\d+)?$|^localhost:\d+$/, // a host or a file's name
  /^(?:[~.]{0,2}\/|[A-Z]:\\)[\w ./\\@-]*$/, // a path
  /^[\w.+-]+@[\w.-]+\.[a-z]{2,}$/i, // an e-mail address, which has a detector of its own
];
const URL_START = /^[a-z][\w+:.-]*:\/\//i;
/** Up to the last `@`, since people paste passwords with a `/` or an `@` in them. */
const URL_PASSWORD = /^([^:/]*:)(?!\d+\/)(.+)@(?=[^@]*$)/;
const URL_PARAMETER = /([\w-]+)=([^&;#]+)/g;
const TOKEN = /[\w+=-]{12,}/g;
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
const MIN_ALTERNATIONS = 3;
const MIN_CASE_CHANGES = 4;

/** The parts of a value that are to be masked: all of it, unless it is recognised as harmless. */
export function secretPartsOf(name: string, value: string): SecretPart[] {
  const isStandIn = REFERENCE.test(value) || (isPlaceholder(value) && !looksRandom(value));
  if (value === '' || isSwitch(value.toLowerCase()) || isDevelopmentValue(value)) return [];
  if (URL_START.test(value)) return secretsInUrl(value);
  if (isStandIn) return [];
  const whole = (isSecretAnywhere: boolean): SecretPart[] => [{ start: 0, end: value.length, isSecretAnywhere }];
  if (isSecretName(name)) return whole(true);

  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const last = words.at(-1) ?? '';
  if (isCode(last)) return whole(/\d/.test(value));
  const isPlain =
    isDescriptive(last) || isCommonSetting(value.toLowerCase()) || HARMLESS_SHAPES.some((shape) => shape.test(value));
  // What is published or merely names something stands in source files too.
  const isIdentifier =
    isDescriptive(last) || last === 'id' || words.includes('public') || words.includes('publishable');
  if (isPlain) return randomTokensIn(value).map((part) => ({ ...part, isSecretAnywhere: false }));
  return whole(!isIdentifier && !PLAIN_WORD.test(value));
}

/** The host and the rest stay, since an agent needs them to see what a URL is for. */
function secretsInUrl(url: string): SecretPart[] {
  const afterScheme = URL_START.exec(url)?.[0].length ?? 0;
  const [, user, password] = URL_PASSWORD.exec(url.slice(afterScheme)) ?? [];
  const ranges: Range[] = [];
  if (user && password)
    ranges.push({ start: afterScheme + user.length, end: afterScheme + user.length + password.length });
  const afterLogin = ranges[0]?.end ?? 0;
  for (const { 1: name = '', 2: value = '', index } of url.matchAll(URL_PARAMETER)) {
    const start = index + name.length + 1;
    if (index >= afterLogin && isSecretName(name)) ranges.push({ start, end: start + value.length });
  }
  const isReal = ({ start, end }: Range): boolean =>
    secretPartsOf('password', url.slice(start, end).replace(URL_START, '')).length > 0;
  const hostStart = Math.max(url.lastIndexOf('@') + 1, afterScheme);
  const hostEnd = hostStart + url.slice(hostStart).search(/[/?;]|$/);
  const tokens = randomTokensIn(url).filter(
    ({ start, end }) =>
      (end <= hostStart || start >= hostEnd) && !ranges.some((range) => start < range.end && range.start < end),
  );
  return [...ranges.filter(isReal).map((range) => ({ ...range, isSecretAnywhere: true })), ...tokens];
}

/** The stretches of a text that look like keys. */
export function randomTokensIn(text: string): SecretPart[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => looksRandom(token));
  return tokens.map(({ 0: token, index }) => {
    const nameLength = /^[\w-]+=(?=[^=])/.exec(token)?.[0].length ?? 0;
    return { start: index + nameLength, end: index + token.length, isSecretAnywhere: true };
  });
}

/** Words and names seldom go from letters to digits, or from small letters to capitals, more than once or twice. */
function looksRandom(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    count(/[A-Za-z](?=\d)|\d(?=[A-Za-z])/g) >= MIN_ALTERNATIONS ||
    count(/[A-Z][a-z]?(?=[A-Z][a-z])|[a-z][A-Z](?![a-z]{2})/g) >= MIN_CASE_CHANGES
  );
}
