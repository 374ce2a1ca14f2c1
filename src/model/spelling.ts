import { closest } from 'fastest-levenshtein';

/** No name that we know is this long. */
const LONGEST_COMPARED = 100;

/** The candidate that takes the fewest edits to reach. */
export function nearest(wrong: string, candidates: readonly string[]): string | undefined {
  const folded = candidates.map((candidate) => candidate.toLowerCase());
  return candidates[folded.indexOf(closest(wrong.slice(0, LONGEST_COMPARED).toLowerCase(), folded))];
}

export function didYouMean(wrong: string, candidates: readonly string[]): string {
  return `did you mean "${nearest(wrong, candidates)}"?`;
}
