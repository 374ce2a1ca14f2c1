const FORK_IN_LOOP = /\b(?:while|loop)\b.{0,40}\bfork\b|\bfork\b(?:\(\))? while\b/s;
/** A way out of the loop, or a string in which the words may be only text. */
const HARMLESS_SIGN = /wait|exit|break|["']/;
/** A server forks in a loop too, but takes more code to write. */
const MAX_LENGTH = 120;

/** True for a one-liner that does nothing but fork for ever. */
export function isForkBomb(code: string): boolean {
  return code.length < MAX_LENGTH && FORK_IN_LOOP.test(code) && !HARMLESS_SIGN.test(code);
}
