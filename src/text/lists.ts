/** Splits a table entry written as space-separated words. */
export function words(text: string): string[] {
  return text.replaceAll('\n', ' ').split(' ').filter(Boolean);
}

/** Defers building a value until first use, so that a hook pays only for the tables it reads. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}

/** A membership test over space-separated words. */
export function oneOf(text: string): (word: string) => boolean {
  const members = lazy(() => new Set(words(text)));
  return (word) => members().has(word);
}
