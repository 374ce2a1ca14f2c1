export const DIGITS = '0123456789';
export const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
export const SMALL_LETTERS = CAPITALS.toLowerCase();
export const ALPHANUMERIC = CAPITALS + SMALL_LETTERS + DIGITS;
export const BASE64 = `${ALPHANUMERIC}+/`;

// Park and Miller's "minimal standard" generator.
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1;

/** Seeded random text, so that no key-shaped string is ever committed. */
export function randomText(length, seed = 1, alphabet = ALPHANUMERIC) {
  // Any primes will do: they keep neighbouring seeds apart, and the state above zero.
  let state = seed * 7919 + 17;
  const next = () => {
    state = (state * MULTIPLIER) % MODULUS;
    return alphabet[state % alphabet.length];
  };
  return Array.from({ length }, next).join('');
}

export function githubToken(seed = 1) {
  return `ghp_${randomText(36, seed)}`;
}
