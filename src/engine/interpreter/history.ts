import type { History } from './effect.ts';

/** A history's entries, the earliest first. */
export function inOrder(history: History | undefined): History[] {
  const entries: History[] = [];
  for (let entry = history; entry; entry = entry.earlier) entries.push(entry);
  return entries.reverse();
}
