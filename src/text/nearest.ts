/** The candidate that takes the fewest edits to reach, for "did you mean" messages. */
export function nearest(wrong: string, candidates: readonly string[]): string | undefined {
  const typed = wrong.slice(0, 100).toLowerCase();
  const ranked = candidates.map((candidate) => ({ candidate, edits: editDistance(typed, candidate.toLowerCase()) }));
  return ranked.sort((one, other) => one.edits - other.edits)[0]?.candidate;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [line, character] of [...from].entries()) {
    const next = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = (row[column] ?? 0) + (character === to[column] ? 0 : 1);
      next.push(Math.min(replace, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

export function didYouMean(wrong: string, candidates: readonly string[]): string {
  return `did you mean "${nearest(wrong, candidates)}"?`;
}
