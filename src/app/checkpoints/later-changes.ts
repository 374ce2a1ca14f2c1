import { join } from 'node:path';
import { gitFoldersOf } from '../../engine/paths/git-layout.ts';
import type { Changes, CheckoutChange, FileChange } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { statsAt } from '../../system/checkpoints/file-states.ts';
import { LocalDisk } from '../../system/disk.ts';

/** One of these changes whenever git moves `HEAD`, a branch, a tag or the stash. */
const REF_FILES = ['HEAD', 'logs/HEAD', 'packed-refs', 'refs', 'refs/heads', 'refs/tags', 'logs/refs/stash'];

/**
 * What a call changed, from a look that was made after its answer: others may have been at work since `laterFrom`.
 * Undefined if git's refs have moved since, for then there is no telling.
 */
export function withoutLaterChanges(seen: Changes, laterFrom: number): Changes | undefined {
  const isLater = (path: string): boolean => (attempt(() => statsAt(path))?.ctimeMs ?? 0) >= laterFrom;
  const mayBeLater = ({ top, gitFolder, head, refs, droppedStashes, sparse }: CheckoutChange): boolean => {
    const hasMoved = head !== undefined || sparse !== undefined || refs.length + droppedStashes.length > 0;
    const names = [...REF_FILES, ...refs.map(({ name }) => name)];
    const folders = [gitFolder, gitFoldersOf(top, new LocalDisk()).common];
    return hasMoved && folders.some((folder) => names.some((name) => isLater(join(folder, name))));
  };
  if (seen.checkouts.some(mayBeLater)) return undefined;

  const asCallLeftIt = (change: FileChange): FileChange[] => {
    const stats = change.after ? attempt(() => statsAt(change.path)) : undefined;
    if (!stats || stats.ctimeMs < laterFrom) return [change];
    if (!change.before && !change.isNamed && stats.birthtimeMs >= laterFrom) return [];
    // No file is like this state, so undo keeps the one that is there unless it is forced.
    return [stats.isDirectory() ? change : { ...change, after: { kind: 'file', mode: 0 } }];
  };
  return {
    ...seen,
    files: seen.files.flatMap(asCallLeftIt),
    checkouts: seen.checkouts.map((each) => (isLater(join(each.gitFolder, 'index')) ? { ...each, index: [] } : each)),
  };
}
