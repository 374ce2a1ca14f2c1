import { readFileSync } from 'node:fs';
import { structuredPatch } from 'diff';
import type { Machine } from '../../engine/paths/machine.ts';
import { secretKindOf } from '../../engine/paths/secret-files.ts';
import type { FileState } from '../../model/checkpoint.ts';
import { MEGABYTE } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { encodePath } from '../../system/byte-paths.ts';
import { contentIdOf, hasContent } from '../../system/checkpoints/file-states.ts';
import { isWorkFile } from '../checkpoints/changes.ts';
import { shownPath } from '../checkpoints/messages.ts';
import type { Guard } from '../guard.ts';
import type { FilePlan } from './file-plan.ts';
import { changesPath } from './file-plan.ts';
import type { UndoPlan } from './undo-plan.ts';

const MAX_TEXT_BYTES = MEGABYTE;
/** Past this, working out a diff takes longer than anyone would read it. */
const MAX_CHANGED_LINES = 5000;

/** What an undo would do to each file, from now to then, with secrets masked. Its lines are not yet safe for a terminal. */
export function diffOfUndo(guard: Guard, machine: Machine, plan: UndoPlan): string[] {
  const changed = plan.filePlans.filter(
    (file) => changesPath(file) && isWorkFile({ ...file, before: file.current, after: file.wanted }),
  );
  return changed.flatMap((file) => {
    const name = guard.sanitize(shownPath(file.path, machine));
    const header = [
      `--- ${file.current ? `a/${name}` : '/dev/null'}`,
      `+++ ${file.wanted ? `b/${name}` : '/dev/null'}`,
    ];
    // A secret file holds values that no detector would know.
    const isSecret = secretKindOf({ path: file.path, glob: false }, machine) !== undefined;
    return [...header, ...(isSecret ? ['A secret file, whose content is not shown.'] : hunksOf(guard, file, plan))];
  });
}

function hunksOf(guard: Guard, { path, current, wanted }: FilePlan, plan: UndoPlan): string[] {
  if ([current, wanted].some((state) => hasContent(state) && (state.size ?? 0) > MAX_TEXT_BYTES))
    return ['A large file.'];
  const readWanted = (): Buffer | undefined => {
    if (wanted?.kind === 'committed') return plan.repositoryAt(wanted.checkout).blob(wanted.blob);
    return guard.stores.checkpoints.copies.content(contentIdOf(wanted) ?? '');
  };
  const [now, then] = [contentOf(current, () => readFileSync(encodePath(path))), contentOf(wanted, readWanted)];
  if (!now || !then) return ['Its content could not be read.'];
  if ([now, then].some((content) => content.length > MAX_TEXT_BYTES || content.includes(0)))
    return ['A binary or large file.'];
  if (now.equals(then)) return [current && wanted ? 'Only its mode differs.' : 'An empty file.'];

  // Each side is masked whole, since a hunk may begin in the middle of a key.
  const [from = '', to = ''] = [now, then].map((content) => guard.redactor.text(content.toString()));
  const patch = structuredPatch('', '', from, to, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!patch) return [`More than ${MAX_CHANGED_LINES} lines differ.`];
  return patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}

function contentOf(state: FileState | null, read: () => Buffer | undefined): Buffer | undefined {
  if (state?.kind === 'link') return Buffer.from(state.destination);
  return hasContent(state) ? attempt(read) : Buffer.alloc(0);
}
