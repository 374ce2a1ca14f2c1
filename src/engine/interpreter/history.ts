import type { History, Step } from './effect.ts';

/** A history's entries, the earliest first. With `since`, only those that came after it. */
export function inOrder(history: History | undefined, since?: History): History[] {
  const entries: History[] = [];
  for (let entry = history; entry && entry !== since; entry = entry.earlier) entries.push(entry);
  return entries.reverse();
}

/** A program and those that started it, the innermost first. */
export function withCallers(step: Step | undefined): Step[] {
  return step ? [step, ...withCallers(step.parent)] : [];
}
