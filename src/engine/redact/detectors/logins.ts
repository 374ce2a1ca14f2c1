import { matchAt } from '../../cursor.ts';
import { PASSWORD } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { ListReader } from '../lists.ts';
import { isPlaceholder } from '../placeholders.ts';
import type { Span } from '../span.ts';
import { lineBefore } from '../text-search.ts';
import { hasLetterAndDigit, isKey } from './field-values.ts';
import { addSecret, addShortened, quotedAt } from './values.ts';

/** What documentation writes for a password, or a port. */
const GENERIC_PASSWORD = /^(?:pass(?:word|wd)?|pwd|pw|secret|token|bar|x-oauth-basic|\d{1,5})$/i;

/** Adds the password that a sticky pattern finds at `index`, as the group with which its match ends. */
export function addPasswordAt(text: string, pattern: RegExp, index: number, spans: Span[]): void {
  const [match, ...groups] = matchAt(text, pattern, index) ?? [];
  const password = groups.find(Boolean);
  if (!match || !password || isPlaceholder(password) || GENERIC_PASSWORD.test(password)) return;
  const end = index + match.length;
  spans.push({ start: end - password.length, end, kind: 'password' });
}

/** `Bearer ` alone, or as the group the header's name with its scheme. */
const BEFORE_CREDENTIAL =
  /bearer |(authorization[^\w\n]{1,6}(?:(?:bearer|basic|token|api-?key|key|bot|ssws|splunk|negotiate|ntlm|oauth) )?)/iy;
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
    const isCredential = /[a-z] $/i.test(header?.slice('authorization'.length) ?? '')
      ? hasLetterAndDigit(value) || MIXED_CASE.test(value)
      : isKey(value) && value.length >= MIN_LONE_BEARER_LENGTH;
    if (isCredential && !isPlaceholder(value)) spans.push({ start, end: start + value.length, kind: 'authorization' });
    return start;
  },
};

interface PasswordFlag {
  /** Tested on the command as far as the flag. */
  readonly program: RegExp;
  /** Sticky. It ends where the password starts. */
  readonly flag: RegExp;
}

/** Programs that take a password by a flag whose name does not say so, as `ps` or a log shows them. */
const PASSWORD_FLAGS: readonly PasswordFlag[] = [
  { program: /\bcurl\b/, flag: / (?:-u ?|--(?:proxy-)?user[= ])["']?[^\s:"']{0,64}:/iy },
  { program: /\b(?:mysql|mariadb|7z)[\w-]{0,8}\b/, flag: / -p/y },
  { program: /\bsshpass$/, flag: / -p ?/y },
  { program: /\b(?:redis|valkey)-cli\b/, flag: / -a /y },
  {
    program: /\b(?:docker|podman|registry|az|oc|cf) login\b|\bmongo(?:sh|dump|restore|export|import)?(?: |$)/,
    flag: / -p /y,
  },
  { program: /\b(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip)\b/, flag: / -P ?/y },
  { program: /\bldap[a-z]{3,8}\b/, flag: / -w /y },
  { program: /\b(?:smbclient|rpcclient)\b/, flag: / -U ?[^\s%]{1,64}%/y },
  { program: /\blftp\b/, flag: / -u [^\s,]{1,64},/y },
  { program: /\bhtpasswd$/, flag: / -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200} \S{1,64} /y },
  { program: /\bsnmp[a-z]{3,8}\b/, flag: / -c (?!public\b|private\b)/y },
  { program: /\bopenssl\b/, flag: / -pass(?:in|out|word)? pass:/y },
];
const ARGUMENT = /'([^'\n]{3,256})(?=')|"([^"\n]{3,256})(?=")|([^\s"'`\\-][^\s"'`\\]{2,255})/y;
const LONGEST_COMMAND = 400;

export const passwordFlags: KeywordReader = {
  keywords: () => [' -p', ' -u', ' -a ', ' -w ', ' -b', ' -cb', ' -c ', ' --user', ' --proxy-user'],
  read(text, index, spans) {
    if (!text.startsWith(' -', index)) return undefined;
    const line = lineBefore(text, index, LONGEST_COMMAND);
    const commandStart = Math.max(line.lastIndexOf('|'), line.lastIndexOf(';'), line.lastIndexOf('&&')) + 1;
    const command = line.slice(commandStart);
    for (const { program, flag } of PASSWORD_FLAGS) {
      const written = matchAt(text, flag, index)?.[0];
      if (written && program.test(command)) addPasswordAt(text, ARGUMENT, index + written.length, spans);
    }
    return undefined;
  },
};

/** Calls that take a password by position: a user and a password, or PowerShell's `ConvertTo-SecureString`. */
const LOGIN_CALL =
  /(?:login|auth|credentials?) ?=? ?\( ?["'][^"'\n]{1,80}["'], ?(?=["'])|rtTo-SecureString (?:-\w+ ){0,3}(?=["'])/iy;

export const loginCalls: KeywordReader = {
  keywords: () => ['login', 'auth', 'credential', 'rtTo-Secure'],
  read(text, index, spans) {
    const call = matchAt(text, LOGIN_CALL, index)?.[0];
    return call ? addSecret(quotedAt(text, index + call.length), PASSWORD, 'quoted', spans) : undefined;
  },
};

/** From their keywords on, the calls whose third argument is a password, in code or in a stack trace. */
const THIRD_IS_PASSWORD = [
  /(?:PDO|sqli(?<=mysqli))(?:->__construct|::connect|_connect|->real_connect)?(?=\()/y, // PHP
  /e_(?<=create_)(?:super)?user(?=\([^,()]{1,80},[^,()]{0,120}(?:@|mail|["']{2}|None))/y, // Django, after an address
];
const LONGEST_ARGUMENTS = 600;

export const passwordArguments: KeywordReader = {
  keywords: () => ['PDO(', 'PDO-', 'PDO:', 'sqli', 'e_user', 'e_superuser'],
  read(text, index, spans) {
    for (const pattern of THIRD_IS_PASSWORD) {
      const callee = matchAt(text, pattern, index)?.[0];
      const start = callee && new ListReader(text, index + callee.length, LONGEST_ARGUMENTS).items()[2];
      if (start) addShortened(quotedAt(text, start), PASSWORD, spans);
    }
    return undefined;
  },
};
