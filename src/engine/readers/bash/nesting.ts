/** Shorter text is parsed quickly however it nests. */
const SHORT_TEXT = 4096;
const ORDINARY_DEPTH = 3;
const MOST_REREAD = 2_000_000;

/**
 * The start of a text that the parser can take on. It reads a substitution again at every level around it, so its work
 * is the length times the depth; brackets are counted here without regard to quotes, which is near enough.
 */
export function affordablePart(text: string): string {
  if (text.length <= SHORT_TEXT) return text;
  let [depth, reread, previous] = [0, 0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[$<>]\(|\$\{|[)}]|$/g)) {
    reread += Math.max(depth - ORDINARY_DEPTH, 0) * (index - previous);
    if (reread > MOST_REREAD) return text.slice(0, previous);
    depth = bracket.length === 2 ? depth + 1 : Math.max(depth - 1, 0);
    previous = index;
  }
  return text;
}
