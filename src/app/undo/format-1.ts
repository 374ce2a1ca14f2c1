import { gitFoldersOf } from '../../engine/paths/git-layout.ts';
import { parentOf } from '../../engine/paths/resolve.ts';
import type { CallRecord, CheckoutChange, FileState } from '../../model/checkpoint.ts';
import { GIT_MODES } from '../../model/checkpoint.ts';
import { shortCommit } from '../../model/ids.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { BlobEntry } from '../../system/checkpoints/porcelain.ts';
import { treeIn } from '../../system/checkpoints/porcelain.ts';
import { LocalDisk } from '../../system/disk.ts';
import type { Git } from '../../system/git.ts';

type SavedEntry = Snapshot['entries'][number];

/** A call's record, or a snapshot in that form. */
export interface StoredCall extends CallRecord {
  readonly snapshot?: Snapshot;
}

/** A snapshot never knew whether its call ran, so it reads as a call that has not ended. */
export function recordOfSnapshot(snapshot: Snapshot): StoredCall {
  const { id, time, workspace, summary, madeByUndo, entries, refs } = snapshot;
  const files = entries.map((entry) => ({ path: entry.path, before: savedState(entry), after: null, isNamed: true }));
  const tops = [...refs, ...entries].flatMap((each) => ('repository' in each && each.repository) || []);
  const checkouts = [...new Set(tops)].map((top) => checkoutChange(top, refs));
  const undo = madeByUndo ? { calls: [], isComplete: true } : undefined;
  return { id, time, workspace, summary, undo, snapshot, changes: { files, checkouts, lostRepositories: [] } };
}

function savedState(entry: SavedEntry): FileState {
  if (entry.kind === 'folder') return { kind: 'folder', mode: entry.mode };
  if (entry.kind === 'link') return { kind: 'link', destination: entry.destination };
  const { mode, size, hash, repository } = entry;
  if (repository === undefined) return { kind: 'file', mode, size, hash };
  return { kind: 'committed', checkout: repository, blob: hash, gitMode: GIT_MODES.file, mode };
}

function checkoutChange(top: string, allRefs: Snapshot['refs']): CheckoutChange {
  const refs = allRefs.filter(({ repository }) => repository === top);
  const branchOf = (name: string, commit: string): string =>
    name === 'HEAD' ? `restored-${shortCommit(commit)}` : name;
  return {
    top,
    gitFolder: gitFoldersOf(top, new LocalDisk()).own,
    refs: refs
      .filter(({ kind }) => kind === 'branch')
      .map(({ name, commit }) => ({ name: `refs/heads/${branchOf(name, commit)}`, before: commit })),
    droppedStashes: refs
      .filter(({ kind }) => kind === 'stash')
      .map(({ name, commit }) => ({ message: name, commit }))
      .reverse(),
    index: [],
    packs: [],
  };
}

/** The ids of what the call itself would have left at each path: what it writes, or what git puts in the place of edits. */
export function expectedBy({ entries }: Snapshot, git: Git): Map<string, string | undefined> {
  const disk = new LocalDisk();
  const trees = new Map<string, ReadonlyMap<string, BlobEntry>>();
  const leftByGit = (path: string, discardedAt: string): string | undefined => {
    const top = disk.repositoryOf(parentOf(path)) ?? '';
    // A reset may have gone back to an earlier commit, and commits made since then are newer work.
    const base = git.run(top, ['merge-base', discardedAt, 'HEAD'])?.output.trim() ?? '';
    const tree = trees.get(top) ?? treeIn(git.run(top, ['ls-tree', '-r', '-z', base])?.output ?? '');
    trees.set(top, tree);
    return tree.get(path.slice(top.length + 1))?.blob;
  };
  const files = entries.filter((entry) => entry.kind === 'file');
  return new Map(
    files.map(({ path, replacedBy, discardedAt }) => [path, discardedAt ? leftByGit(path, discardedAt) : replacedBy]),
  );
}
