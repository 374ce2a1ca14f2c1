import type { RepositoryState } from './state.ts';
import { versionsOnDisk } from './status.ts';
import type { WorkEntry } from './work.ts';

/** Where git notes what it wrote for a merge that is under way, and the commit that it is taking in. */
const MERGE_REFS = ['AUTO_MERGE', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REBASE_HEAD'];

/** One version of a file that a command takes away. */
export interface Version {
  readonly entry: WorkEntry;
  readonly place: 'disk' | 'index';
}

/** Leaves out the versions that git holds at the same path: in `source`, the last commit, a merge's own result or the stash. */
export function unsavedAmong(versions: readonly Version[], state: RepositoryState, source?: string): Version[] {
  const { repository } = state;
  const holders = [
    ...(source ? [source] : []),
    ...MERGE_REFS.filter((ref) => repository.hasGitFile(ref)),
    'HEAD',
    'refs/stash',
  ];
  let unsaved = [...versions];
  for (const holder of holders) {
    const paths = unsaved.filter(({ entry }) => !entry.isForeseen).map(({ entry }) => entry.path);
    if (paths.length === 0) break;
    const held = repository.versionsAt(holder, paths);
    unsaved = unsaved.filter((version) => !isVersion(version, held.get(version.entry.path), state));
  }
  return unsaved;
}

function isVersion({ entry, place }: Version, held: string | undefined, { repository }: RepositoryState): boolean {
  if (held === undefined || entry.isForeseen) return false;
  if (entry.stagedVersion && (place === 'index' || !entry.isEdited)) return entry.stagedVersion === held;
  return versionsOnDisk(entry.movedFrom ?? entry.path, repository.disk, held.split(' ')[1]).includes(held);
}
