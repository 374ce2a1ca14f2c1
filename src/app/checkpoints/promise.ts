import type { Effect, EffectOf } from '../../engine/interpreter/effect.ts';
import { isWithin } from '../../engine/paths/machine.ts';
import { placeOf } from '../../engine/paths/places.ts';
import { childOf, isKnown } from '../../engine/paths/resolve.ts';
import { fixedPart } from '../../engine/paths/target.ts';
import { searchesAtAnyDepth } from '../../engine/rules/file-changes.ts';
import type { ScopeSite } from '../../engine/write-scope.ts';
import { isDiscard, selectedBy, targetsOf } from '../../engine/write-scope.ts';
import type { Checkpoint, FileState, ScopeTarget } from '../../model/checkpoint.ts';
import { contentIdOf } from '../../system/checkpoints/file-states.ts';
import { pathsIn } from '../../system/checkpoints/porcelain.ts';

/** True for an effect of the kind that a checkpoint can take back. */
export function isUndoable({ kind, cause }: Effect): boolean {
  return cause.site === 'local' && ['delete', 'write', 'move', 'permissions', 'discard'].includes(kind);
}

/** Says, from what a checkpoint holds, whether an effect could be taken back. */
export class Coverage {
  /** The files without a copy, and the folders that were not looked into. */
  private readonly unsaved: string[];

  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly site: ScopeSite,
  ) {
    const files = Object.entries(checkpoint.files).filter(([, state]) => state?.kind === 'file' && !state.hash);
    this.unsaved = [...files.map(([path]) => path), ...checkpoint.gaps];
  }

  /** What the effect would destroy and no copy holds. Undefined if there is no telling what it reaches. */
  unsavedBy(effect: Effect): string[] | undefined {
    if (!isUndoable(effect)) return undefined;
    const targets = targetsOf(effect, this.site);
    if (effect.kind === 'discard') return this.unsavedByDiscard(effect, targets);
    if (targets.length === 0) return undefined;
    // A mode is noted only in the workspace, and takes no copy to restore.
    if (effect.kind === 'permissions')
      return placeOf(effect.target, this.site.machine) === 'workspace' ? [] : undefined;
    return this.unsavedIn(targets);
  }

  /** True when nothing that the effect destroys has a copy. */
  savesNothingOf(effect: Effect): boolean {
    const isSelected = selectedBy(targetsOf(effect, this.site), this.site.machine);
    const isSaved = ([path, state]: [string, FileState | null]): boolean =>
      contentIdOf(state) !== undefined && isSelected(path);
    return effect.kind !== 'discard' && !Object.entries(this.checkpoint.files).some(isSaved);
  }

  private unsavedByDiscard(
    { discard, folder }: EffectOf<'discard'>,
    targets: readonly ScopeTarget[],
  ): string[] | undefined {
    const checkout = this.checkpoint.checkouts.find(({ top }) => isKnown(folder) && top === this.site.topOf(folder));
    if (!checkout || (discard.what === 'worktree' && targets.length === 0)) return undefined;
    if (discard.what === 'stash')
      return checkout.refs.stashes.filter(({ pack }) => !pack).map(({ message }) => message);
    if (discard.what === 'outside-cone') {
      const { machine } = this.site;
      const isDropped = (path: string): boolean =>
        isWithin(path, checkout.top, machine) && !discard.cone.some((kept) => isWithin(path, kept, machine));
      return checkout.sparse === undefined ? undefined : this.unsaved.filter(isDropped);
    }
    if (discard.what === 'worktree' || !('paths' in discard)) return this.unsavedIn(targets);
    const { tracked, untracked, ignored } = pathsIn(checkout.status);
    const overlooked = checkout.index.overlooked.map(({ path }) => path);
    const cleaned =
      discard.what === 'untracked' && discard.options.ignored !== 'keep' ? [...untracked, ...ignored] : untracked;
    const reached = [
      ...cleaned,
      ...(discard.what === 'untracked' ? [] : [...tracked, ...overlooked, ...checkout.index.submodules]),
    ];
    const isReached = selectedBy(
      reached.map((path) => ({ path: childOf(checkout.top, path), glob: false, use: 'discard' })),
      this.site.machine,
    );
    return this.unsavedIn(targets).filter(isReached);
  }

  private unsavedIn(targets: readonly ScopeTarget[]): string[] {
    const { machine } = this.site;
    const isSelected = selectedBy(targets, machine);
    const mayHoldMatches = (folder: string): boolean =>
      this.checkpoint.gaps.includes(folder) &&
      targets.some((target) => {
        const start = fixedPart(target);
        const isUnwalked = target.glob || isDiscard(target);
        return (
          isUnwalked &&
          (isWithin(start, folder, machine) || (searchesAtAnyDepth(target) && isWithin(folder, start, machine)))
        );
      });
    return this.unsaved.filter((path) => isSelected(path) || mayHoldMatches(path));
  }
}
