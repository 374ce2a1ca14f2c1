import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isPlaceholder } from '../placeholders.ts';
import { lineBefore, type Span } from '../span.ts';

const USER_INFO = /([^\s/:@"'<>]{0,64}):([^\s/"'<>]{1,256})@[\w[]/y;
const AUTHORIZATION = /bearer |authorization[^\w\n]{1,6}(?:bearer|basic|token) /iy;
const HEADER_VALUE = /[\w.~+/-]{8,6000}={0,2}/y;
const GENERIC_PASSWORD = /^(?:pass(?:word|wd)?|pwd|pw|secret|token|bar|x-oauth-basic|\d{1,5})$/i;

/** Programs that take a password by a short flag. */
const PASSWORD_FLAGS: readonly { readonly program: RegExp; readonly flag: RegExp }[] = [
  { program: /\bcurl\b/, flag: / (?:-u ?|--user[= ])["']?[^\s:"']{0,64}:([^\s"']{3,256})/y },
  { program: /\bmysql\w{0,8}\b/, flag: / -p["']?([^\s"']{3,256})/y },
  { program: /\bsshpass$/, flag: / -p ?["']?([^\s"']{3,256})/y },
  { program: /\bredis-cli\b/, flag: / -a ["']?([^\s"']{3,256})/y },
  { program: /\b(?:docker|podman|helm registry|az) login\b/, flag: / -p ["']?([^\s"']{3,256})/y },
];
const PROGRAM_KEYWORDS = ['curl', 'mysql', 'sshpass', 'redis-cli', ' login'];

function addPassword(spans: Span[], value: string, end: number): void {
  if (!isPlaceholder(value) && !GENERIC_PASSWORD.test(value))
    spans.push({ start: end - value.length, end, kind: 'password' });
}

/** `scheme://user:password@host` */
export const urlPasswords: KeywordReader = {
  keywords: () => ['://'],
  read(text, index, spans) {
    const [whole, , password] = (text.startsWith('://', index) && matchAt(text, USER_INFO, index + 3)) || [];
    if (whole && password) addPassword(spans, password, index + 3 + whole.length - 2);
    return undefined;
  },
};

export const authorizationHeaders: KeywordReader = {
  keywords: () => ['bearer ', 'authorization'],
  read(text, index, spans) {
    const lead = matchAt(text, AUTHORIZATION, index)?.[0];
    if (lead === undefined) return undefined;
    const start = index + lead.length;
    const value = matchAt(text, HEADER_VALUE, start)?.[0] ?? '';
    const looksRandom = /\d/.test(value) && /[A-Za-z]/.test(value);
    const namesHeader = lead.length > 'bearer '.length;
    const isCredential = namesHeader ? looksRandom || /[a-z][A-Z]/.test(value) : looksRandom && value.length >= 20;
    if (isCredential && !isPlaceholder(value)) spans.push({ start, end: start + value.length, kind: 'authorization' });
    return start;
  },
};

export const passwordFlags: KeywordReader = {
  keywords: () => [' -p', ' -u', ' -a ', ' --user'],
  read(text, index, spans) {
    if (!text.startsWith(' -', index)) return undefined;
    const line = lineBefore(text, index, 400);
    const command = line.slice(Math.max(line.lastIndexOf('|'), line.lastIndexOf(';')) + 1);
    if (!PROGRAM_KEYWORDS.some((keyword) => command.includes(keyword))) return undefined;
    for (const { program, flag } of PASSWORD_FLAGS) {
      const [whole, password] = matchAt(text, flag, index) ?? [];
      if (whole && password && program.test(command)) addPassword(spans, password, index + whole.length);
    }
    return undefined;
  },
};
