/** A piece of a call, without its quoting. */
export interface CallSecret {
  readonly value: string;
  /** What comes just before it, such as its option. This tells a password from the same word elsewhere. */
  readonly lead: string;
}

/** Each word of a command line, led by the one before. */
export function asWords(args: readonly string[]): CallSecret[] {
  return args.map((value, at) => ({ value, lead: args[at - 1] ?? '' }));
}

export function partOf({ value, lead }: CallSecret, start: number, end?: number): CallSecret {
  return { value: value.slice(start, end), lead: start === 0 ? lead : value.slice(0, start) };
}

/** What follows the first separator, if there is one. */
export function partAfter(word: CallSecret, separator: string): CallSecret[] {
  const at = word.value.indexOf(separator);
  return at < 0 ? [] : [partOf(word, at + separator.length)];
}

/** The part that a pattern's first group matches, which must end the match. */
export function partMatching(word: CallSecret, pattern: RegExp): CallSecret[] {
  const match = pattern.exec(word.value);
  if (!match?.[1]) return [];
  const end = match.index + match[0].length;
  return [partOf(word, end - match[1].length, end)];
}

export function linesOf(text: string): CallSecret[] {
  return text.split(/\r?\n/).map((value) => ({ value, lead: '' }));
}
