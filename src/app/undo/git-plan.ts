import type { CheckoutChange, Head, IndexChange, RefChange, Stash } from '../../model/checkpoint.ts';
import { lazy } from '../../model/lazy.ts';
import type { RepositoryWriter } from '../../system/checkpoints/repository-writer.ts';
import { changesGit, hasHeadMoved } from '../checkpoints/changes.ts';

export interface IndexPlan {
  readonly path: string;
  readonly current: readonly string[];
  wanted: readonly string[];
  isKept: boolean;
}

/** Works out where one checkout's `HEAD`, refs, stashes and index end up, as changes are taken back one by one. */
export class GitPlan {
  readonly index = new Map<string, IndexPlan>();
  /** Oldest first, so that storing them in order rebuilds the list. */
  readonly stashes: Stash[] = [];
  /** Old tips that cannot have their ref back, since it has moved on. */
  readonly stranded: { readonly name: string; readonly commit: string; readonly wasCheckedOut: boolean }[] = [];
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
    if (isSameHead(this.head, after) && isBranchAsLeft) {
      this.rewoundHead = before;
      return true;
    }
    if (before.branch !== after.branch) this.isHeadKept = true;
    if (!before.branch && before.commit && hasHeadMoved(change))
      this.stranded.push({ name: 'HEAD', commit: before.commit, wasCheckedOut: true });
    return false;
  }

  /** A ref that the call made stays, and another worktree's branch is never moved. */
  private takeBackRef({ name, before, after }: RefChange, { head }: CheckoutChange, isInStep: boolean): void {
    const tips = this.tips();
    const tip = tips.get(name);
    const wasCheckedOut = name === head?.before.branch || name === head?.after.branch;
    const canMove = wasCheckedOut && isInStep && tip === after;
    if (tip === before) return;
    if (before === undefined) {
      // The first commit has been taken back.
      if (canMove && name === head?.before.branch) tips.delete(name);
    } else if (tip === undefined || canMove) tips.set(name, before);
    else this.stranded.push({ name, commit: before, wasCheckedOut });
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
