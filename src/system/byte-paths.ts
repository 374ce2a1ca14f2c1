import { isUtf8 } from 'node:buffer';

// A file name is bytes. In one that is not UTF-8, each byte above ASCII is held as a lone surrogate, which no real text has.

const FIRST_HIGH_BYTE = 0x80;
const ESCAPE_BASE = 0xdc00;
const HIGH_BYTE = /[\x80-\xff]/g;
/** A path, and git's lists of paths, are cut into names at these. */
const NAME = /[^/\0]+/g;

/** A name, a path or git's NUL-separated output as text, from which `encodePath` gets the same bytes back. */
export function decodePath(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : bytes.toString('latin1').replace(NAME, decodeName);
}

function decodeName(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(HIGH_BYTE, (byte) => String.fromCharCode(ESCAPE_BASE + byte.charCodeAt(0)));
}

/** What to hand to `node:fs` or to git's standard input. */
export function encodePath(path: string): string | Buffer {
  return path.isWellFormed() ? path : Buffer.concat([...path].map(bytesOf));
}

function bytesOf(character: string): Buffer {
  const byte = character.charCodeAt(0) - ESCAPE_BASE;
  return byte >= FIRST_HIGH_BYTE && byte <= 0xff ? Buffer.of(byte) : Buffer.from(character);
}
