import type { CheckoutChange, Head, IndexChange, RefChange, SparseCheckout, Stash } from '../../model/checkpoint.ts';
import { lazy } from '../../model/lazy.ts';
import type { RepositoryWriter } from '../../system/checkpoints/repository-writer.ts';
import { isSameSparseCheckout } from '../../system/checkpoints/sparse-checkout.ts';
import { changesGit, hasHeadMoved } from '../checkpoints/changes.ts';

export interface IndexPlan {
  readonly path: string;
  readonly current: readonly string[];
  wanted: readonly string[];
  isKept: boolean;
}

interface SparsePlan {
  readonly current: SparseCheckout | null;
  readonly wanted: SparseCheckout | null;
  readonly isKept: boolean;
  /** Tracked files that are to stay deleted. */
  readonly deleted: string[];
}

export interface StrandedTip {
  readonly name: string;
  readonly commit: string;
  /** The ref is the call's own, and no other worktree's. */
  readonly wasOwn: boolean;
  /** It is not the ref that has moved on, but `HEAD` or a file. */
  readonly isAsLeft: boolean;
}

/** Works out where one checkout's `HEAD`, refs, stashes and index end up, as changes are taken back one by one. */
export class GitPlan {
  readonly index = new Map<string, IndexPlan>();
  /** Oldest first, so that storing them in order rebuilds the list. */
  readonly stashes: Stash[] = [];
  /** Old tips that cannot have their ref back, since it has moved on. */
  readonly stranded: StrandedTip[] = [];
  /** Absent if no call changed which files are checked out. */
  sparse: SparsePlan | undefined;
  /** The call switched to another branch, and `HEAD` has moved again since. */
  isHeadKept = false;
  /** False if no change concerned a ref, so that git need not be asked about them. */
  hasReadRefs = false;
  readonly tipsNow = lazy(() => this.repository.tips());
  readonly headNow = lazy(() => this.repository.head(this.tipsNow()));
  readonly tips = lazy(() => new Map(this.tipsNow()));
  private rewoundHead: Head | undefined;
  private readonly indexNow = lazy(() => this.repository.index());

  constructor(
    readonly repository: RepositoryWriter,
    private readonly force: boolean,
    /** A file that follows `HEAD` has been edited since, and would carry the wrong commit's content along. */
    private readonly isHeadPinned: boolean,
  ) {}

  get head(): Head {
    return this.rewoundHead ?? this.headNow();
  }

  /** Returns false if `HEAD` has moved on since, so that what only followed from its move must stay. */
  takeBack(change: CheckoutChange): boolean {
    if (!changesGit(change)) return true;
    this.hasReadRefs = true;
    const isInStep = this.takeBackHead(change);
    for (const ref of change.refs) this.takeBackRef(ref, change, isInStep);
    this.takeBackStashes(change.droppedStashes);
    this.takeBackIndex(change.index.filter(({ wasStaged }) => isInStep || wasStaged));
    if (change.sparse) this.takeBackSparse(change.sparse);
    return isInStep;
  }

  takeBackIndex(changes: readonly IndexChange[]): void {
    for (const { path, before, after } of changes) {
      const current = this.indexNow().get(path) ?? [];
      const plan = this.index.get(path) ?? { path, current, wanted: current, isKept: false };
      const canGoBack = this.force || [before.join(), after.join()].includes(plan.wanted.join());
      this.index.set(path, canGoBack ? { ...plan, wanted: before, isKept: false } : { ...plan, isKept: true });
    }
  }

  private takeBackHead(change: CheckoutChange): boolean {
    if (!change.head) return true;
    const { before, after } = change.head;
    if (isSameHead(this.head, before)) return true;
    // The branch to go back to may have moved since, in another worktree.
    const move = change.refs.find(({ name }) => name === before.branch);
    const isBranchAsLeft =
      !before.branch || [before.commit, move ? move.after : before.commit].includes(this.tips().get(before.branch));
    if (isSameHead(this.head, after) && isBranchAsLeft && !this.isHeadPinned) {
      this.rewoundHead = before;
      return true;
    }
    if (before.branch !== after.branch) this.isHeadKept = true;
    if (!before.branch && before.commit && hasHeadMoved(change))
      this.stranded.push({ name: 'HEAD', commit: before.commit, wasOwn: true, isAsLeft: false });
    return false;
  }

  /** A ref that the call made stays, and a branch that it neither names nor has checked out is never moved. */
  private takeBackRef({ name, before, after, isNamed }: RefChange, { head }: CheckoutChange, isInStep: boolean): void {
    const tips = this.tips();
    const tip = tips.get(name);
    const wasCheckedOut = name === head?.before.branch || name === head?.after.branch;
    const canMove = tip === after && (wasCheckedOut ? isInStep : isNamed === true && name !== this.head.branch);
    if (tip === before) return;
    if (before === undefined) {
      // The first commit has been taken back.
      if (canMove && name === head?.before.branch) tips.delete(name);
    } else if (tip === undefined || canMove) tips.set(name, before);
    else
      this.stranded.push({ name, commit: before, wasOwn: wasCheckedOut || isNamed === true, isAsLeft: tip === after });
  }

  private takeBackSparse({ before, after, deleted }: NonNullable<CheckoutChange['sparse']>): void {
    const current = this.sparse ? this.sparse.current : this.repository.sparseCheckout();
    const state = this.sparse ? this.sparse.wanted : current;
    const canGoBack = this.force || [before, after].some((each) => isSameSparseCheckout(each, state));
    this.sparse = { current, wanted: canGoBack ? before : state, isKept: !canGoBack, deleted: [...deleted] };
  }

  private takeBackStashes(dropped: readonly Stash[]): void {
    if (dropped.length === 0) return;
    const present = new Set([...this.repository.stashes(), ...this.stashes].map(({ commit }) => commit));
    this.stashes.push(...dropped.filter(({ commit }) => !present.has(commit)).reverse());
  }
}

function isSameHead(one: Head, other: Head): boolean {
  return one.branch === other.branch && one.commit === other.commit;
}
