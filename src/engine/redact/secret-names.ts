import { oneOf } from '../word-lists.ts';

const isSecretWord = oneOf('token secret secrets password passwd pass passphrase apikey credential credentials pat');
const isKeyQualifier = oneOf(
  'api access secret private signing encryption master auth license service role app deploy',
);
const isPlainKeyQualifier = oneOf(
  'public pub cache sort primary foreign partition issue project jira idempotency object config storage translation',
);
const isDescriptiveEnding = oneOf(
  'file path dir name id url uri endpoint count limit length len type ttl set present status arn header prefix usage',
);

/** True for names such as `API_TOKEN` and `dbPassword`, and false for `TOKEN_FILE` or `MAX_TOKENS`. */
export function isSecretName(name: string): boolean {
  const parts = wordsOf(name);
  const last = parts.at(-1) ?? '';
  if (isDescriptiveEnding(last) || (last === 'pass' && parts.length === 1)) return false;
  if (parts.some(isSecretWord) || last.endsWith('password')) return true;
  if (last !== 'key' || parts.some(isPlainKeyQualifier)) return false;
  const isEnvironmentVariable = parts.length > 1 && name === name.toUpperCase();
  return isEnvironmentVariable || parts.some(isKeyQualifier);
}

const isCursorWord = oneOf(`
  next page paging pagination continuation request idempotency lock update change sync marker starting resume
  cancellation forward backward`);

/** Tokens that only mark a place in a list or a request, such as `NextToken`. They open nothing. */
export function isCursorName(name: string): boolean {
  const [qualifier = '', last] = wordsOf(name).slice(-2);
  if (last !== 'token') return false;
  // AWS's `ClientToken` makes a request idempotent, while a `client_token` is a login.
  return qualifier === 'client' ? name === 'ClientToken' : isCursorWord(qualifier);
}

/** The words of a name, in small letters. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().split(/[^a-z0-9]+/);
}
