import { matchAt } from '../../cursor.ts';
import { PASSWORD } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { lineStartedAt } from '../lines.ts';
import { lineBefore } from '../text-search.ts';
import { isKey, isLongHex } from './field-values.ts';
import { addSecret, type Value } from './values.ts';

/** The last group of a match, with which the match ends. */
function lastGroupOf(match: RegExpExecArray): Value {
  const value = match.at(-1) ?? '';
  return { start: match.index + match[0].length - value.length, text: value };
}

const QUOTED_PASSWORD = /" "([^\s"]{8,256})(?="(?: "")?(?:\r?\n|$))/y;
const QUOTED_USER = /"[\w.@-]{1,63}$/;

/** PgBouncer's `userlist.txt`. Other files have two strings to a line too, so the second has to look like a key. */
export const userLists: KeywordReader = {
  keywords: () => ['" "'],
  read(text, index, spans) {
    const match = matchAt(text, QUOTED_PASSWORD, index);
    const user = match && QUOTED_USER.exec(lineBefore(text, index, 64))?.[0];
    if (!match || !user || !lineStartedAt(text, index - user.length)) return undefined;
    const password = lastGroupOf(match);
    return isKey(password.text) && !isLongHex(password.text) ? addSecret(password, PASSWORD, 'data', spans) : undefined;
  },
};

/** A mail server, known by its name or its port. */
const RELAY = /smtp[\w.-]{0,80}\.[a-z]{2,12}\]?(?::\d{2,5})?|(?<=[a-z\]]):(?:25|465|587|2525)/;
const RELAY_LOGIN = new RegExp(
  String.raw`(?:${RELAY.source})[ \t]{1,40}([\w.@+-]{1,80}):([^\s/]\S{3,255})(?=\r?\n|$)`,
  'y',
);

/** Postfix's `sasl_passwd`: a relay, then `user:password`. */
export const relayLogins: KeywordReader = {
  keywords: () => ['smtp', ':25', ':465', ':587'],
  read(text, index, spans) {
    const match = matchAt(text, RELAY_LOGIN, index);
    if (!match) return undefined;
    // A log may have `status:deferred` in the same place.
    return addSecret(lastGroupOf(match), PASSWORD, match[1]?.includes('@') ? 'data' : 'bare', spans);
  },
};

const ACL_USER = /\bsetuser \S+ |\buser \S+ (?:on|off) (?=.*[~&+][*@\w])/i;
/** A password to add or to remove, or its hash. */
const ACL_PASSWORD = / ["'\\]?(?:[<>]|[#!](?=[\da-f]{64}))([^\s"'`\\]{1,256})/g;
const ACL_REACH = 300;

/** A user's rules in Redis: in its settings, in `ACL SETUSER` or from `ACL LIST`. */
export const redisUsers: KeywordReader = {
  // The word "user" itself is too common.
  keywords: () => ['tuser ', 'on >', 'ff >', ' +@', ' ~*'],
  read(text, index, spans) {
    const before = lineBefore(text, index, ACL_REACH);
    const line = before + (text.slice(index, index + ACL_REACH).split('\n', 1)[0] ?? '');
    // The next keywords of this line would show the same rules again.
    const next = index + Math.min(line.length - before.length, ACL_REACH / 2);
    const user = ACL_USER.exec(line);
    if (!user) return next;
    for (const match of line.matchAll(ACL_PASSWORD)) {
      const { start, text: password } = lastGroupOf(match);
      if (start < user.index) continue;
      addSecret({ start: index - before.length + start, text: password }, PASSWORD, 'quoted', spans);
    }
    return next;
  },
};

const BEFORE_COMMUNITY = [
  /mmunity6?(?<=\b(?:r[ow]|trap)community6?)/, // Net-SNMP
  /mmunity(?<=\bsnmp(?:-server)? community)/, // routers and switches
  /m2sec6?(?<=\bcom2sec6?)(?:[ \t]{1,40}\S{1,64}){2}/, // after a name and a source
];
const COMMUNITY = new RegExp(
  String.raw`(?:${BEFORE_COMMUNITY.map(({ source }) => source).join('|')})[ \t]{1,40}"?([^\s";]{1,256})`,
  'y',
);
/** The defaults, and what follows in prose. */
const NO_COMMUNITY = /^(?:public|private|community|strings?|names?|directives?)\W?$/i;

/** An SNMP community is a password. */
export const snmpCommunities: KeywordReader = {
  keywords: () => ['mmunity', 'm2sec'],
  read(text, index, spans) {
    const match = matchAt(text, COMMUNITY, index);
    const community = match && lastGroupOf(match);
    return community && !NO_COMMUNITY.test(community.text)
      ? addSecret(community, PASSWORD, 'quoted', spans)
      : undefined;
  },
};
