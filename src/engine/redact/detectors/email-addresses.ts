import { matchAt } from '../../cursor.ts';
import { oneOf } from '../../word-lists.ts';
import type { Detector } from '../span.ts';
import { eachOccurrence, lineBefore, matchesAny } from '../text-search.ts';

/** Its group is the top-level domain. */
const DOMAIN = /(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,8}([A-Za-z]{2,12})(?![\w-]|\.\w)/y;
const LOCAL_PART = /[A-Za-z0-9][\w.+%-]*$/;
const LOOK_BEHIND = 80;
/** White space, quotes and opening brackets all come before this character in ASCII. */
const LOWEST_IN_NAME = '+'.charCodeAt(0);

/** What comes before `user@host` where it is a login. */
const BEFORE_LOGIN = [
  /:\/\/[^\s/?]*$/, // in a URL
  /\b(?:ssh|scp|sftp|rsync) (?:-\S+ )*$/,
];

const NOBODYS_DOMAINS = [
  /(?:^|\.)(?:example|domain|email|host|foo|bar|test|acme)\.\w+(?:\.\w\w)?$/,
  /(?:^|\.)(?:your|my)-?(?:domain|company|site|org|app)\.\w+(?:\.\w\w)?$/,
  /noreply/,
  /openssh\.com$/, // as in the names of its ciphers
];

const isGenericEnding = oneOf(`
  com org net edu gov mil int info biz name pro dev app xyz tech cloud online site top club email team work live
  systems software digital network solutions agency studio design store shop group company ltd vip space codes ninja`);
/** Country codes that far more often end a file's name, as in `icon@2x.md`. */
const isFileEnding = oneOf('js ts py md rb go sh cs gz db ps so id to on of');
const isNobody = oneOf('git hg noreply no-reply user username you your.name yourname name email someone foo');

export const emailAddresses: Detector = (text, spans) => {
  eachOccurrence(text, '@', (at) => {
    // Most are decorators and scoped packages, which have nothing before them.
    if (text.charCodeAt(at - 1) < LOWEST_IN_NAME) return;
    const [domain, ending = ''] = matchAt(text, DOMAIN, at + 1) ?? [];
    if (!domain || !isTopLevelDomain(ending.toLowerCase())) return;

    const before = lineBefore(text, at, LOOK_BEHIND);
    const localPart = LOCAL_PART.exec(before)?.[0] ?? '';
    const beforeName = before.slice(0, before.length - localPart.length);
    // After a backslash, the first letter is the escape's own: `\nname@…`.
    const name = beforeName.endsWith('\\') ? localPart.slice(1) : localPart;
    const end = at + 1 + domain.length;
    const isRootPrompt = name === 'root' && text[end] === ':';
    if (name === '' || isRootPrompt || matchesAny(BEFORE_LOGIN, beforeName)) return;
    if (isNobody(name.toLowerCase()) || matchesAny(NOBODYS_DOMAINS, domain.toLowerCase())) return;
    spans.push({ start: at - name.length, end, kind: 'email' });
  });
};

function isTopLevelDomain(ending: string): boolean {
  const isCountryCode = ending.length === 2 && !isFileEnding(ending);
  return isCountryCode || isGenericEnding(ending);
}
