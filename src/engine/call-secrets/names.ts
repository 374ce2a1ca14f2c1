import { isCursorName } from '../redact/secret-names.ts';
import { oneOf } from '../word-lists.ts';

const HINT = /pass|pw|token|secret|key|auth|cred|psk|pin|otp|pat|cookie|bearer|jwt|mnemonic/i;
const LONGEST_NAME = 120;
const SECRET_ENDING =
  /(?:password|passwd|passphrase|passcode|secret|(?:auth|api|access)token|(?:api|auth|secret|access)key)$/;

const isSecretWord = oneOf(`
  pass pw token psk otp pat credential credentials creds cookie bearer jwt mnemonic authorization sshpass storepass
  keypass srcstorepass deststorepass srckeypass destkeypass requirepass masterauth dbpass rootpw bindpw adminpass newpass`);
/** By themselves these name a folder, a method or a version. */
const isSecretAfterPrefix = oneOf('pwd auth pin');
const isKeyQualifier = oneOf(`
  api access secret private signing encryption master auth license account admin client shared preshared storage
  subscription unseal app application`);
/** A switch, as in `--no-password`, or another sense of the word, as in `--first-pass`. */
const isHarmlessQualifier = oneOf(`
  no ask prompt with without use has is skip show print list generate require allow enable disable reset force
  must first second single two multi render max min num per eos bos pad unk sep cls mask stop pull gpio`);

/** Nearly every word of an ordinary command fails this, and is spared the rest. */
export function hintsAtSecret(word: string): boolean {
  return HINT.test(word);
}

/** True for the name of an option, a setting or a variable whose value is itself a secret. */
export function namesSecret(name: string): boolean {
  if (name.length > LONGEST_NAME || !hintsAtSecret(name) || isCursorName(name)) return false;
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  const parts = spaced.split(/[^a-z0-9]+/).filter(Boolean);
  const last = parts.pop()?.replace(/\d$/, '') ?? '';
  if (parts.some(isHarmlessQualifier)) return false;
  if (last === 'key') return isKeyQualifier(parts.at(-1) ?? '');
  if (isSecretAfterPrefix(last)) return parts.length > 0 || /^(?:--?|\/|_)/.test(name);
  return isSecretWord(last) || SECRET_ENDING.test(last);
}

const isSwitchValue = oneOf(`
  true false yes no on off none null nil undefined auto enabled disabled required optional basic bearer digest ntlm
  oauth oauth2 oidc token password trust md5 scram-sha-256 stdin prompt include omit same-origin`);
const PATH = /^(?:\.{1,2}[\\/]|~[\\/]|\/(?:[a-z]+|Users)\/|[A-Za-z]:[\\/]|(?:fileb?|op|env):|@[\w./-]+\.\w+$)/;
const FILE_NAME = /^[\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|env|p12|pfx|[jt]sx?|py|sh|md|conf|ini|enc|gpg)$/;
const SHORTEST_RANDOM = 6;
const SMALL_NUMBER = /^\d{1,3}$/;
/** What follows a name in code: `token = read(file)`, `password=args.password`. */
const CODE = /^[=\s]|^[A-Za-z_][\w.]*[([].*[)\],;]$|^(?:os|process|self|args|config|settings|env|secrets|var)\.\w/s;

/** True for a value that says where a secret is, or that none is given. */
export function pointsElsewhere(value: string): boolean {
  return value === '-' || value === '*' || PATH.test(value);
}

/** A name is weaker evidence than a program's manual, so the value must not look like anything else. */
export function mayBeSecret(value: string): boolean {
  return !isSwitchValue(value.toLowerCase()) && ![FILE_NAME, SMALL_NUMBER, CODE].some((shape) => shape.test(value));
}

/** Mixed as a password is, and not as a port, a version or a name. */
export function looksRandom(value: string): boolean {
  const classes = [/[a-z]/, /[A-Z]/, /\d/, /[!#$%&*+?@^]/].filter((characters) => characters.test(value));
  const isHex = /^[\da-f]{16,}$/.test(value);
  return (
    value.length >= SHORTEST_RANDOM &&
    !/[\s/]/.test(value) &&
    (classes.length >= 3 || isHex || /^(?:[a-z]*[A-Z]){4}[a-z]/.test(value))
  );
}
