import type { Checkout, CheckoutChange, IndexChange, RefChange } from '../../model/checkpoint.ts';
import { lazy } from '../../model/lazy.ts';
import type { BlobEntry, TreeDifference } from '../../system/checkpoints/porcelain.ts';
import {
  deletedPathsIn,
  headIn,
  indexLines,
  tipsIn,
  trackedChangesIn,
  treeDifferencesIn,
  treeIn,
} from '../../system/checkpoints/porcelain.ts';
import type { RepositoryReader } from '../../system/checkpoints/repository-reader.ts';
import { isSameSparseCheckout } from '../../system/checkpoints/sparse-checkout.ts';

/** One checkout before and after a call. `after` is absent if it has gone, or git could no longer read it. */
export class CheckoutComparison {
  /** The paths whose committed version differs. Undefined if git cannot tell. */
  readonly treeDifferences: ReadonlyMap<string, TreeDifference> | undefined;
  private readonly trackedBefore = lazy(() => trackedChangesIn(this.before.status, this.before.index.intended));
  private readonly trackedAfter = lazy(() => trackedChangesIn(this.after?.status ?? '', this.after?.index.intended));
  private readonly overlooked = lazy(() => {
    const entries = [...(this.after?.index.overlooked ?? []), ...this.before.index.overlooked];
    return new Map(entries.map(({ path, ...entry }) => [path, entry]));
  });

  constructor(
    readonly before: Checkout,
    readonly after: Checkout | undefined,
    private readonly reader: RepositoryReader,
  ) {
    this.treeDifferences = this.compareTrees(headIn(before.status).commit, after && headIn(after.status).commit);
  }

  /** What the commit that was checked out before has at a path that either look lists, or that the commits differ in. */
  committedBefore(path: string): BlobEntry | undefined {
    const difference = this.treeDifferences?.get(path);
    if (difference) return difference.before;
    const tracked = this.trackedBefore().get(path) ?? this.trackedAfter().get(path);
    return tracked ? tracked.committed : this.overlooked().get(path);
  }

  /** For a real path that has changed. */
  isTracked(path: string): boolean {
    if (!path.startsWith(`${this.before.top}/`)) return false;
    const name = path.slice(this.before.top.length + 1);
    return [this.treeDifferences, this.trackedBefore(), this.trackedAfter(), this.overlooked()].some((each) =>
      each?.has(name),
    );
  }

  sparseChange(): CheckoutChange['sparse'] {
    const [before, after] = [this.before.sparse, this.after?.sparse];
    if (before === undefined || after === undefined || isSameSparseCheckout(before, after)) return undefined;
    return { before, after, deleted: deletedPathsIn(this.before.status) };
  }

  /** What changed in git's own records. `keepPack` saves the commits that have lost their last ref. */
  change(
    keepPack: (pack: Buffer) => string | undefined,
    earlierPack: string | undefined,
    namedRefs: readonly string[],
  ): CheckoutChange {
    const { before, after } = this;
    const { top, gitFolder } = before;
    const unchanged = { top, gitFolder, refs: [], droppedStashes: [], index: [], packs: [] };
    if (!after) return unchanged;

    const head = { before: headIn(before.status), after: headIn(after.status) };
    const moved = before.refs.tips === after.refs.tips ? [] : refChanges(before.refs.tips, after.refs.tips);
    const leftDetached = head.before.branch === undefined && head.before.commit !== head.after.commit;
    const oldTips = [...moved.map((ref) => ref.before), leftDetached ? head.before.commit : undefined];
    const tips = oldTips.filter((tip) => tip !== undefined);
    const lost = tips.length > 0 ? this.reader.pack(['--not', '--branches', '--tags', '--remotes'], tips) : undefined;
    // Other worktrees share the refs, so a branch that merely moved on may be another agent's.
    const concernsCall = ({ name, before: old, after: tip, isNamed }: RefChange): boolean =>
      (isNamed === true && old !== undefined) ||
      name === head.before.branch ||
      name === head.after.branch ||
      (old !== undefined && (tip === undefined || (lost?.objects.includes(old) ?? Boolean(earlierPack))));

    const remaining = new Set(after.refs.stashes.map(({ commit }) => commit));
    return {
      ...unchanged,
      head,
      refs: moved
        .map((ref) => ({ ...ref, isNamed: namedRefs.includes(ref.name) || ref.name.startsWith('refs/tags/') }))
        .filter(concernsCall),
      droppedStashes: before.refs.stashes.filter(({ commit }) => !remaining.has(commit)),
      index: before.status === after.status ? [] : this.indexChanges(),
      sparse: this.sparseChange(),
      packs: [lost && keepPack(lost.bytes), earlierPack].filter((pack) => pack !== undefined),
    };
  }

  private compareTrees(before: string | undefined, after: string | undefined): Map<string, TreeDifference> | undefined {
    if (before === after) return new Map();
    if (before && after) {
      const output = this.reader.text([
        'diff-tree',
        '-r',
        '-z',
        '--no-renames',
        '--ignore-submodules=none',
        before,
        after,
      ]);
      return output === undefined ? undefined : treeDifferencesIn(output);
    }
    const output = this.reader.text(['ls-tree', '-r', '-z', before ?? after ?? '']);
    if (output === undefined) return undefined;
    return new Map([...treeIn(output)].map(([path, entry]) => [path, before ? { before: entry } : { after: entry }]));
  }

  private indexChanges(): IndexChange[] {
    const [listedBefore, listedAfter] = [this.trackedBefore(), this.trackedAfter()];
    const paths = new Set([...listedBefore.keys(), ...listedAfter.keys(), ...(this.treeDifferences?.keys() ?? [])]);
    return [...paths].flatMap((path) => {
      const committed = this.committedBefore(path);
      const difference = this.treeDifferences?.get(path);
      const before = listedBefore.get(path)?.index ?? indexLines(committed);
      const after = listedAfter.get(path)?.index ?? indexLines(difference ? difference.after : committed);
      const wasStaged = before.join() !== indexLines(committed).join();
      return before.join() === after.join() ? [] : { path, before, after, wasStaged };
    });
  }
}

function refChanges(tipsBefore: string, tipsAfter: string): RefChange[] {
  const [before, after] = [tipsIn(tipsBefore), tipsIn(tipsAfter)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => name !== 'refs/stash' && before.get(name) !== after.get(name))
    .map((name) => ({ name, before: before.get(name), after: after.get(name) }));
}
