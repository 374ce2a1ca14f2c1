/** The segment that stands for any number of folders, as in a listing made by `find`. */
export const ANY_DEPTH = '**';

export function hasWildcard(text: string): boolean {
  return text.includes('*') || text.includes('?') || text.includes('[');
}

/** True for patterns with no fixed part, which select everything in a folder: `*`, `.*`, `*.*`, `.[!.]*`. */
export function isBareWildcard(pattern: string): boolean {
  return pattern.includes('*') && /^[*?.]*$/.test(pattern.replace(/\[[^[\]]*\]/g, '?'));
}

/** Matches text against `*`, `?` and `[…]`, without the backtracking that a regular expression would risk. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let patternAt = 0;
  let textAt = 0;
  let lastStar = -1;
  let resumeAt = 0;
  while (textAt < text.length) {
    if (pattern[patternAt] === '*') {
      lastStar = patternAt++;
      resumeAt = textAt;
      continue;
    }
    const width = matchOne(pattern, patternAt, text.charAt(textAt));
    if (width > 0) {
      patternAt += width;
      textAt++;
    } else if (lastStar >= 0) {
      patternAt = lastStar + 1;
      textAt = ++resumeAt;
    } else {
      return false;
    }
  }
  while (pattern[patternAt] === '*') patternAt++;
  return patternAt === pattern.length;
}

/** Matches one file name as a shell does: a leading wildcard skips hidden names. */
export function matchesName(pattern: string, name: string): boolean {
  if (name.startsWith('.') && !pattern.startsWith('.')) return false;
  return matchesWildcard(pattern, name);
}

/** How many pattern characters matched `character`; 0 for a mismatch. */
function matchOne(pattern: string, at: number, character: string): number {
  const close = pattern[at] === '[' ? pattern.indexOf(']', at + 2) : -1;
  if (close < 0) return pattern[at] === '?' || pattern[at] === character ? 1 : 0;
  return inBracket(pattern.slice(at + 1, close), character) ? close - at + 1 : 0;
}

function inBracket(members: string, character: string): boolean {
  const negated = members[0] === '!' || members[0] === '^';
  for (let at = negated ? 1 : 0; at < members.length; at++) {
    const low = members.charAt(at);
    const isRange = members[at + 1] === '-' && at + 2 < members.length;
    if (isRange) at += 2;
    if (character >= low && character <= members.charAt(at)) return !negated;
  }
  return negated;
}
