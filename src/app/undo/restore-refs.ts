import type { SavedRef } from '../../model/snapshot.ts';
import type { LocalHost } from '../../system/local-host.ts';
import { runGitForUser } from '../../system/processes.ts';

export interface PlannedRef {
  readonly ref: SavedRef;
  /** The branch to create, or `stash`. Absent when the ref is in place already. */
  readonly as?: string;
}

/** A branch that has moved is never moved back: its old commit gets a branch of its own. */
export function planRefs(refs: readonly SavedRef[], host: LocalHost): PlannedRef[] {
  return refs.map((ref) => {
    const { kind, repository, name, commit } = ref;
    if (kind === 'stash')
      return { ref, as: host.stashes(repository, undefined, '%H')?.includes(commit) ? undefined : 'stash' };
    const tip = host.commitAt(repository, name === 'HEAD' ? name : `refs/heads/${name}`);
    if (tip === undefined) return { ref, as: name };
    const beside = `${name}-restored-${commit.slice(0, 7)}`;
    const isKept =
      host.git.run(repository, ['merge-base', '--is-ancestor', commit, tip])?.ok ||
      host.commitAt(repository, `refs/heads/${beside}`);
    return { ref, as: isKept ? undefined : beside };
  });
}

export function restoreRef({ kind, repository, name, commit }: SavedRef, as: string, host: LocalHost): void {
  const args =
    kind === 'stash' ? ['stash', 'store', `--message=${name}`, commit] : ['update-ref', `refs/heads/${as}`, commit, ''];
  runGitForUser(host.git, repository, args);
}
