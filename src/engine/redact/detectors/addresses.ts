import { matchAt } from '../../cursor.ts';
import { lazy } from '../../lazy.ts';
import { oneOf } from '../../word-lists.ts';
import { type Detector, eachOccurrence, lineBefore, startsWord } from '../span.ts';

const DOMAIN = /(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,8}([A-Za-z]{2,12})(?![\w-]|\.\w)/y;
const LOCAL_PART = /[A-Za-z0-9][\w.+%-]*$/;
/** What comes before `user@host` in a URL or an SSH command. */
const LOGIN_LEAD = /:\/\/[^\s/?]*$|\b(?:ssh|scp|sftp|rsync) (?:-\S+ )*$/;
const EXAMPLE_DOMAIN =
  /(?:^|\.)(?:example|(?:your|my)-?(?:domain|company|site|org|app)|domain|email|host|foo|bar|test|acme)\.\w+(?:\.\w\w)?$|noreply|openssh\.com$/;

const isGenericEnding = oneOf(`
  com org net edu gov mil int info biz name pro dev app xyz tech cloud online site top club email team work live
  systems software digital network solutions agency studio design store shop group company ltd vip space codes ninja`);
/** Country codes that far more often end a file's name, as in `icon@2x.md`. */
const isFileEnding = oneOf('js ts py md rb go sh cs gz db ps so id to on of');
const isNobody = oneOf('git hg noreply no-reply user username you your.name yourname name email someone foo');

export const emailAddresses: Detector = (text, spans) => {
  eachOccurrence(text, '@', (at) => {
    // Most are decorators and scoped packages, which have nothing before them.
    if (text.charCodeAt(at - 1) < 43) return;
    const [domain, written = ''] = matchAt(text, DOMAIN, at + 1) ?? [];
    const ending = written.toLowerCase();
    if (!domain || !(isGenericEnding(ending) || (ending.length === 2 && !isFileEnding(ending)))) return;

    const before = lineBefore(text, at, 80);
    const found = LOCAL_PART.exec(before)?.[0] ?? '';
    const lead = before.slice(0, before.length - found.length);
    // After a backslash, the first letter is the escape's own: `\nname@…`.
    const name = lead.endsWith('\\') ? found.slice(1) : found;
    const end = at + 1 + domain.length;
    const isLogin = LOGIN_LEAD.test(lead) || (name === 'root' && text[end] === ':');
    if (name === '' || isLogin || isNobody(name.toLowerCase()) || EXAMPLE_DOMAIN.test(domain.toLowerCase())) return;
    spans.push({ start: at - name.length, end, kind: 'email' });
  });
};

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const privateIpv4 = lazy(
  () =>
    new RegExp(`(?:10\\.${OCTET}|172\\.(?:1[6-9]|2\\d|3[01])|192\\.168)\\.${OCTET}\\.${OCTET}(?![\\w]|\\.\\d)`, 'y'),
);
const PRIVATE_IPV6 = /fd[0-9a-f]{2}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:])/y;
/** Four numbers after one of these are a version, a section or the end of a longer number. */
const NOT_AN_ADDRESS = /(?:version|section|release|§|ver\.?|==|\bv8@|\d\.)["':= ]{0,4}$/i;

export const privateAddresses: Detector = (text, spans) => {
  const look = (pattern: () => RegExp) => (start: number) => {
    const address = matchAt(text, pattern(), start)?.[0];
    if (!address || !startsWord(text, start) || NOT_AN_ADDRESS.test(lineBefore(text, start, 12))) return;
    const end = start + address.length;
    const isNetwork = address.endsWith('.0.0') || (address.endsWith('.0') && text[end] === '/');
    const isOtherHex =
      address.startsWith('fd') &&
      (text[start - 1] === ':' || (!address.includes('::') && address.split(':').length < 8));
    if (!isNetwork && !isOtherHex) spans.push({ start, end, kind: 'private-ip' });
  };
  for (const prefix of ['10.', '172.', '192.168.']) eachOccurrence(text, prefix, look(privateIpv4));
  if (text.includes(':'))
    eachOccurrence(
      text,
      'fd',
      look(() => PRIVATE_IPV6),
    );
};
