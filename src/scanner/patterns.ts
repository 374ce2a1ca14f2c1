// Long regular expressions are built from named parts. A part's own flags are dropped: give them to the whole.

export function anyOf(...alternatives: readonly RegExp[]): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join('|'));
}

export function sequence(...parts: readonly RegExp[]): RegExp {
  return new RegExp(parts.map(({ source }) => `(?:${source})`).join(''));
}

export function withFlags(flags: string, pattern: RegExp): RegExp {
  return new RegExp(pattern.source, flags);
}
