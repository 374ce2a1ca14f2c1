import type { Discard } from '../../engine/interpreter/effect.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import type { SavedRef } from '../../model/snapshot.ts';
import type { LocalHost } from '../../system/local-host.ts';

/** The branch or stash entries that a discard drops or moves; undefined if they cannot be named. */
export function refsAtRisk(
  host: LocalHost,
  folder: string,
  discard: Extract<Discard, { what: 'stash' | 'branch' | 'ref' }>,
): SavedRef[] | undefined {
  const repository = host.repositoryOf(folder);
  if (!repository) return [];
  if (discard.what === 'stash') {
    if (!isKnown(discard.entry ?? '')) return undefined;
    // Oldest first, so that storing them again in order rebuilds the list.
    return host
      .stashes(folder, discard.entry, '%H %gs')
      ?.toReversed()
      .map((line) => {
        const [commit = '', ...message] = line.split(' ');
        return { kind: 'stash', repository, commit, name: message.join(' ') };
      });
  }
  if (!isKnown(discard.name)) return undefined;
  const name = discard.name === 'HEAD' ? (host.branchNames(folder).current ?? 'HEAD') : discard.name;
  const commit = host.commitAt(repository, name === 'HEAD' ? name : `refs/heads/${name}`);
  return commit === undefined ? [] : [{ kind: 'branch', repository, name, commit }];
}
