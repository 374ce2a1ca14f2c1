import type { FileChange, FileState } from '../../model/checkpoint.ts';
import { contentIdOf, hasContent } from '../../system/checkpoints/file-states.ts';

/** Pairs what has gone from one path with what is now at another. */
export function withMoves(changes: readonly FileChange[]): FileChange[] {
  const pathsByMark = (side: 'before' | 'after'): Map<string, string> =>
    new Map(changes.flatMap((change) => marksOf(change[side]).map((mark) => [mark, change.path] as const)));
  const [sources, destinations] = [pathsByMark('before'), pathsByMark('after')];
  return changes.map((change) => {
    const movedFrom = partnerOf(change.path, change.after, sources);
    return {
      ...change,
      movedTo: partnerOf(change.path, change.before, destinations),
      isMovedIn: movedFrom ? true : undefined,
    };
  });
}

function partnerOf(
  path: string,
  state: FileState | null,
  pathsByMark: ReadonlyMap<string, string>,
): string | undefined {
  const partners = marksOf(state).map((mark) => pathsByMark.get(mark));
  return partners.find((partner) => partner !== undefined && partner !== path);
}

/** What a file is known by after a move, the surest first. */
function marksOf(state: FileState | null): string[] {
  if (state?.kind === 'folder') return state.unlisted || state.birth ? [`folder ${state.inode}:${state.birth}`] : [];
  const id = contentIdOf(state);
  if (!hasContent(state)) return id ? [id] : [];
  const identity = state.inode === undefined ? [] : [`${state.inode}:${state.birth || state.mtime}`];
  return id ? [...identity, id] : identity;
}

/**
 * A folder whose content is not listed can only go back as a whole, so one that has moved stands for all that is in it.
 * Where it has not, build output and repositories are no change in themselves.
 */
export function withUnlistedFolders(changes: readonly FileChange[]): FileChange[] {
  const unlistedIn = (state: FileState | null): string | undefined =>
    state?.kind === 'folder' ? state.unlisted : undefined;
  const moved = changes.filter(({ before, movedTo }) => unlistedIn(before) && movedTo);
  const ends = moved.flatMap(({ path, movedTo }) => [path, movedTo]);
  const isLookedAtElsewhere = (state: FileState | null): boolean =>
    ['build', 'repository'].includes(unlistedIn(state) ?? '');
  return changes.flatMap((change) => {
    const { path, before, after } = change;
    if (ends.includes(path)) return change;
    if (ends.some((folder) => path.startsWith(`${folder}/`))) return [];
    if (isLookedAtElsewhere(before)) return after && after.kind !== 'folder' ? { ...change, before: null } : [];
    return before === null && isLookedAtElsewhere(after) ? [] : change;
  });
}
