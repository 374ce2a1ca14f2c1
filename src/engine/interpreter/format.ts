import { shellQuoted } from '../../formats/shell-words.ts';
import { concat, EMPTY, mapText, type Value, withOrigin, withText } from './value.ts';

const SIMPLE_ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', a: '', b: '', e: '', '\\': '\\' };
/** A hexadecimal, Unicode or octal character code, or any one character. */
const ESCAPE = /\\(x[\da-f]{1,2}|u[\da-f]{4}|0?[0-7]{1,3}|.)/gis;
const FOUR_CODES_IN_A_ROW = /(?:\\(?:x[\da-f]{2}|[0-7]{3})){4}/i;
/** `%s`, with any flags, width and precision. */
const CONVERSION = /%[-+ #\d.]{0,12}[a-zA-Z%]/g;
/** A format that is reused for many arguments multiplies its length. */
const MAX_FORMATTED_CHARACTERS = 8 * 1024 * 1024;

/** Reads the backslash escapes of `printf`, `echo -e` and most languages. A NUL separates names, so becomes a newline. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (whole, code: string) => {
    const isHex = /^[xu]./i.test(code);
    const isOctal = /^[0-7]/.test(code);
    if (!isHex && !isOctal) return SIMPLE_ESCAPES[code] ?? whole;
    const point = isHex ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8);
    return point === 0 ? '\n' : String.fromCharCode(point);
  });
}

/** Decodes a value's escapes. Text spelled in character codes counts as decoded. */
export function unescaped(value: Value): Value {
  const decoded = mapText(value, decodeEscapes);
  const isEncoded = FOUR_CODES_IN_A_ROW.test(value.text);
  return isEncoded ? withOrigin(decoded, { kind: 'decoded', name: 'character codes' }) : decoded;
}

/** What `printf format args…` prints. */
export function formatText(args: readonly Value[]): Value {
  const [format = EMPTY, ...values] = args[0]?.text === '--' ? args.slice(1) : args;
  const template = unescaped(format);
  let used = 0;
  let text = '';
  const fill = (conversion: string): string => {
    if (conversion === '%%') return '%';
    const value = values[used++]?.text ?? '';
    if (conversion.endsWith('q')) return shellQuoted(value);
    return conversion.endsWith('b') ? decodeEscapes(value) : value;
  };
  do {
    text += template.text.replace(CONVERSION, fill);
  } while (used > 0 && used < values.length && text.length < MAX_FORMATTED_CHARACTERS);
  return withText(concat([template, ...values.slice(0, used)]), text);
}
