import type { Changes, FileChange, FileState } from '../../model/checkpoint.ts';
import { isSameState } from '../../system/checkpoints/file-states.ts';
import type { UndoStep } from './steps.ts';

/** What one call did to a path, or several that ran at the same time. */
export interface PathStep extends Pick<FileChange, 'path' | 'before'>, Omit<UndoStep, keyof Changes> {
  readonly isNamed: boolean;
  /** How each of them saw it when it ended. */
  readonly afters: readonly (FileState | null)[];
}

/** Each path's steps, the latest first. */
export function pathHistories(steps: readonly UndoStep[]): Map<string, PathStep[]> {
  const histories = new Map<string, PathStep[]>();
  for (const { files, isPresumed, startedAt, endedAt } of steps) {
    for (const { path, before, after, isNamed = false } of files) {
      const history = histories.get(path) ?? [];
      const step = { path, before, afters: [after], isNamed, isPresumed, startedAt, endedAt };
      const later = history.at(-1);
      const overlaps = later && !later.isPresumed && !isPresumed && later.startedAt < endedAt;
      if (overlaps) history[history.length - 1] = merged(later, step);
      else history.push(step);
      histories.set(path, history);
    }
  }
  return histories;
}

/** Calls that overlap see each other's changes, even half done, so only where they began and ended counts. */
function merged(later: PathStep, earlier: PathStep): PathStep {
  const [first, second] = earlier.startedAt <= later.startedAt ? [earlier, later] : [later, earlier];
  const leadsTo = (one: PathStep, other: PathStep): boolean =>
    one.afters.some((after) => isSameState(after, other.before));
  // The one that started first may have been slower to look.
  const wasOvertaken = leadsTo(second, first) && !leadsTo(first, second);
  return {
    ...later,
    before: wasOvertaken ? second.before : first.before,
    afters: [...later.afters, ...earlier.afters],
    isNamed: later.isNamed && earlier.isNamed,
    startedAt: first.startedAt,
  };
}
