import { childOf } from '../../engine/paths/resolve.ts';
import type { FileChange } from '../../model/checkpoint.ts';
import type { RepositoryWriter } from '../../system/checkpoints/repository-writer.ts';
import { committedState } from '../checkpoints/compare-files.ts';
import type { UndoStep } from './steps.ts';

/**
 * The unchanged files that a step hid by narrowing a sparse checkout are in no record, since git brings them back. Those
 * that earlier steps changed must count as removed by it, or else they would seem to be someone else's doing.
 */
export function filesHiddenBy(
  step: UndoStep,
  earlier: readonly UndoStep[],
  repository: RepositoryWriter,
): FileChange[] {
  const { top } = repository.place;
  const deleted = new Set(step.checkouts.find((each) => each.top === top)?.sparse?.deleted);
  // An undo writes its files first and narrows afterwards, so the step's own record can be out of date too.
  const changed = changedAndPresent([step, ...earlier]);
  return repository.skippedEntries().flatMap(({ path: name, ...entry }) => {
    const path = childOf(top, name);
    return changed.has(path) && !deleted.has(name) ? { path, before: committedState(top, entry), after: null } : [];
  });
}

/** The paths that the steps changed, on disk or in the index, and did not leave deleted. The latest step comes first. */
function changedAndPresent(steps: readonly UndoStep[]): Set<string> {
  const staged = steps.flatMap(({ checkouts }) =>
    checkouts.flatMap(({ top, index }) => index.map(({ path }) => childOf(top, path))),
  );
  const paths = new Set(staged);
  for (const { path, after } of steps.toReversed().flatMap(({ files }) => files)) {
    if (after) paths.add(path);
    else paths.delete(path);
  }
  return paths;
}
