import { lazy } from '../../../model/lazy.ts';
import { oneOf } from '../../word-lists.ts';
import type { Meaning } from '../field-names.ts';
import { isPlaceholder } from '../placeholders.ts';
import { matchesAny } from '../text-search.ts';

/**
 * How a value is written, from the form that is surely data to the one that may well be code:
 * - `data`: an environment variable, an element's text, or the value in a record;
 * - `quoted`: a string, which may also be a label or a message;
 * - `setting`: the rest of a line after `name:`, which may also be a type or a description;
 * - `bare`: anything else, which may be the name of a variable.
 */
export type ValueForm = 'data' | 'quoted' | 'setting' | 'bare';

const MIN_LENGTH: Readonly<Record<Meaning['kind'], number>> = { password: 4, secret: 8 };

const isTypeOrKeyword = oneOf(`
  string str text number int bool boolean true false null none nil undefined required optional any unknown object
  bytes yes no on off include omit inherit hidden empty write read value default test prompt auto enabled disabled
  never void password passwd pass secret token passphrase varchar bytea unset (null) masked filtered sensitive
  function define undef files compat encrypted`);

const NEVER_SECRET = [
  /^(?:[~.]{0,2}\/[\w.-]+\/[a-z.][\w.-]*(?:\/|$)|[~.]{1,2}\/|\/[a-z]+$|\/(?:home|Users|tmp|etc|var)\/|[A-Z]:\\)/, // a path
  /^(?:[a-z][a-z+]{1,12}:\/\/|(?:https?|arn|urn):)/, // a URL, or a resource's name
  /^[\^~>=v]{0,2}\d+\.\d+\.[\dx]+(?:-[\w.]+)?$/, // a version
  /^-?0x[\dA-Fa-f]{1,8}[ULul]{0,3}$|^\d+\.\d+$/i, // a short hexadecimal constant, or a decimal
  /^(?:%[sd]\W?)+$|^(?:\\x[\da-f]{2})+$/, // a format string, or bytes
  /^\^.*\$$|\[(?:a-z|A-Z|0-9)|\\[dws][+*]/, // a regular expression
  /^\d{4}-\d\d-\d\d(?:$|[T ]\d)/, // a date
  /^[\w./-]+\.(?:json|ya?ml|pem|key|txt|[cm]?[jt]s|py|html|md|p12|crt)$/, // a file's name
  /^(?:-----BEGIN|ENC\[|!\w+ |sha\d+[-:]|ssh-(?:rsa|ed))/, // a PEM marker, encrypted text, a YAML tag, a digest, a public key
  /^(?:argon2(?:id|i|d)?|[bs]crypt|pbkdf2|scram|sha-?(?:1|256|512))(?:[_-]sha-?\d{1,3})?$/i, // a way to hash passwords
  /^[^\p{L}\d]*$/u, // a rule, or a row of dots
];

/** `x-amz-security-token`, `a1B2c3_metricToken`, `X509Credential` */
const NAME_OF_TOKEN = /(?:[a-z_-]token|Token|Credential|Key)s?$/;
const UNLIKE_KEY = [
  /[[\]{}\\;<>]|^#/, // code, a pattern or a colour
  /abcdefgh|ABCDEFGH/, // an alphabet
  /_[a-z]+(?:[A-Z][a-z]+)+$/, // a generated class name
];
/** `writeKey$1`, as bundlers rename variables. */
const RENAMED_VARIABLE = /[a-z]{2}\$(?:\d{0,2}|[a-z]{4}[A-Za-z]*)$/;
/** As in minified code, where no space ends a value. */
const OPERATOR = /\([({)]|\?[?.]|[!=]==.|=>|\}[)}]/;
const NOT_ASCII = /[^ -~]/;
/** As Erlang makes its cookies. */
const RANDOM_CAPITALS = /^[A-Z]{20,}$/;
const MIN_POSSIBLE_LENGTH = 8;

/** Judges the value of a field whose name says that it holds a password or a secret. */
export function isSecretValue(value: string, meaning: Meaning, form: ValueForm): boolean {
  const { kind } = meaning;
  const isClear = meaning.isClear || (form === 'data' && meaning.isClearInData);
  if (value.length < MIN_LENGTH[kind] || isTypeOrKeyword(value.toLowerCase())) return false;
  if (meaning.isMostlyPublic && !isIssued(value)) return false;
  if (form === 'bare' && (OPERATOR.test(value) || RENAMED_VARIABLE.test(value))) return false;
  if (form !== 'bare' && (isLongAndRandom(value) || (isClear && isScrambled(value)))) return true;
  if ((!isClear && !isKey(value)) || CONSTANT_NAME.test(value)) return false;
  if (isPlaceholder(value) || matchesAny(NEVER_SECRET, value)) return false;
  if (!isClear) return !matchesAny(UNLIKE_KEY, value);
  if (form === 'data') return !/^-{1,2}[a-z-]+$/.test(value);
  if (value.includes(' ')) return form !== 'bare' && isPassphrase(value, form);
  if (isKey(value) || (form !== 'bare' && RANDOM_CAPITALS.test(value))) return true;
  if (form === 'bare' && (kind === 'secret' || isTypeName(value))) return false;
  if (kind === 'secret' && /^[A-Z]\D*$/.test(value)) return false;
  return isChosenWord(value, form);
}

export function hasLetterAndDigit(value: string): boolean {
  return /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** True for what a program generated, as opposed to a name or a word. */
export function isKey(value: string): boolean {
  if (value.length < MIN_POSSIBLE_LENGTH || value.includes(' ') || NOT_ASCII.test(value)) return false;
  if (isSnakeCase(value)) return false;
  if (!looksRandom(value) && (!hasLetterAndDigit(value) || isIdentifier(value))) return false;
  return !NAME_OF_TOKEN.test(value) && !isTypeName(value);
}

/** Short parts, of which two or more are plain words: `nettle_aes128_set_key`, `PSK-AES128-CCM`. */
function isSnakeCase(value: string): boolean {
  const parts = value.split(/[_-]+/);
  if (parts.length < 3 || parts.some((part) => part.length > 14 || /\d[A-Za-z]+\d/.test(part))) return false;
  return parts.filter((part) => /^(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})$/.test(part)).length >= 2;
}

const MIN_GENERATED_LENGTH = 12;
const MAX_SHARE_IN_WORDS = 0.5;

/** A stricter test than `isKey`, for where the syntax says little: random letters of both cases, so no digest or UUID. */
export function isGenerated(value: string): boolean {
  if (value.length < MIN_GENERATED_LENGTH || !looksRandom(value) || !/[a-z]/.test(value) || !/[A-Z]/.test(value))
    return false;
  const inWords = realWordsIn(value).join('').length;
  if (/(?:Secret|Password|Config)s?$/.test(value)) return false;
  return inWords <= value.length * MAX_SHARE_IN_WORDS && !/^[A-Za-z]{2,}\d*_\w+$/.test(value) && isKey(value);
}

export function isLongHex(value: string): boolean {
  return /^[\da-f]{32,}$/i.test(value);
}

/** Even groups, as in a product key and unlike a UUID. */
const GROUPED_KEY = /^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,}$/;

