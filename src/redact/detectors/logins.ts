import { isPlaceholder } from '../placeholders.ts';
import { type Detector, lineBefore, matchAt, mayHold, type Span, scan } from '../span.ts';

const USER_INFO = /([^\s/:@"'<>]{0,64}):([^\s/"'<>]{1,256})@[\w[]/y;
const AUTHORIZATION = /(?:Bearer|bearer|Basic|Token|token) ([\w.~+/-]{8,6000}={0,2})/g;
const GENERIC_PASSWORD = /^(?:pass(?:word|wd)?|pwd|pw|secret|token|bar|x-oauth-basic|\d{1,5})$/i;

/** Programs that take a password by a short flag. The password is the last group. */
const PASSWORD_FLAGS: readonly (readonly [string, RegExp])[] = [
  ['curl', /\bcurl\b[^\n|;]{0,400}? (?:-u ?|--user[= ])["']?[^\s:"']{0,64}:([^\s"']{3,256})/g],
  ['mysql', /\bmysql\w{0,8}\b[^\n|;]{0,200}? -p["']?([^\s"']{3,256})/g],
  ['sshpass', /\bsshpass -p ?["']?([^\s"']{3,256})/g],
  ['redis-cli', /\bredis-cli\b[^\n|;]{0,200}? -a ["']?([^\s"']{3,256})/g],
  [' login', /\b(?:docker|podman|helm registry|az) login\b[^\n|;]{0,200}? -p ["']?([^\s"']{3,256})/g],
];

function addPassword(spans: Span[], value: string, end: number): void {
  if (!isPlaceholder(value) && !GENERIC_PASSWORD.test(value))
    spans.push({ start: end - value.length, end, kind: 'password' });
}

/** `scheme://user:password@host` */
export const urlPasswords: Detector = (text, spans) => {
  for (let at = text.indexOf('://'); at >= 0; at = text.indexOf('://', at + 3)) {
    const [whole, , password] = matchAt(text, USER_INFO, at + 3) ?? [];
    if (whole && password) addPassword(spans, password, at + 3 + whole.length - 2);
  }
};

export const authorizationHeaders: Detector = (text, spans) => {
  if (!mayHold(text, ['bearer ', 'basic ', 'token '])) return;
  scan(text, AUTHORIZATION, ({ 0: whole, 1: value = '', index }) => {
    const followsHeaderName = /authorization\W{1,6}$/i.test(lineBefore(text, index, 20));
    const looksRandom = /\d/.test(value) && /[A-Za-z]/.test(value);
    const isCredential = followsHeaderName
      ? looksRandom || /[a-z][A-Z]/.test(value)
      : looksRandom && value.length >= 20 && /^bearer/i.test(whole);
    const end = index + whole.length;
    if (isCredential && !isPlaceholder(value)) spans.push({ start: end - value.length, end, kind: 'authorization' });
    return undefined;
  });
};

export const passwordFlags: Detector = (text, spans) => {
  for (const [keyword, pattern] of PASSWORD_FLAGS) {
    if (!text.includes(keyword)) continue;
    scan(text, pattern, ({ 0: whole, 1: password = '', index }) => {
      addPassword(spans, password, index + whole.length);
      return undefined;
    });
  }
};
