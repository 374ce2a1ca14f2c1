import { oneOf } from '../word-lists.ts';
import { isCursorName, wordsOf } from './secret-names.ts';

/** What a field's name says about its value. */
export interface Meaning {
  readonly kind: 'password' | 'secret';
  /** False for a name such as `token` or `passwordHint`, whose value has to look like a key as well. */
  readonly isClear: boolean;
  /** Set for a name such as `DB_PASSWORD_EU`, which is clear as a variable, but not as a constant in code. */
  readonly isClearInData?: boolean;
  /** Set for a name such as `LICENSE` or `SESSION_ID`, whose value is mostly a name or a UUID. */
  readonly isMostlyPublic?: boolean;
}

export const PASSWORD: Meaning = { kind: 'password', isClear: true };
export const SECRET: Meaning = { kind: 'secret', isClear: true };
export const POSSIBLE_SECRET: Meaning = { kind: 'secret', isClear: false };
const POSSIBLE_PASSWORD: Meaning = { kind: 'password', isClear: false };
const MOSTLY_PUBLIC: Meaning = { kind: 'secret', isClear: false, isMostlyPublic: true };

/** Every name that has a meaning holds one of these. */
export const FIELD_KEYWORDS = `
  pass pwd _pw .pw -pw bindpw rootpw psk secret token key cred auth salt pepper _pat mnemonic pw: pw= sessid sessionid
  session_id _signature nse= nce= erlang _cookie mmunity`
  .trim()
  .split(/\s+/);

const PASSWORD_WORD = /(?:passw(?:or)?d|passphrase|passcode|pwd|^(?:bind|root)?pw|^psk)$/;
const PASS_WORD = /^(?:ssh|db|pg|sql|require|store|key|root|admin|user|smtp|mail|ftp|bind|proxy|tls)pass$|^masterauth$/;
const SECRET_WORD =
  /secret$|^(?:api|access|secret|private|priv|master|auth|app|license)key$|^(?:api|auth|access)token$/;
const MOSTLY_PUBLIC_VARIABLE = /(?:^|_)(?:SESSION_ID|LICEN[SC]E)$|_SIGNATURE$/;
const isWeakWord = oneOf(
  'secrets passwords tokens credential credentials creds auth salt pepper pat sessionid phpsessid',
);

const isTokenQualifier = oneOf('access auth api refresh bearer bot admin secret service personal deploy root');
const isKeyQualifier = oneOf(`
  api access secret private signing encryption decryption encrypt master auth license preshared shared hmac jwt aes crypto`);
const isPossibleKeyQualifier = oneOf(`
  service role app application deploy account client subscription session unseal recovery admin server write consumer
  validation webhook sign cipher storage primary secondary tls ssh functions function integration routing ingest`);
/** Erlang's nodes let in whoever knows their cookie. */
const isCookieQualifier = oneOf('erlang release');
const isCommunityQualifier = oneOf('snmp ro rw trap');
const isPlainQualifier = oneOf(`
  public pub publishable cache sort foreign partition issue project jira idempotency object config translation gpg
  host row range hash`);
/** Before a secret's word, these make the name that of a flag, a count or a message. */
const isDescriptiveStart = oneOf(`
  is has no use show hide max min num invalid missing wrong incorrect forgot err error msg label lbl enable allow ask
  prompt skip existing`);
/** After it, these make the name that of something about the secret. */
export const isDescriptiveEnding = oneOf(`
  file files filename path dir name names id ids url uri endpoint count limit length len size type types kind ttl set
  present status arn header prefix suffix usage ref policy field label prompt message msg error regex pattern format
  algorithm alg method mode provider expiry expires expiration lifetime timeout at age version enabled required
  command cmd env var variable param location store host port user username email domain scheme source manager
  strength min max rounds encoder encryption authentication title placeholder hint description fingerprint sock
  class index uid guid oid alias region audience issuer scope scopes realm backend driver stdin address mint sha
  result check checksum changed used days time date helper plugin strategy namespace hasher hashers hashing`);
/** These tell one secret from another, or say how it is written. */
const isVariantEnding = oneOf(`
  prod production dev development staging stage test live local qa uat old new current previous primary secondary
  base b value data string plain plaintext raw hex encoded v confirmation`);

const MAX_CACHED_NAMES = 5000;
const meanings = new Map<string, Meaning | undefined>();

/** Reads a name by its words, so `DB_PASSWORD_PROD` names a password, and `PASSWORD_FILE` or `bypass` does not. */
export function meaningOf(name: string): Meaning | undefined {
  if (meanings.has(name)) return meanings.get(name);
  if (meanings.size >= MAX_CACHED_NAMES) meanings.clear();
  const meaning = isCursorName(name) ? undefined : readName(name);
  meanings.set(name, meaning);
  return meaning;
}

/** True for a name in capitals, as those of environment variables are. */
export function isInCapitals(name: string): boolean {
  return /^[A-Z_][A-Z\d_]*$/.test(name);
}

function readName(name: string): Meaning | undefined {
  const words = wordsOf(name.replace(/\d+/g, ' ')).filter(Boolean);
  const isVariable = isInCapitals(name);
  if (MOSTLY_PUBLIC_VARIABLE.test(name) && isVariable) return MOSTLY_PUBLIC;
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] ?? '';
    const before = words.slice(0, at);
    const meaning = meaningOfWord(word, before, isVariable);
    if (!meaning && isDescriptiveEnding(word)) return undefined;
    if (!meaning) continue;
    if (before.some(isDescriptiveStart)) return { ...meaning, isClear: false };
    if (words.slice(at + 1).every(isVariantEnding)) return meaning;
    return { ...meaning, isClear: false, isClearInData: isVariable && meaning.isClear };
  }
  return undefined;
}

function meaningOfWord(word: string, before: readonly string[], isVariable: boolean): Meaning | undefined {
  const qualifier = before.at(-1) ?? '';
  if (word === 'mnemonic') return isVariable ? PASSWORD : undefined;
  if (word === 'cookie') return isCookieQualifier(qualifier) ? SECRET : undefined;
  if (word === 'community') return before.some(isCommunityQualifier) ? PASSWORD : MOSTLY_PUBLIC;
  if (word === 'psk' && !isVariable && before.length > 1) return POSSIBLE_SECRET;
  if (word === 'pw' && qualifier.length < 2 && !isVariable) return POSSIBLE_SECRET;
  if (PASSWORD_WORD.test(word) || PASS_WORD.test(word)) return PASSWORD;
  if (word === 'pass') return isVariable || PASS_WORD.test(`${qualifier}pass`) ? PASSWORD : POSSIBLE_PASSWORD;
  if (SECRET_WORD.test(word)) return SECRET;
  if (isWeakWord(word)) return POSSIBLE_SECRET;
  if (word.endsWith('token')) return isTokenQualifier(qualifier) ? SECRET : POSSIBLE_SECRET;
  if ((word !== 'key' && word !== 'keys') || isPlainQualifier(qualifier) || before.includes('public')) return undefined;
  if (isKeyQualifier(qualifier)) return word === 'key' ? SECRET : POSSIBLE_SECRET;
  const isQualified = before.some((each) => isKeyQualifier(each) || isPossibleKeyQualifier(each));
  return isQualified || (isVariable && before.length > 0) ? POSSIBLE_SECRET : undefined;
}
