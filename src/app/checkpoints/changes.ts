import { parentOf } from '../../engine/paths/resolve.ts';
import type { Changes, CheckoutChange, FileChange, FileState } from '../../model/checkpoint.ts';

export function isEmpty({ files, checkouts, lostRepositories }: Changes): boolean {
  return files.length + lostRepositories.length === 0 && !checkouts.some(changesGit);
}

/** False for a folder and for git's own files, which lists for people leave out. */
export function isWorkFile({ path, before, after }: Pick<FileChange, 'path' | 'before' | 'after'>): boolean {
  const isFile = (state: FileState | null): boolean =>
    state !== null && (state.kind !== 'folder' || state.unlisted !== undefined);
  return (isFile(before) || isFile(after)) && !path.includes('/.git/');
}

export function hasHeadMoved({ head }: CheckoutChange): boolean {
  return head !== undefined && (head.before.branch !== head.after.branch || head.before.commit !== head.after.commit);
}

export function changesGit(change: CheckoutChange): boolean {
  if (hasHeadMoved(change) || change.sparse) return true;
  return change.refs.length + change.droppedStashes.length + change.index.length > 0;
}

/** A test of whether one of a call's changes is surely its own: it named the path, or made the folder. */
export function isOwnChangeIn(files: readonly FileChange[]): (change: FileChange) => boolean {
  const madeFolders = files.filter(({ before, after, isMovedIn }) => !before && after?.kind === 'folder' && !isMovedIn);
  const made = new Set(madeFolders.map(({ path }) => path));
  return ({ path, isNamed }) => isNamed === true || made.has(path) || made.has(parentOf(path));
}
