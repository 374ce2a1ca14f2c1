import { MASK_START } from '../../../model/mask.ts';
import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isCursorName, isSecretName } from '../secret-names.ts';
import type { Detector, Range, Span } from '../span.ts';
import { eachOccurrence, lineBefore, matchesAny } from '../text-search.ts';
import { type FieldKind, isSecretValue, looksLikeCode } from './field-values.ts';

/** The name of every field that holds a secret has one of these in it. */
export const FIELD_KEYWORDS = ['pass', 'pwd', 'secret', 'token', 'key', 'credential'];

/** The last word of a field's name, where a separator and a value may follow. */
const LAST_WORD = /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|key|credentials?)(?=["'\\:=> ])/iy;
const PASSWORD_WORD = /pass|pwd/i;
const NAME_CHARACTER = /[\w-]/;
const LONGEST_NAME = 60;

const SEPARATORS = [
  /\\?["']?\]? {0,16}(?::=|=>|[:=](?![:=~>]))[ \t]{0,16}/, // an assignment, after any closing quote or bracket
  / (?:is|was):? /, // prose
  />/, // an XML element
  / +/, // a flag
];
const SEPARATOR = new RegExp(SEPARATORS.map(({ source }) => source).join('|'), 'y');

const LOOK_BEHIND = 100;
/** After one of these, a name is part of a longer one and has no value. */
const BEFORE_OTHER_NAME = [
  /(?::\d{12}|\}):$/, // an Amazon resource name, after the account or a template for it
  /AWS::\w+::$/, // an Amazon resource type
  /\(\?P?<$/, // a named group in a regular expression
];

/** Its groups are the quote, which may be escaped, and the text between. */
const QUOTED_VALUE = /(\\?["'`])((?:(?!\1)(?:\\.|[^\\\n])){1,4096})\1/y;
/** In `"password: " + value + "!"`, what looks quoted is the code between two strings. */
const CODE_AFTER_STRING = /^[\s,)]/;

/** An `=` is part of a value as padding or punctuation, but a row of them is a row of fields. */
const BARE_VALUE = /={0,3}(?:[^\s"'`,;&<>=\\，。；、）]{1,1024}={0,3}){1,6}/y;
/** The rest of a Markdown link, or the punctuation of the sentence around a value. */
const AFTER_BARE_VALUE = /\)\]\(.*|[.:)\]}]{1,4}$/;

/** What starts a line of a settings file: indentation with any line number or diff mark, `export`, or grep's `file:1:`. */
const BEFORE_SETTING = /^(?:[\s\d:→+-]*|export |[\w./-]+:\d*:?\s*)$/;
const SETTING_SEPARATOR = /^(?:=|: +)$/;
/** In a settings file, a value runs to the end of its line or to a comment, whatever punctuation it holds. */
const REST_OF_LINE = /[^\s"'`]\S{0,255}?(?=[ \t]*(?:\r?\n|$| #))/y;
const ENDS_LIKE_CODE = /[,;{([]$/;

interface Field {
  readonly name: string;
  readonly separator: string;
  /** What stands before the name on its line. */
  readonly before: string;
  readonly kind: FieldKind;
}

/** Values of password, secret and token fields, in settings files, code, flags and prose. */
export const namedFields: KeywordReader = { keywords: () => FIELD_KEYWORDS, read: readField };

function readField(text: string, index: number, spans: Span[]): number | undefined {
  const lastWord = matchAt(text, LAST_WORD, index)?.[0];
  if (!lastWord) return undefined;
  const nameEnd = index + lastWord.length;
  const separator = matchAt(text, SEPARATOR, nameEnd)?.[0];
  if (!separator) return undefined;

  const nameStart = startOfName(text, index);
  const name = text.slice(nameStart, nameEnd);
  if (separator.trim() === '' && !isFlag(name)) return undefined;
  if (separator === '>' && text[nameStart - 1] !== '<') return undefined;
  if (name === 'key' || !isSecretName(name) || isCursorName(name)) return undefined;
  const before = lineBefore(text, nameStart, LOOK_BEHIND);
  if (before.endsWith(MASK_START) || matchesAny(BEFORE_OTHER_NAME, before)) return undefined;

  const kind = PASSWORD_WORD.test(lastWord) ? 'password' : 'secret';
  const found = secretAt(text, nameEnd + separator.length, { name, separator, before, kind });
  if (found) spans.push({ ...found, kind });
  return found?.end;
}

function startOfName(text: string, lastWordStart: number): number {
  let start = lastWordStart;
  while (lastWordStart - start < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  return start;
}

function isFlag(name: string): boolean {
  return name.startsWith('--');
}

function secretAt(text: string, at: number, field: Field): Range | undefined {
  const [, quote = '', quoted] = matchAt(text, QUOTED_VALUE, at) ?? [];
  if (quoted === undefined) return unquotedSecretAt(text, at, field);
  if (CODE_AFTER_STRING.test(quoted) || !isSecretValue(quoted, field.kind, 'literal')) return undefined;
  const start = at + quote.length;
  return { start, end: start + quoted.length };
}

function unquotedSecretAt(text: string, start: number, field: Field): Range | undefined {
  const { name, separator, kind } = field;
  const setting = settingAt(text, start, field);
  const written = setting ?? matchAt(text, BARE_VALUE, start)?.[0];
  if (written === undefined) return undefined;

  const isEnvironmentVariable = separator === '=' && name === name.toUpperCase();
  const cannotBeCode = isEnvironmentVariable || isFlag(name) || separator === '>';
  if (!cannotBeCode && looksLikeCode(written)) return undefined;

  const value = setting ?? written.replace(AFTER_BARE_VALUE, '');
  const isOneWordPassword = setting !== undefined && kind === 'password' && /^[a-z]+$/.test(value);
  const form = cannotBeCode || isOneWordPassword ? 'literal' : 'bare';
  return isSecretValue(value, kind, form) ? { start, end: start + value.length } : undefined;
}

/** The rest of the line, if the field is a line of a settings file. */
function settingAt(text: string, start: number, { before, separator }: Field): string | undefined {
  if (!BEFORE_SETTING.test(before) || !SETTING_SEPARATOR.test(separator)) return undefined;
  const rest = matchAt(text, REST_OF_LINE, start)?.[0];
  return rest === undefined || ENDS_LIKE_CODE.test(rest) ? undefined : rest;
}

const CHINESE_FIELDS: readonly { readonly name: string; readonly kind: FieldKind }[] = [
  { name: '密码', kind: 'password' },
  { name: '密碼', kind: 'password' },
  { name: '口令', kind: 'password' },
  { name: '密钥', kind: 'secret' },
  { name: '秘钥', kind: 'secret' },
  { name: '令牌', kind: 'secret' },
];

/** A JSON key with one of these characters may name one of the Chinese fields. */
export const CHINESE_FIELD_HINTS = ['密', '令'];

/** Any closing quote, then a colon, `=`, "is" or a space, any opening quote, and as the group ASCII without quotes or commas. */
const CHINESE_VALUE = /["'”」]? {0,3}(?:[:：=]|[是为為][:：]?| ) {0,3}["'“「]?([!#-&(-+\--~]{4,256})/y;

export const chineseFields: Detector = (text, spans) => {
  for (const { name, kind } of CHINESE_FIELDS) {
    eachOccurrence(text, name, (at) => {
      const [afterName, value] = matchAt(text, CHINESE_VALUE, at + name.length) ?? [];
      if (!afterName || !value || looksLikeCode(value)) return;
      if (!isSecretValue(value, kind, afterName.startsWith(' ') ? 'bare' : 'literal')) return;
      const end = at + name.length + afterName.length;
      spans.push({ start: end - value.length, end, kind });
    });
  }
};
