import { isConnectionVariable, TOKEN_NAME_SEPARATOR } from '../interpreter/environment.ts';
import type { Origin, Value } from '../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../paths/resolve.ts';
import { isSecretName, wordsOf } from '../redact/secret-names.ts';
import { byEachName, oneOf, words } from '../word-lists.ts';

// A request has to carry its own login. Any other secret in it is being handed over.

/** Only the start of an address is searched for its host. */
const MAX_AUTHORITY_LENGTH = 512;
const AUTHORITY = /^(?:[a-z][\w+.-]*:\/\/)?([^/?#]*)/i;
const THIS_MACHINE = /^(?:|localhost|[\w.-]+\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/;
const AUTHORIZATION_HEADER = /^\s*(?:[\w-]{0,40}(?:auth[\w-]{0,40}|apikey|-key|-token)|cookie)\s*:/i;
/** The name in `name=…`, `Name: …` or `"name": "…"`, where the value cannot be worked out. */
const NAME_BEFORE_UNKNOWN = /(?<![\w-])([\w-]{1,64})[\\"'\]]{0,3} ?[=:]{1,2} ?[\\"']{0,2}(?:\w{1,12} )?\0/g;
/** A file that holds one token and nothing else. */
const SINGLE_TOKEN_FILE = /(?:token|password|\.key)[^/]*$|\/run\/secrets\//i;

const isKeyParameter = oneOf('key auth appid jwt pass pwd sig signature code assertion bearer authtoken accesstoken');
/** Words of a variable's name that say nothing of whose it is. */
const isCommonWord = oneOf(`
  api app key token secret secrets password pass access auth client private service bot user admin the output test dev
  prod staging com net org www example`);

/** The words by which variables name a vendor, and the domains of that vendor. */
const VENDOR_DOMAINS = byEachName({
  'github gh': 'github.com githubusercontent.com ghcr.io ghe.com',
  'gitlab glab': 'gitlab.com',
  aws: 'amazonaws.com amazon.com',
  'google gcp gcloud gemini youtube firebase': 'googleapis.com google.com firebaseio.com run.app cloudfunctions.net',
  'azure az': 'azure.com azure.net microsoft.com microsoftonline.com windows.net azurewebsites.net',
  openai: 'openai.com openai.azure.com',
  'anthropic claude': 'anthropic.com claude.ai claude.com',
  'hf huggingface': 'huggingface.co hf.co',
  npm: 'npmjs.org npmjs.com',
  'pypi twine': 'pypi.org',
  'docker dockerhub': 'docker.com docker.io',
  stripe: 'stripe.com',
  slack: 'slack.com',
  discord: 'discord.com discordapp.com',
  'telegram tg': 'telegram.org',
  twilio: 'twilio.com',
  sendgrid: 'sendgrid.com',
  cloudflare: 'cloudflare.com',
  'datadog dd': 'datadoghq.com datadoghq.eu',
  digitalocean: 'digitalocean.com',
  heroku: 'heroku.com',
  vercel: 'vercel.com vercel.app',
  netlify: 'netlify.com',
  // These log in to no web service at all.
  'db database postgres pgpassword mysql redis mongo ssh gpg jwt encryption signing': '',
});

/** The lower-case host of an address, without a login or port. It is empty for `:3000/path`. */
export function hostOf(url: string): string {
  const authority = AUTHORITY.exec(url.slice(0, MAX_AUTHORITY_LENGTH))?.[1] ?? '';
  return authority
    .slice(authority.lastIndexOf('@') + 1)
    .replace(/:[\d\0]*$/, '')
    .toLowerCase();
}

/** True for a header whose whole job is to log in. */
export function isAuthorizationHeader({ text }: Value): boolean {
  return AUTHORIZATION_HEADER.test(text);
}

/** What is given away by a value that logs in: not a token, but a whole file of secrets or the whole environment. */
export function beyondLogin(login: Value): Value {
  const isOneToken = ({ kind, name, narrowed }: Origin): boolean =>
    kind === 'token' ||
    (kind === 'key' && SINGLE_TOKEN_FILE.test(name)) ||
    (kind === 'config' && name.endsWith('/.secrets')) ||
    narrowed === true;
  return { ...login, origins: login.origins.filter((origin) => !isOneToken(origin)) };
}

/** An address, less any token in its `user:password@`. */
export function withoutUserInfo(url: Value): Value {
  const [start = '', authority = ''] = AUTHORITY.exec(url.text) ?? [];
  const at = authority.lastIndexOf('@');
  const rest = authority.slice(at + 1) + url.text.slice(start.length);
  return at >= 0 && isKnown(rest) ? beyondLogin(url) : url;
}

/** A part of a request to these hosts, less a token that is the request's own login. */
export function withoutOwnToken(part: Value, hosts: readonly string[]): Value {
  if (hosts.length === 0) return part;
  const isOwn = (variable: string): boolean => hosts.every((host) => logsInTo(host, variable, part.text));
  // A database's address is also handed over rightly where it is the address of the request.
  const staysWithDatabase = hosts.every((host) => host === UNKNOWN || THIS_MACHINE.test(host));
  const isLogin = ({ kind, name }: Origin): boolean =>
    kind === 'token' ? name.split(TOKEN_NAME_SEPARATOR).every(isOwn) : staysWithDatabase && isConnectionVariable(name);
  return { ...part, origins: part.origins.filter((origin) => !isLogin(origin)) };
}

function logsInTo(host: string, variable: string, text: string): boolean {
  if (THIS_MACHINE.test(host)) return true;
  // Telegram's bots log in by their path.
  if (host === 'api.telegram.org' && text.includes('.org/bot\0')) return true;
  const names = wordsOf(variable).filter((word) => !isCommonWord(word));
  const vendors = names.filter((name) => VENDOR_DOMAINS.has(name));
  // The host is set elsewhere, so only the parameter's name is left to go by.
  if (host.endsWith('\0')) return hasKeyParameter(text);
  if (vendors.length > 0) return vendors.some((vendor) => isHostOf(vendor, host));
  const site = host.split('.').slice(-2).join('.');
  return names.some((name) => name.length > 2 && site.includes(name)) || hasKeyParameter(text);
}

function isHostOf(vendor: string, host: string): boolean {
  // GitHub and GitLab are also run under their users' own domains.
  if (vendor.startsWith('git') && host.startsWith(`${vendor}.`)) return true;
  return words(VENDOR_DOMAINS.get(vendor) ?? '').some((domain) => `.${host}`.endsWith(`.${domain}`));
}

function hasKeyParameter(text: string): boolean {
  return [...text.matchAll(NAME_BEFORE_UNKNOWN)].some(
    ([, name = '']) => isSecretName(name) || isKeyParameter(wordsOf(name).at(-1) ?? ''),
  );
}