function isIssued(value: string): boolean {
  return isLongHex(value) || GROUPED_KEY.test(value) || (isGenerated(value) && !value.includes(':'));
}

/** A generated password with punctuation, which by chance may look like code or a template. */
export function isScrambled(value: string): boolean {
  if (value.length < MIN_GENERATED_LENGTH || /[a-z]{4}|[A-Z_]{6}|[\s"'`\\]|^(?:\$[{(]|\{\{|\^)|a-z|0-9/.test(value))
    return false;
  return /[!@#%^&*?]/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && new Set(value).size >= 10;
}

/** As WordPress and Django make their keys: from all of ASCII, so that by chance they may look like anything. */
function isLongAndRandom(value: string): boolean {
  if (value.length < 48 || value.length > 64 || /[A-Za-z]{9}|[a-z]{5}.*[a-z]{5}|\\|[^ -~]/.test(value)) return false;
  return new Set(value).size >= 32 && new Set(value.match(/[^\w ]/g)).size >= 10 && !/a-z|A-Z|0-9/.test(value);
}

const CONSTANT_NAME = /^[A-Z][A-Z\d]*(?:_+[A-Z\d]{1,12})*_+[A-Z]+\d{0,3}_*$/;
const WORD_FOR_SECRET = /pass|secret|pwd|token|key|credential|auth/i;
/** No variable's name has these inside it. */
const SYMBOL_IN_WORD = /\w[!@#$%^&*]/;
const PLAIN_NAME = /^[A-Za-z_$]+$/;
const SMALL_WORDS = /^\p{Ll}+(?:[_-]\p{Ll}+)*$/u;
/** `mysecretpassword` and `super-secret`, as opposed to `new_password` or `client_secret`. */
const WEAK_PASSWORD = /^(?:my|super|top|very|dev|root|admin)[\w-]*$/;

/** True for one word that a person chose, as opposed to a label or a variable. */
function isChosenWord(value: string, form: ValueForm): boolean {
  if (value.startsWith('-')) return false;
  if (/\d/.test(value) || (SYMBOL_IN_WORD.test(value) && !PLAIN_NAME.test(value))) return true;
  if (form === 'bare' || NOT_ASCII.test(value) || isTypeName(value)) return false;
  if (WORD_FOR_SECRET.test(value) && !WEAK_PASSWORD.test(value)) return false;
  return form === 'quoted' || SMALL_WORDS.test(value);
}

/** Few descriptions or messages do without one of these. */
const isWordOfProse = oneOf(`
  a an the is are was be to of for in if or not no must should will can with from when that this by as used use using
  enter required optional invalid string str bytes none null new typeof character de la le du des est`);
const PLAIN_WORD = /^[\p{L}\d][\p{L}\d'!?#@$%&*-]*$/u;
const MIN_PHRASE_WORDS = 3;

function isPassphrase(value: string, form: ValueForm): boolean {
  const words = value.split(' ');
  if (!words.every((word) => PLAIN_WORD.test(word))) return false;
  if (words.some((word) => isWordOfProse(word.toLowerCase()))) return false;
  if (form === 'quoted' && /\d/.test(value) && /[a-z]/.test(value)) return true;
  // A label starts with a capital, and is short.
  const minWords = /^[A-Z]/.test(value) ? MIN_PHRASE_WORDS + 1 : MIN_PHRASE_WORDS;
  return words.length >= minWords && !WORD_FOR_SECRET.test(value) && !NOT_ASCII.test(value);
}

const QUALIFIED_NAME = /^[A-Za-z][\w.:]*[A-Za-z]\d?$/;
/** A word, an acronym, or any one other character. */
const PART_OF_NAME = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|./g;
/** Words and acronyms, with no small letter on its own. */
const CAMEL_CASE = /^[A-Z]?[a-z]{2,}(?:[A-Z]+[a-z]{2,}){2,}[A-Z]*$/;
const MIN_WORD_LENGTH = 3;
const MIN_WORDS = 3;
const MIN_SHARE_IN_WORDS = 0.8;

/** Three or more real words run together, as in `ListApiKeysV2`. */
function isTypeName(value: string): boolean {
  if (!QUALIFIED_NAME.test(value)) return false;
  if (CAMEL_CASE.test(value)) return true;
  const realWords = realWordsIn(value);
  return realWords.length >= MIN_WORDS && realWords.join('').length >= value.length * MIN_SHARE_IN_WORDS;
}

function realWordsIn(value: string): string[] {
  const parts = value.match(PART_OF_NAME) ?? [];
  return parts.filter((part) => part.length >= MIN_WORD_LENGTH && /[aeiouy]|^[AEIOU][a-z]/.test(part));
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
const WORD_OR_SMALL_NUMBER = /^(?:[A-Za-z]{2,}\d{0,3}|[a-z]?\d{1,2}|x509)$/;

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
  String.raw`[\w.$([{+-]*$`, // still open
  String.raw`.*[)\]>](?:\.\w+)*(?:\(\w*)?$`, // closed, with perhaps a chain after it
  String.raw`[\w[\]()]*(?:\}|==)`, // ending a block, or compared with something
].join('|');

const codePatterns = lazy(() => [
  /^[([{]/, // a list, an object or a group
  /^\$\w+$/, // a variable
  /^\*[a-z]+\d{0,2}$/, // a pointer's type
  /^[a-z]\w{2,}\([A-Za-z[][\w.:\]]*[({]|^[A-Z]\w+::\w+\(/, // a call within a call, or by its path
  new RegExp(String.raw`^[!@*&]?${NAME}(?:${ACCESS}[\w$#]+)*[([<](?:${ARGUMENTS})`), // a call, an index or a generic type
  new RegExp(String.raw`^${NAME}(?:${ACCESS}[A-Za-z_$#]\w{0,23})+(?:[+-]\d)?[)\]}.]*$`), // a member
]);
const LONGEST_EXPRESSION = 200;

export function looksLikeCode(value: string): boolean {
  return matchesAny(codePatterns(), value.slice(0, LONGEST_EXPRESSION));
}
