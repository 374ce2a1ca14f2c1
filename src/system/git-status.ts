import { childOf } from '../engine/paths/resolve.ts';
import type { Git } from './git.ts';

/** One path that differs from the last commit. An untracked or ignored folder is listed once, as a whole. */
export interface StatusEntry {
  readonly path: string;
  readonly state: 'edited' | 'staged' | 'untracked' | 'ignored';
  readonly isFolder: boolean;
  /** The staged version is neither the committed one nor the one on disk. */
  readonly hasThirdVersion?: boolean;
}

/** Lists what differs below `folder`. Deleted files are left out: git can restore them. */
export function statusOf(git: Git, repository: string, folder: string): StatusEntry[] | undefined {
  const pathspec = folder.slice(repository.length).replace(/^\//, '') || '.';
  const flags = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignored',
    '--ignore-submodules=all',
  ];
  const result = git.runWithoutFilters(repository, ['status', ...flags, '--', pathspec]);
  if (!result?.ok) return undefined;
  return result.output.split('\0').flatMap((line) => {
    const state = stateOf(line.charAt(0), line.charAt(1));
    const path = childOf(repository, line.slice(3).replace(/\/$/, ''));
    return state ? { path, state, isFolder: line.endsWith('/'), hasThirdVersion: /^[MTA][MTD]/.test(line) } : [];
  });
}

function stateOf(index: string, tree: string): StatusEntry['state'] | undefined {
  if (index === '?') return 'untracked';
  if (index === '!') return 'ignored';
  if (/[MTAU]/.test(tree)) return 'edited';
  return /[MTAU]/.test(index) ? 'staged' : undefined;
}
