const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

/** Seeded random text, so that no key-shaped string is ever committed. */
export function randomText(length, seed = 1, alphabet = ALPHANUMERIC) {
  let state = seed * 7919 + 17;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return alphabet[state % alphabet.length];
  };
  return Array.from({ length }, next).join('');
}

export function githubToken(seed = 1) {
  return `ghp_${randomText(36, seed)}`;
}
