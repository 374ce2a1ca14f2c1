/** The shape of a vendor's credential: one of the prefixes, then the body. */
export interface Format {
  /** What its masks are called. */
  readonly kind: string;
  /** Each has at least three characters. */
  readonly prefixes: readonly string[];
  /** A regular expression for what follows the prefix. */
  readonly body: string;
  /** Where the fixed text stands inside the key, a regular expression of bounded length for what comes before it. */
  readonly lead?: string;
  readonly companion?: Companion;
}

/** A secret that has no prefix of its own, and is known by standing right after a key. */
export interface Companion {
  readonly kind: string;
  /** Sticky. It matches from the key's end, and ends in the secret as its group. */
  readonly pattern: RegExp;
}

export const ALNUM = '[A-Za-z0-9]';
export const URL_SAFE = '[\\w-]';
export const HEX = '[0-9a-f]';
export const BASE64 = '[A-Za-z0-9+/=]';
export const UUID = `${HEX}{8}(?:-${HEX}{4}){3}-${HEX}{12}`;
