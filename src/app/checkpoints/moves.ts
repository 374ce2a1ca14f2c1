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
  if (state?.kind === 'folder') return state.isLeftOut ? [`folder ${state.inode}:${state.birth}`] : [];
  const id = contentIdOf(state);
  if (!hasContent(state)) return id ? [id] : [];
  const identity = state.inode === undefined ? [] : [`${state.inode}:${state.birth || state.mtime}`];
  return id && state.size !== 0 ? [...identity, id] : identity;
}
