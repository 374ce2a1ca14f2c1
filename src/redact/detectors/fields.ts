import { oneOf } from '../../text/lists.ts';
import { isPlaceholder } from '../placeholders.ts';
import { isSecretName } from '../secret-names.ts';
import { type Detector, matchAt, mayHold, scan } from '../span.ts';

/** The end of a field's name, and whatever separates it from a value. */
const NAME_END = /(?:passw(?:or)?d|pass(?:phrase)?|pwd|secret|token|key|credentials?)(?=\\?["']? {0,3}[:=]| +[^\s-])/gi;
const SEPARATOR = /\\?["']? {0,3}(?::=|=>|[:=](?![:=~>]))[ \t]{0,8}| (?:is|was):? | +/y;
const VALUE = /(\\?["'`])((?:(?!\1).){1,4096})\1|[^\s"'`,;&<>\\，。；、）]{1,4096}/y;
const LONGEST_NAME = 64;

const isTypeOrKeyword = oneOf(`
  string str text number int bool boolean true false null none nil undefined required optional any unknown object
  bytes yes no on off include omit inherit hidden empty same-origin write read`);

type Style = 'environment' | 'flag' | 'assignment' | 'prose';

/** Values of password, secret and token fields, in settings files, code, flags and prose. */
export const namedFields: Detector = (text, spans) => {
  if (!mayHold(text, ['pass', 'pwd', 'secret', 'token', 'key', 'credential'])) return;
  scan(text, NAME_END, ({ 0: ending, index }) => {
    const nameEnd = index + ending.length;
    const separator = matchAt(text, SEPARATOR, nameEnd)?.[0];
    const name = nameBefore(text, nameEnd);
    if (text.endsWith('[REDACTED:', nameEnd - name.length)) return undefined;
    const style = separator === undefined ? undefined : styleOf(name, separator);
    if (separator === undefined || !style || !isSecretName(name)) return undefined;

    const [whole, quote = '', quoted] = matchAt(text, VALUE, nameEnd + separator.length) ?? [];
    if (whole === undefined) return undefined;
    const value = quoted ?? (style === 'environment' ? whole : whole.replace(/[.)\]}]{1,4}$/, ''));
    const kind = /pass|pwd/i.test(ending) ? 'password' : 'secret';
    const start = nameEnd + separator.length + quote.length;
    const isLiteral = quoted !== undefined || style === 'environment' || style === 'flag';
    if (!isSecretValue(value, kind, isLiteral) || (!isLiteral && looksLikeCode(whole))) return start + value.length;
    spans.push({ start, end: start + value.length, kind });
    return start + value.length;
  });
};

function nameBefore(text: string, end: number): string {
  let start = end;
  while (end - start < LONGEST_NAME && /[\w-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}

function styleOf(name: string, separator: string): Style | undefined {
  if (name.startsWith('--')) return 'flag';
  if (separator.trim() === '') return undefined;
  if (/is|was/.test(separator)) return 'prose';
  return separator === '=' && name === name.toUpperCase() ? 'environment' : 'assignment';
}

/** `isLiteral` is set where the syntax shows that the value is text and not the name of a variable. */
export function isSecretValue(value: string, kind: 'password' | 'secret', isLiteral: boolean): boolean {
  if (isPlaceholder(value) || isTypeOrKeyword(value.toLowerCase()) || /^(?:[~.]{0,2}\/|\$\w|https?:)/.test(value))
    return false;
  const isWords = /^[A-Za-z_ .:/-]+$/.test(value);
  if (kind === 'secret')
    return value.length >= 8 && !value.includes(' ') && (isWords ? looksRandom(value) : /\d/.test(value));
  if (value.length < 4) return false;
  return (
    !isWords || looksRandom(value) || (isLiteral && !/ |pass|secret|^[A-Z_]+$/i.test(value.replace(/^[a-z]+$/, '$&-')))
  );
}

/** Letters alone are random when their case changes more often than in any identifier. */
function looksRandom(value: string): boolean {
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return value.length >= 12 && caseChanges >= value.length / 6;
}

function looksLikeCode(value: string): boolean {
  return /^[!@*&]?[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$#]|[([]|->|::)|^[([{/]/.test(value);
}
