import { lazy } from '../model/lazy.ts';

/** Splits a table entry written as space-separated words. */
export function words(text: string): string[] {
  return text.replaceAll('\n', ' ').split(' ').filter(Boolean);
}

/** A membership test over space-separated words. */
export function oneOf(text: string): (word: string) => boolean {
  const members = lazy(() => new Set(words(text)));
  return (word) => members().has(word);
}

/** Spreads a table whose keys are space-separated names into one entry for each name. */
export function byEachName<T>(table: Readonly<Record<string, T>>): Map<string, T> {
  return new Map(Object.entries(table).flatMap(([names, value]) => words(names).map((name) => [name, value] as const)));
}

/** Looks up a name from outside in a table, where `constructor` and the like must find nothing. */
export function entryOf<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
