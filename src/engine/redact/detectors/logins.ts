import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isPlaceholder } from '../placeholders.ts';
import type { Span } from '../span.ts';
import { lineBefore } from '../text-search.ts';
import { hasLetterAndDigit } from './field-values.ts';

/** What documentation writes for a password, or a port. */
const GENERIC_PASSWORD = /^(?:pass(?:word|wd)?|pwd|pw|secret|token|bar|x-oauth-basic|\d{1,5})$/i;

/** Adds the password that a sticky pattern finds at `index`, as the group with which its match ends. */
function addPasswordAt(text: string, pattern: RegExp, index: number, spans: Span[]): void {
  const [match, password] = matchAt(text, pattern, index) ?? [];
  if (!match || !password || isPlaceholder(password) || GENERIC_PASSWORD.test(password)) return;
  const end = index + match.length;
  spans.push({ start: end - password.length, end, kind: 'password' });
}

/** `://user:password`, before `@host`. */
const URL_PASSWORD = /:\/\/[^\s/:@"'<>]{0,64}:([^\s/"'<>]{1,256})(?=@[\w[])/y;

export const urlPasswords: KeywordReader = {
  keywords: () => ['://'],
  read(text, index, spans) {
    addPasswordAt(text, URL_PASSWORD, index, spans);
    return undefined;
  },
};

/** `Bearer ` alone, or as the group the header's name with its scheme. */
const BEFORE_CREDENTIAL = /bearer |(authorization[^\w\n]{1,6}(?:bearer|basic|token) )/iy;
const CREDENTIAL = /[\w.~+/-]{8,6000}={0,2}/y;
/** "Bearer" is also a word of prose, so without the header's name it takes more to be a credential. */
const MIN_LONE_BEARER_LENGTH = 20;
const MIXED_CASE = /[a-z][A-Z]/;

export const authorizationHeaders: KeywordReader = {
  keywords: () => ['bearer ', 'authorization'],
  read(text, index, spans) {
    const [before, header] = matchAt(text, BEFORE_CREDENTIAL, index) ?? [];
    if (before === undefined) return undefined;
    const start = index + before.length;
    const value = matchAt(text, CREDENTIAL, start)?.[0] ?? '';
    const isCredential = header
      ? hasLetterAndDigit(value) || MIXED_CASE.test(value)
      : hasLetterAndDigit(value) && value.length >= MIN_LONE_BEARER_LENGTH;
    if (isCredential && !isPlaceholder(value)) spans.push({ start, end: start + value.length, kind: 'authorization' });
    return start;
  },
};

interface PasswordFlag {
  /** Text that every such command holds. Looking for it first spares most lines the patterns. */
  readonly hint: string;
  /** Tested on the command as far as the flag. */
  readonly program: RegExp;
  /** Its group is the password. */
  readonly flag: RegExp;
}

/** Programs that take a password by a short flag. */
const PASSWORD_FLAGS: readonly PasswordFlag[] = [
  { hint: 'curl', program: /\bcurl\b/, flag: / (?:-u ?|--user[= ])["']?[^\s:"']{0,64}:([^\s"']{3,256})/y },
  { hint: 'mysql', program: /\bmysql\w{0,8}\b/, flag: / -p["']?([^\s"']{3,256})/y },
  { hint: 'sshpass', program: /\bsshpass$/, flag: / -p ?["']?([^\s"']{3,256})/y },
  { hint: 'redis-cli', program: /\bredis-cli\b/, flag: / -a ["']?([^\s"']{3,256})/y },
  { hint: ' login', program: /\b(?:docker|podman|helm registry|az) login\b/, flag: / -p ["']?([^\s"']{3,256})/y },
];
const LONGEST_COMMAND = 400;

export const passwordFlags: KeywordReader = {
  keywords: () => [' -p', ' -u', ' -a ', ' --user'],
  read(text, index, spans) {
    if (!text.startsWith(' -', index)) return undefined;
    const line = lineBefore(text, index, LONGEST_COMMAND);
    const commandStart = Math.max(line.lastIndexOf('|'), line.lastIndexOf(';')) + 1;
    const command = line.slice(commandStart);
    for (const { hint, program, flag } of PASSWORD_FLAGS) {
      if (command.includes(hint) && program.test(command)) addPasswordAt(text, flag, index, spans);
    }
    return undefined;
  },
};
