import { matchAt } from '../../cursor.ts';
import { POSSIBLE_SECRET } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { afterSpace, REACH } from '../lines.ts';
import type { Span } from '../span.ts';
import { addSecret } from './values.ts';

/** A header, a field or a flag that holds cookies. */
const BEFORE_COOKIES = /cookies?["']?(?: ?[:=,] ?| )\[? ?["']?| -b ["']?/iy;
/** Its groups are what precedes the value, the name in that, and the value. */
const COOKIE = /(([\w.$%-]{1,100})="?)([^\s;"'\\]{0,4096})"?(?:; ?)?/y;
/** The same in a line of the file that curl and wget keep cookies in, from the flag after the path. */
const JAR_ENTRY = /(\t(?:TRUE|FALSE)\t\d{1,12}\t([^\t\n]{1,100})\t)(\S{1,4096})/y;

const LOGIN_NAME = /sess|sid|auth|token|jwt|remember|login|logged|csrf|xsrf|identity/i;
const HARMLESS_NAME = /^(?:_ga|_gid|_gcl|_fbp|__utm|_hj|ajs_|path$|domain$|expires$)/i;
/** Under any other name, a shorter value is more likely a preference. */
const MIN_UNNAMED_LENGTH = 20;

/** The values of the cookies that may log someone in. */
export const cookies: KeywordReader = {
  keywords: () => ['cookie', ' -b ', '\tTRUE\t', '\tFALSE\t'],
  read(text, index, spans) {
    const entry = matchAt(text, JAR_ENTRY, index);
    if (entry) return addCookie(entry, spans);
    const before = matchAt(text, BEFORE_COOKIES, index)?.[0];
    if (before === undefined) return undefined;
    // Node prints the header's values as a list, one on a line.
    const afterBreak = afterSpace(text, index + before.length);
    let at = text[afterBreak] === "'" ? afterBreak + 1 : index + before.length;
    for (let cookie = matchAt(text, COOKIE, at); cookie && at - index < REACH / 2; cookie = matchAt(text, COOKIE, at)) {
      at = addCookie(cookie, spans);
    }
    return at;
  },
};

function addCookie(
  { 0: whole, 1: lead = '', 2: name = '', 3: value = '', index }: RegExpExecArray,
  spans: Span[],
): number {
  if (LOGIN_NAME.test(name) || (value.length >= MIN_UNNAMED_LENGTH && !HARMLESS_NAME.test(name))) {
    addSecret({ start: index + lead.length, text: value }, POSSIBLE_SECRET, 'data', spans);
  }
  return index + whole.length;
}
