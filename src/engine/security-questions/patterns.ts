export function anyOf(patterns: readonly string[]): string {
  return `(?:${patterns.join('|')})`;
}

/** Up to this many characters of any kind. */
export function gap(characters: number): string {
  return `.{0,${characters}}`;
}

/** The parts one after the other. `$` is the end of a line. */
export function sequence(...parts: string[]): RegExp {
  return new RegExp(parts.join(''), 'm');
}
