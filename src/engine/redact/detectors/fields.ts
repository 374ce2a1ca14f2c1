import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isCursorName, isSecretName } from '../secret-names.ts';
import { type Detector, eachOccurrence, lineBefore, type Span } from '../span.ts';
import { type FieldKind, isSecretValue, looksLikeCode } from './field-values.ts';

/** The end of a field's name, where a separator and a value may follow. */
const NAME_END = /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|key|credentials?)(?=["'\\:=> ])/iy;
const SEPARATOR = /\\?["']?\]? {0,16}(?::=|=>|[:=](?![:=~>]))[ \t]{0,16}| (?:is|was):? |>| +/y;
const QUOTED_VALUE = /(\\?["'`])((?:(?!\1)(?:\\.|[^\\\n])){1,4096})\1/y;
/** An `=` is part of a value as padding or punctuation, but a row of them is a row of fields. */
const BARE_VALUE = /={0,3}(?:[^\s"'`,;&<>=\\，。；、）]{1,1024}={0,3}){1,6}/y;
/** In a settings file, a value runs to the end of its line, whatever punctuation it holds. */
const REST_OF_LINE = /[^\s"'`]\S{0,255}?(?=[ \t]*(?:\r?\n|$| #))/y;
const SETTING_LEAD = /^(?:[\s\d:→+-]*|export |[\w./-]+:\d*:?\s*)$/;

/** A mask, an Amazon resource name or resource type, or a group in a pattern. */
const PART_OF_LONGER_NAME = /(?:\[REDACTED:|:\d{12}:|\}:|AWS::\w+::|\(\?P?<)$/;

const CHINESE_NAMES = ['密码', '密碼', '口令', '密钥', '秘钥', '令牌'];
const CHINESE_VALUE = /["'”」]? {0,3}(?:[:：=]|[是为為][:：]?| ) {0,3}["'“「]?([!#-&(-+\--~]{4,256})/y;

interface Field {
  readonly name: string;
  readonly separator: string;
  /** What stands before the name on its line. */
  readonly lead: string;
  readonly kind: FieldKind;
}

/** Values of password, secret and token fields, in settings files, code, flags and prose. */
export const namedFields: KeywordReader = {
  keywords: () => ['pass', 'pwd', 'secret', 'token', 'key', 'credential'],
  read: readField,
};

function readField(text: string, index: number, spans: Span[]): number | undefined {
  const ending = matchAt(text, NAME_END, index)?.[0];
  const separator = ending && matchAt(text, SEPARATOR, index + ending.length)?.[0];
  if (!ending || !separator) return undefined;

  let nameStart = index;
  while (index - nameStart < 60 && isNameCharacter(text.charCodeAt(nameStart - 1))) nameStart--;
  const name = text.slice(nameStart, index + ending.length);
  const needsOtherLead =
    (separator.trim() === '' && !name.startsWith('--')) || (separator === '>' && text[nameStart - 1] !== '<');
  if (needsOtherLead || name === 'key' || !isSecretName(name) || isCursorName(name)) return undefined;
  const lead = lineBefore(text, nameStart, 100);
  if (PART_OF_LONGER_NAME.test(lead)) return undefined;

  const kind = /pass|pwd/i.test(ending) ? 'password' : 'secret';
  const found = secretAt(text, nameStart + name.length + separator.length, { name, separator, lead, kind });
  if (found) spans.push({ ...found, kind });
  return found?.end;
}

function isNameCharacter(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 45 || code === 95;
}

function secretAt(text: string, at: number, field: Field): { start: number; end: number } | undefined {
  const { name, separator, lead, kind } = field;
  const [, quote = '', quoted] = matchAt(text, QUOTED_VALUE, at) ?? [];
  // In `"password: " + value`, the quote closes a string.
  if (quoted !== undefined) {
    const start = at + quote.length;
    return !/^[\s,)]/.test(quoted) && isSecretValue(quoted, kind, 'literal')
      ? { start, end: start + quoted.length }
      : undefined;
  }

  const isShellSetting = separator === '=' && name === name.toUpperCase();
  const isLineOfSettings = SETTING_LEAD.test(lead) && (isShellSetting || separator === '=' || /^: +$/.test(separator));
  const wholeLine = isLineOfSettings ? matchAt(text, REST_OF_LINE, at)?.[0] : undefined;
  const isSetting = wholeLine !== undefined && !/[,;{([]$/.test(wholeLine);
  const written = isSetting ? wholeLine : matchAt(text, BARE_VALUE, at)?.[0];
  const isLiteral = isShellSetting || name.startsWith('--') || separator === '>';
  if (written === undefined || (!isLiteral && looksLikeCode(written))) return undefined;

  const value = isSetting ? written : written.replace(/\)\]\(.*|[.:)\]}]{1,4}$/, '');
  const isCertain = isLiteral || (isSetting && kind === 'password' && /^[a-z]+$/.test(value));
  return isSecretValue(value, kind, isCertain ? 'literal' : 'bare') ? { start: at, end: at + value.length } : undefined;
}

export const chineseFields: Detector = (text, spans) => {
  for (const name of CHINESE_NAMES) {
    eachOccurrence(text, name, (at) => {
      const [whole, value] = matchAt(text, CHINESE_VALUE, at + name.length) ?? [];
      const kind = CHINESE_NAMES.indexOf(name) < 3 ? 'password' : 'secret';
      if (
        !whole ||
        !value ||
        looksLikeCode(value) ||
        !isSecretValue(value, kind, whole.startsWith(' ') ? 'bare' : 'literal')
      )
        return;
      const end = at + name.length + whole.length;
      spans.push({ start: end - value.length, end, kind });
    });
  }
};
