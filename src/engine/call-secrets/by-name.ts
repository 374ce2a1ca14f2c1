import { oneOf } from '../word-lists.ts';
import { hintsAtSecret, looksRandom, mayBeSecret, namesSecret } from './names.ts';
import type { CallSecret } from './secret.ts';
import { linesOf, partAfter, partMatching, partOf } from './secret.ts';

// What any program's arguments give away by the names in them.

const OPTION = /^(?:--?|\/)[A-Za-z][\w.-]*$/;
const OPTION_WITH_COLON = /^([-/][A-Za-z][\w-]*):/;
/** A setting, which may be the value of an option: `--set=db.password=`, `-Dpassword=`, `//host/:_auth=`. */
const SETTING = /^(?:--?[\w-]+=(?=[\w.-]+=[^=])|-[De](?=\w{2})|[-/]\w+:)?([\w.:/@[\]-]{1,120})=/;
/** A later setting in a list of them: a query, a connection string or mount options. */
const LISTED_SETTING = /[?&;,] ?([\w.-]{1,60})=([^&;,\s]+)/g;
/** The same where spaces part them: `host=db password=x`. */
const SPACED_SETTING = / ([\w.-]{1,60})=(\S+)/g;
const SPACED_LIST = /^\w+=\S+ \w+=/;
const LIST_GOES_ON = /[&;,] ?[\w .-]{1,60}=[^=]/;
const HEADER = /^(?:[\w.-]{1,60}=|-H)?([A-Za-z][\w-]{1,60}): ?(?:(?:Bearer|Basic|Token|Bot|ApiKey) )?(?=\S+$|\w+=)/i;
/** A password may hold any mark, so it runs to the last `@`. Digits and a slash are a port and a path. */
const URL_PASSWORD = /(?:^|:)\/\/[^\s/:@]{0,64}:(?!\d{1,5}[/?#])(\S{1,256})(?=@[\w[][^\s@]*(?:\s|$))/;
const URL_TOKEN = /https?:\/\/((?=[\w-]{0,255}\d)[\w-]{16,256})(?=(?::[\w-]{0,16})?@)/;
const STDIN_OPTION =
  /^--(?:[\w-]*(?:password|passwd|passphrase|token|secret|key)-(?:on-|from-)?(?:stdin|fd)|with-(?:token|api-key))\b/;
const SECRET_FILE_OPTION = /^--[\w-]*(?:password|passphrase|token|secret|key)-file[= ](?:-|\/dev\/stdin)$/;

const BARE_KEY = /^(?:--|[\w.]+\.)key$/;
/** As clouds' command lines write a pair: `Name=DB_PASSWORD,Value=x`. */
const NAME_AND_VALUE = /(?:key|name)=([\w.-]{1,80}),\w{0,12}value=([^,}]+)/gi;
const SECRET_FILE_NAME = /^--[\w-]*(?:pass|token|secret)[\w-]*$/;

const isSettingVerb = oneOf('set put write config configure config:set setx setenv set-env set-var');
const isSecretInQuery = oneOf('key sig signature');

/** `harmless` names options that only sound secret. */
export function secretsByName(words: readonly CallSecret[], harmless: readonly string[]): CallSecret[] {
  if (!words.some(({ value }) => value.includes('@') || value.includes('sig') || hintsAtSecret(value))) return [];
  const found: CallSecret[] = [];
  let isSetting = false;
  for (const word of words) {
    const { value, lead } = word;
    const followsName = OPTION.test(lead) ? !harmless.includes(lead) : isSetting && isSettingName(lead);
    if (followsName && !value.startsWith('-') && isNamedSecret(lead, value) && mayBeSecret(value)) found.push(word);
    else if (!harmless.some((option) => value.startsWith(`${option}=`))) found.push(...secretsInWord(word));
    isSetting ||= isSettingVerb(lead.toLowerCase()) || isSettingVerb(value.toLowerCase());
  }
  return found;
}

/** A `key` is as often a name or a file, so its value decides. */
function isNamedSecret(name: string, value: string): boolean {
  return (
    namesSecret(name) || (BARE_KEY.test(name) && /^\w{12,}$/.test(value) && /\d/.test(value) && looksRandom(value))
  );
}

/** A bare `secret` is a noun of the command, as in `set secret NAME`. */
function isSettingName(word: string): boolean {
  return word !== 'secret' && !/[=\s]/.test(word);
}

/** The secrets in one word that names them: a setting, a header or a URL. */
export function secretsInWord(word: CallSecret): CallSecret[] {
  const { value } = word;
  if (!value.includes('=') && !value.includes(':')) return [];
  const named = [SETTING, OPTION_WITH_COLON, HEADER].flatMap((pattern) => valueNamedBy(word, pattern));
  const inUrl = value.includes('@') ? [URL_PASSWORD, URL_TOKEN].flatMap((shape) => partMatching(word, shape)) : [];
  return [...[...named, ...listedSecrets(word)].filter((secret) => mayBeSecret(secret.value)), ...inUrl];
}

function valueNamedBy(word: CallSecret, pattern: RegExp): CallSecret[] {
  const [start, name] = pattern.exec(word.value) ?? [];
  if (!start || !name) return [];
  const secret = partOf(word, start.length);
  if (!isNamedSecret(name, secret.value)) return [];
  // A word of several lines is a program, whose first line happens to assign.
  if (secret.value.includes('\n')) return [];
  const end = pattern === SETTING ? secret.value.search(LIST_GOES_ON) : -1;
  return [end < 0 ? secret : partOf(secret, 0, end)];
}

function listedSecrets({ value: text }: CallSecret): CallSecret[] {
  // With these it is code, where a name is given a variable.
  if (/[\n(]/.test(text)) return [];
  return [
    ...text.matchAll(SPACED_LIST.test(text) ? SPACED_SETTING : LISTED_SETTING),
    ...text.matchAll(NAME_AND_VALUE),
  ].flatMap(([, name = '', value = '']) => {
    const isSecret = namesSecret(name) || (isSecretInQuery(name) && text.includes('://') && value.length >= 16);
    return isSecret ? { value, lead: name } : [];
  });
}

export function secretsOfVariable(name: string, value: string): CallSecret[] {
  const word = { value, lead: name };
  return namesSecret(name) && mayBeSecret(value) ? [word] : secretsInWord(word);
}

/** True where an option says that a secret comes on standard input. */
export function readsSecretInput(words: readonly CallSecret[]): boolean {
  return words.some(({ value, lead }) => {
    if (!hintsAtSecret(value) && !hintsAtSecret(lead)) return false;
    const isFileOption = SECRET_FILE_OPTION.test(value) || SECRET_FILE_OPTION.test(`${lead} ${value}`);
    return STDIN_OPTION.test(value) || isFileOption || (value === '-' && namesSecret(lead));
  });
}

/** The files that may hold a secret by their option's name, in case the call itself writes them. */
export function secretFilesIn(words: readonly CallSecret[]): string[] {
  return words.flatMap(({ value, lead }) => {
    const [option = '', file] = value.startsWith('--') ? value.split('=') : [lead, value];
    return file && option.startsWith('--') && SECRET_FILE_NAME.test(option) ? file : [];
  });
}

/** The values in lines of `name=value`, where the name does not rule a secret out. */
export function settingValues(text: string): CallSecret[] {
  const isPlain = ({ value }: CallSecret): boolean => /^(?:protocol|host|path|username|url)=/.test(value);
  return linesOf(text).flatMap((line) => (isPlain(line) ? [] : partAfter(line, '=')));
}
