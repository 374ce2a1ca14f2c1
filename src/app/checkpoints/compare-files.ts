import { childOf, parentOf } from '../../engine/paths/resolve.ts';
import type { Checkpoint, FileChange, FileState, StateOf } from '../../model/checkpoint.ts';
import { GIT_MODES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import {
  isOlderThan,
  isSameState,
  namesAt,
  StrictPaths,
  statsAt,
  unreadState,
} from '../../system/checkpoints/file-states.ts';
import type { BlobEntry } from '../../system/checkpoints/porcelain.ts';
import type { CheckoutComparison } from './compare-checkouts.ts';
import { withMoves, withUnlistedFolders } from './moves.ts';

/** The files of one checkpoint against those of the next. */
export class FileComparison {
  private readonly paths = new StrictPaths();

  /** `comparisons` has inner checkouts first. */
  constructor(
    private readonly before: Checkpoint,
    private readonly after: Checkpoint,
    private readonly comparisons: readonly CheckoutComparison[],
    private readonly workspace: string,
  ) {}

  changes(): FileChange[] {
    const changes = [...this.listedChanges(), ...this.comparisons.flatMap((each) => this.changesByCommit(each))];
    const moved = withUnlistedFolders(withMoves(changes));
    const kept = moved.filter((change) => this.isCausedByCall(change));
    return [...kept, ...this.foldersMadeFor(kept)].sort((one, other) => (one.path < other.path ? -1 : 1));
  }

  private listedChanges(): FileChange[] {
    return Object.entries(this.after.files).flatMap(([path, after]) => {
      const listed = this.before.files[path];
      const before = listed === undefined ? this.unlistedBefore(path) : listed;
      return before === undefined || isSameState(before, after) ? [] : { path, before, after };
    });
  }

  /** Undefined if there is no telling what stood there. */
  private unlistedBefore(path: string): FileState | null | undefined {
    const isInGap = this.before.gaps.some((gap) => path.startsWith(`${gap}/`));
    const comparison = this.comparisons.find(({ before }) => path.startsWith(`${before.top}/`));
    if (!comparison) return isInGap ? undefined : null;
    const { top } = comparison.before;
    const committed = committedState(top, comparison.committedBefore(path.slice(top.length + 1)));
    if (committed) return committed;
    const wasListedWhole = this.before.files[top]?.kind === 'folder' && Boolean(this.before.files[`${top}/.git/HEAD`]);
    return isInGap || (!comparison.treeDifferences && !wasListedWhole) ? undefined : null;
  }

  /** Files that git lists neither before nor after, as when another branch was checked out. */
  private changesByCommit(comparison: CheckoutComparison): FileChange[] {
    const { before, after, treeDifferences } = comparison;
    const { top } = before;
    const mayHaveHidden = comparison.sparseChange() !== undefined;
    return [...(treeDifferences ?? [])].flatMap(([name, difference]) => {
      const path = childOf(top, name);
      if (this.after.files[path] !== undefined) return [];
      const stats = attempt(() => this.paths.statsAt(path));
      const onDisk = unreadState(path, stats);
      const committed = mayHaveHidden && !onDisk ? null : committedState(top, difference.after);
      // A sparse checkout has no file here, and one that git cannot read may just not have been looked into.
      if (committed ? !onDisk : !after && onDisk) return [];
      const stamped = committed && onDisk?.kind === 'file' ? { ...onDisk, ...committed } : committed;
      const change = { path, before: committedState(top, difference.before), after: stamped };
      if (!change.before && !change.after) return [];
      return after ? { ...change, followsHeadOf: top } : change;
    });
  }

  /**
   * A path can be new to the look and yet old, as when a folder is no longer ignored, or has come from who knows where.
   * Undo must not remove what it cannot put back.
   */
  private isCausedByCall({ path, before, isMovedIn, followsHeadOf }: FileChange): boolean {
    if (before !== null || isMovedIn || followsHeadOf) return true;
    const stats = attempt(() => statsAt(path));
    return !stats || !isOlderThan(stats, this.before.takenAt);
  }

  /** Git does not list a folder whose files it tracks, and a moved folder is older than the call. */
  private foldersMadeFor(changes: readonly FileChange[]): FileChange[] {
    const seen = new Set([this.workspace, ...this.before.repositories, ...changes.map(({ path }) => path)]);
    const created = new Set(changes.filter(({ before }) => before === null).map(({ path }) => path));
    const holdsOnlyNew = (folder: string): boolean => {
      const children = attempt(() => (this.paths.isFolder(folder) ? namesAt(folder) : undefined))?.map((name) =>
        childOf(folder, name),
      );
      return children?.every((child) => created.has(child) || holdsOnlyNew(child)) ?? false;
    };
    const made: FileChange[] = [];
    for (const { path, before, isMovedIn, followsHeadOf } of changes) {
      for (let folder = parentOf(path); before === null && !seen.has(folder); folder = parentOf(folder)) {
        seen.add(folder);
        const stats = this.before.files[folder] ? undefined : attempt(() => statsAt(folder));
        if (!stats) break;
        const isNew = !isOlderThan(stats, this.before.takenAt) && stats.birthtimeMs > 0;
        const wasMovedIn = isMovedIn && holdsOnlyNew(folder);
        if (!isNew && !wasMovedIn) break;
        made.push({ path: folder, before: null, after: unreadState(folder, stats), isMovedIn: !isNew, followsHeadOf });
      }
    }
    return made;
  }
}

export function committedState(checkout: string, entry: BlobEntry | undefined): StateOf<'committed'> | null {
  return entry && entry.gitMode !== GIT_MODES.submodule ? { kind: 'committed', checkout, ...entry } : null;
}
