/** Shorter text is parsed quickly however it nests. */
const SHORT_TEXT = 4096;
/** Everyday scripts nest this deep, so only deeper levels are counted. */
const ORDINARY_DEPTH = 3;
const MAX_CHARACTERS_REREAD = 2_000_000;
/** `$(`, `<(`, `>(` or `${`; a closing bracket; or the end of the text. */
const BRACKET = /([$<>]\(|\$\{)|[)}]|$/g;

/**
 * The start of a text that the parser can take on. It reads a substitution again at every level around it, so its work
 * is the length times the depth; brackets are counted here without regard to quotes, which is near enough.
 */
export function affordablePart(text: string): string {
  if (text.length <= SHORT_TEXT) return text;
  let depth = 0;
  let reread = 0;
  let previous = 0;
  for (const match of text.matchAll(BRACKET)) {
    const [, opener] = match;
    reread += Math.max(depth - ORDINARY_DEPTH, 0) * (match.index - previous);
    if (reread > MAX_CHARACTERS_REREAD) return text.slice(0, previous);
    depth = opener ? depth + 1 : Math.max(depth - 1, 0);
    previous = match.index;
  }
  return text;
}
