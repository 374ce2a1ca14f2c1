import { lazy } from '../../../model/lazy.ts';
import { oneOf } from '../../word-lists.ts';
import { isPlaceholder } from '../placeholders.ts';
import { matchesAny } from '../text-search.ts';

export type FieldKind = 'password' | 'secret';

/** A value is `literal` where the syntax shows that it is text. A `bare` one may be the name of a variable. */
export type ValueForm = 'literal' | 'bare';

const MIN_LENGTH: Readonly<Record<FieldKind, number>> = { password: 4, secret: 8 };

const isTypeOrKeyword = oneOf(`
  string str text number int bool boolean true false null none nil undefined required optional any unknown object
  bytes yes no on off include omit inherit hidden empty write read value default test prompt auto`);

const NEVER_SECRET = [
  /^(?:[~.]{0,2}\/[\w.-]+\/[a-z]|[~.]{1,2}\/)/, // a path
  /^(?:https?|arn):/, // a URL, or an Amazon resource name
  /[^ -~]/, // text that is not printable ASCII
  /^[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$/, // a version
  /^0x[\dA-Fa-f]{1,8}$/, // a short hexadecimal constant
  /^\^.*\$$|\[(?:a-z|A-Z|0-9)|\\[dws][+*]/, // a regular expression
];

/** `x-amz-security-token`, `a1B2c3_metricToken` */
const NAME_OF_TOKEN = /[a-z_-][Tt]oken$/;

/** Judges the value of a field whose name says that it holds a password or a secret. */
export function isSecretValue(value: string, kind: FieldKind, form: ValueForm): boolean {
  if (value.length < MIN_LENGTH[kind] || isPlaceholder(value) || isTypeOrKeyword(value.toLowerCase())) return false;
  if (matchesAny(NEVER_SECRET, value) || isTypeName(value)) return false;
  if (kind === 'secret') return !NAME_OF_TOKEN.test(value) && (looksRandom(value) || looksLikeKey(value));
  return looksRandom(value) || looksLikePassword(value, form);
}

export function hasLetterAndDigit(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}

function looksLikeKey(value: string): boolean {
  return hasLetterAndDigit(value) && !value.includes(' ') && !isIdentifier(value);
}

const NEVER_PASSWORD = [
  /^[A-Z]+_[A-Z_]+$/, // a constant's name
  /^-/, // the next flag
  /[a-z:] [a-z]/, // a phrase
];
const WORD_FOR_PASSWORD = /pass|secret|pwd/i;
/** No variable's name has these inside it. */
const SYMBOL_IN_WORD = /\w[!@#$%^&*]/;
const PLAIN_NAME = /^[A-Za-z_$]+$/;

function looksLikePassword(value: string, form: ValueForm): boolean {
  const hasDigit = /\d/.test(value);
  const namesItself = !hasDigit && WORD_FOR_PASSWORD.test(value);
  if (namesItself || matchesAny(NEVER_PASSWORD, value)) return false;
  if (form === 'literal') return true;
  return hasDigit || (SYMBOL_IN_WORD.test(value) && !PLAIN_NAME.test(value));
}

const QUALIFIED_NAME = /^[A-Za-z][\w.:]*[A-Za-z]\d?$/;
/** A word, an acronym, or any one other character. */
const PART_OF_NAME = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|./g;
const MIN_WORD_LENGTH = 3;
const MIN_WORDS = 3;
const MIN_SHARE_IN_WORDS = 0.8;

/** Three or more real words run together, as in `ListApiKeysV2`. */
function isTypeName(value: string): boolean {
  if (!QUALIFIED_NAME.test(value)) return false;
  const parts = value.match(PART_OF_NAME) ?? [];
  const realWords = parts.filter((part) => part.length >= MIN_WORD_LENGTH && /[aeiouy]/.test(part));
  return realWords.length >= MIN_WORDS && realWords.join('').length >= value.length * MIN_SHARE_IN_WORDS;
}

/** A step between small letters, capitals and digits. The one from a word's first capital does not count. */
const CHANGE_OF_CLASS = /[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d|[A-Z]{2}[a-z]/g;
const MIN_RANDOM_LENGTH = 8;
const MIN_CHANGES = 3;
const MAX_CHARACTERS_PER_CHANGE = 6;

/** Text is random when it changes between capitals, small letters and digits more often than any name does. */
function looksRandom(value: string): boolean {
  if (value.length < MIN_RANDOM_LENGTH || value.includes(' ')) return false;
  const changes = value.match(CHANGE_OF_CLASS)?.length ?? 0;
  return changes >= MIN_CHANGES && changes >= value.length / MAX_CHARACTERS_PER_CHANGE;
}

/** `token`, `sha256`, `v2` */
const WORD_OR_SMALL_NUMBER = /^(?:[A-Za-z]{2,}\d{0,3}|[a-z]?\d{1,2})$/;

/** Words joined by case or punctuation, with perhaps a number: `sha256Digest`, `auth.token.v2`. */
function isIdentifier(value: string): boolean {
  const spaced = value.replace(/([a-z\d])([A-Z])/g, '$1 $2');
  const parts = spaced.split(/[ _.:/-]+/);
  return parts.length > 1 && parts.every((part) => WORD_OR_SMALL_NUMBER.test(part));
}

const NAME = String.raw`[A-Za-z_$][\w$]*`;
/** `.`, `?.`, `!.`, `->` or `::` */
const ACCESS = String.raw`(?:[?!]?\.|->|::)`;
/** What may follow a call's opening bracket, where the value was cut off at the first space or quote. */
const ARGUMENTS = [
  String.raw`[\w.$([+-]*$`, // still open
  String.raw`.*[)\]>](?:\.\w+)*(?:\(\w*)?$`, // closed, with perhaps a chain after it
  String.raw`[\w[\]()]*(?:\}|==)`, // ending a block, or compared with something
].join('|');

const codePatterns = lazy(() => [
  /^[([{]/, // a list, an object or a group
  /^\$\w+$/, // a variable
  new RegExp(String.raw`^[!@*&]?${NAME}(?:${ACCESS}[\w$#]+)*[([<](?:${ARGUMENTS})`), // a call, an index or a generic type
  new RegExp(String.raw`^${NAME}(?:${ACCESS}[A-Za-z_$#]\w{0,23})+[)\]}.]*$`), // a member
]);
const LONGEST_EXPRESSION = 200;

export function looksLikeCode(value: string): boolean {
  return matchesAny(codePatterns(), value.slice(0, LONGEST_EXPRESSION));
}
