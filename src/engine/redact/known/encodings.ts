import type { Needle } from './needles.ts';

/** A shorter value would turn up by chance. */
export const MIN_KNOWN_LENGTH = 8;
const BASE64_GROUP = { bytes: 3, characters: 4 };
const PLAIN_WORD = /^[A-Za-z]+$|^\d+$/;

/** The forms in which a value turns up: bare, JSON-escaped, URL-encoded, in hexadecimal and in base64. */
export function formsOf(value: string, kind: string): Needle[] {
  const bare = { text: value, kind, isWord: value.length < MIN_KNOWN_LENGTH || PLAIN_WORD.test(value) };
  if (value.length < MIN_KNOWN_LENGTH) return [bare];
  const bytes = Buffer.from(value);
  const escaped = [...jsonForms(value), ...urlForms(value.toWellFormed()), bytes.toString('hex')];
  return [
    ...escaped.filter((text) => text !== value).map((text) => ({ text, kind })),
    ...base64Forms(bytes).map((text) => ({ text, kind, isBase64: true })),
    bare,
  ];
}

/** Python escapes all but ASCII, PHP also slashes, and Go the characters of HTML. */
function jsonForms(value: string): string[] {
  const plain = JSON.stringify(value).slice(1, -1);
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const ascii = plain.replace(/[\u0080-\uffff]/g, escaped);
  return [plain, ascii, ascii.replaceAll('/', '\\/'), plain.replace(/[<>&]/g, escaped)];
}

/** Encoders differ in which marks they leave alone, in how they write a space, and in their letter case. */
function urlForms(value: string): string[] {
  const least = encodeURIComponent(value);
  const most = least.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const inSmallLetters = most.replace(/%../g, (code) => code.toLowerCase());
  const url = new URL('https://example.com');
  url.password = value;
  return [
    url.password,
    least,
    most,
    most.replaceAll('%2F', '/'),
    most.replaceAll('%20', '+'),
    least.replaceAll('%20', '+'),
    inSmallLetters,
  ];
}

/** What comes before a value shifts its encoding in one of three ways. The characters at its edges depend on that too. */
function base64Forms(bytes: Buffer): string[] {
  const charactersFor = (byteCount: number): number => (byteCount * BASE64_GROUP.characters) / BASE64_GROUP.bytes;
  return [0, 1, 2].flatMap((shift) => {
    const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
    const [start, end] = [Math.ceil(charactersFor(shift)), Math.floor(charactersFor(shifted.length))];
    return [shifted.toString('base64').slice(start, end), shifted.toString('base64url').slice(start, end)];
  });
}
