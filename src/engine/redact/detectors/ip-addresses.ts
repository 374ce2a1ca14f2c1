import { lazy } from '../../../model/lazy.ts';
import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { lineBefore, startsWord } from '../text-search.ts';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
/** The first two octets of RFC 1918's three ranges. */
const PRIVATE_NETWORK = String.raw`(?:10\.${OCTET}|172\.(?:1[6-9]|2\d|3[01])|192\.168)`;
const IPV4_PREFIXES = ['10.', '172.', '192.168.'];
const privateIpv4 = lazy(() => new RegExp(String.raw`${PRIVATE_NETWORK}\.${OCTET}\.${OCTET}(?!\w|\.\d)`, 'y'));

/** A unique local address. */
const PRIVATE_IPV6 = /fd[0-9a-f]{2}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}(?![\w:])/y;
const IPV6_PREFIXES = [...'0123456789abcdef'].map((digit) => `fd${digit}`);
const IPV6_GROUPS = 8;

/** Four numbers after one of these are a version, a section or the end of a longer number. */
const BEFORE_OTHER_NUMBER = /(?:version|section|release|§|ver\.?|==|\bv8@|\d\.)["':= ]{0,4}$/i;
const LOOK_BEHIND = 12;

export const privateAddresses: KeywordReader = {
  keywords: () => [...IPV4_PREFIXES, ...IPV6_PREFIXES],
  read(text, start, spans) {
    const address = ipv4At(text, start) ?? ipv6At(text, start);
    if (address === undefined || !startsWord(text, start)) return undefined;
    if (BEFORE_OTHER_NUMBER.test(lineBefore(text, start, LOOK_BEHIND))) return undefined;
    spans.push({ start, end: start + address.length, kind: 'private-ip' });
    return undefined;
  },
};

function ipv4At(text: string, start: number): string | undefined {
  const address = matchAt(text, privateIpv4(), start)?.[0];
  if (address === undefined) return undefined;
  const hasPrefixLength = text[start + address.length] === '/';
  const isNetwork = address.endsWith('.0.0') || (address.endsWith('.0') && hasPrefixLength);
  return isNetwork ? undefined : address;
}

/** Fingerprints and hardware addresses are also hexadecimal with colons. */
function ipv6At(text: string, start: number): string | undefined {
  const address = matchAt(text, PRIVATE_IPV6, start)?.[0];
  if (address === undefined || text[start - 1] === ':') return undefined;
  const isComplete = address.includes('::') || address.split(':').length >= IPV6_GROUPS;
  return isComplete ? address : undefined;
}
