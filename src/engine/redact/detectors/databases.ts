import { matchAt } from '../../cursor.ts';
import { PASSWORD } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { lineStartedAt } from '../lines.ts';
import { lineBefore } from '../text-search.ts';
import { addPasswordAt } from './logins.ts';
import { addSecret, quotedAt } from './values.ts';

/** How the hashes start that crypt(3), htpasswd, LDAP, Django, Werkzeug and PostgreSQL store. */
const HASH_STARTS =
  '$1$ $2a$ $2b$ $2y$ $5$ $6$ $7$ $y$ $P$ $apr1$ $argon2 $pbkdf2 $scrypt$ {SHA} {SSHA} pbkdf2_sha pbkdf2:sha scrypt: SCRAM-SHA-256$';
const HASH_SHAPES = [
  /\$(?:[1567yP]|2[aby]|apr1|argon2(?:id|i|d)|pbkdf2[\w-]{0,8}|scrypt)\$(?:[\w./+=,]{1,64}\$){0,4}[A-Za-z\d./+]{22,128}/,
  /\{S?SHA\}[A-Za-z\d+/]{27,128}={0,2}/,
  /(?:pbkdf2[_:]sha|scrypt:\d|SCRAM-SHA-256)[\d:]{0,16}\$[\w+/=:]{1,64}\$[\w+/=:$]{32,256}/,
];
const HASH = new RegExp(`(${HASH_SHAPES.map(({ source }) => source).join('|')})`, 'y');

/** A password's hash can be cracked, so it is a credential wherever it stands. */
export const passwordHashes: KeywordReader = {
  keywords: () => HASH_STARTS.split(' '),
  read(text, index, spans) {
    addPasswordAt(text, HASH, index, spans);
    return undefined;
  },
};

/** A line of `.pgpass` from the port on: the database, the user and, as the group, the password. */
const PGPASS_REST = /:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):(\S{1,256})(?=\r?\n|$)/y;
const HOST = /[\w.*-]{1,253}$/;

export const pgpassLines: KeywordReader = {
  // PostgreSQL's own ports, and those of the usual poolers and hosts.
  keywords: () => [':543', ':643', ':654', ':154', ':250', ':262', ':*:'],
  read(text, index, spans) {
    const host = matchAt(text, PGPASS_REST, index) && HOST.exec(lineBefore(text, index, 253))?.[0];
    if (host && lineStartedAt(text, index - host.length)) addPasswordAt(text, PGPASS_REST, index, spans);
    return undefined;
  },
};

const IDENTIFIED_BY = /identified (?:with \w{1,40} )?(?:by|as) (?:password )?/iy;
/** Oracle takes a password without quotes. */
const UNQUOTED_PASSWORD = /[\w#$]{1,128}/y;

export const sqlPasswords: KeywordReader = {
  keywords: () => ['ified '],
  read(text, index, spans) {
    const clause = matchAt(text, IDENTIFIED_BY, Math.max(index - 'ident'.length, 0));
    if (!clause) return undefined;
    const start = clause.index + clause[0].length;
    // In small letters it may be prose.
    if (!clause[0].startsWith('IDENTIFIED') && !/\b(?:create|alter|grant)\b/i.test(lineBefore(text, index, 200)))
      return undefined;
    const quoted = quotedAt(text, start);
    const unquoted = { start, text: matchAt(text, UNQUOTED_PASSWORD, start)?.[0] ?? '' };
    return addSecret(quoted ?? unquoted, PASSWORD, quoted ? 'data' : 'bare', spans);
  },
};
