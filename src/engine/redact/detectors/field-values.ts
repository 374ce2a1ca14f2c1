import { oneOf } from '../../word-lists.ts';
import { isPlaceholder } from '../placeholders.ts';

export type FieldKind = 'password' | 'secret';

const isTypeOrKeyword = oneOf(`
  string str text number int bool boolean true false null none nil undefined required optional any unknown object
  bytes yes no on off include omit inherit hidden empty write read value default test prompt auto`);

/** A resource's name, a version, a short hexadecimal constant, or a pattern. */
const NAME_OR_NUMBER =
  /^arn:|^[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$|^0x[\dA-Fa-f]{1,8}$|^\^.*\$$|\[(?:a-z|A-Z|0-9)|\\[dws][+*]/;

/** Judges a field's value. It is `literal` where the syntax shows that it is text, and not the name of a variable. */
export function isSecretValue(value: string, kind: FieldKind, form: 'literal' | 'bare'): boolean {
  if (value.length < (kind === 'secret' ? 8 : 4) || isPlaceholder(value) || isTypeOrKeyword(value.toLowerCase()))
    return false;
  if (/^(?:[~.]{0,2}\/[\w.-]+\/[a-z]|[~.]{1,2}\/|https?:)|[^ -~]/.test(value)) return false;
  if (NAME_OR_NUMBER.test(value) || isTypeName(value)) return false;
  // `x-amz-security-token` and `a1B2c3_metricToken` are names for a token.
  if (kind === 'secret' && /[a-z_-][Tt]oken$/.test(value)) return false;
  if (looksRandom(value)) return true;
  if (kind === 'secret')
    return /\d/.test(value) && /[a-z]/i.test(value) && !value.includes(' ') && !isIdentifier(value);

  const namesItself = /pass|secret|pwd/i.test(value) && !/\d/.test(value);
  const isConstantFlagOrPhrase = /^[A-Z]+_[A-Z_]+$|^-|[a-z:] [a-z]/.test(value);
  if (namesItself || isConstantFlagOrPhrase) return false;
  return form === 'literal' || (!/^[A-Za-z_$]+$/.test(value) && /\d|\w[!@#$%^&*]/.test(value));
}

/** Three or more real words run together, as in `ListApiKeysV2`. */
function isTypeName(value: string): boolean {
  const parts = value.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|./g) ?? [];
  const inWords = parts.filter((part) => part.length > 2 && /[aeiouy]/.test(part));
  return (
    /^[A-Za-z][\w.:]*[A-Za-z]\d?$/.test(value) &&
    inWords.length >= 3 &&
    inWords.join('').length >= value.length * 0.8 &&
    !/^[a-z]+$/.test(value)
  );
}

/** Text is random when it changes between capitals, small letters and digits more often than any name does. */
function looksRandom(value: string): boolean {
  const changes = value.match(/[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d|[A-Z]{2}[a-z]/g)?.length ?? 0;
  return value.length >= 8 && !value.includes(' ') && changes >= Math.max(value.length / 6, 3);
}

/** Words joined by case or punctuation, with perhaps a number: `sha256Digest`, `auth.token.v2`. */
function isIdentifier(value: string): boolean {
  const parts = value.replace(/([a-z\d])([A-Z])/g, '$1 $2').split(/[ _.:/-]+/);
  return parts.length > 1 && parts.every((part) => /^(?:[A-Za-z]{2,}\d{0,3}|[a-z]?\d{1,2})$/.test(part));
}

const CALL_OR_INDEX =
  /^[!@*&]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|->|::)[\w$#]+)*[([<](?:[\w.$([+-]*$|.*[)\]>](?:\.\w+)*(?:\(\w*)?$|[\w[\]()]*(?:\}|==))/;
const MEMBER = /^[A-Za-z_$][\w$]*(?:(?:[?!]?\.|->|::)[A-Za-z_$#]\w{0,23})+[)\]}.]*$/;

export function looksLikeCode(value: string): boolean {
  const start = value.slice(0, 200);
  return /^[([{]|^\$\w+$/.test(start) || CALL_OR_INDEX.test(start) || MEMBER.test(start);
}
