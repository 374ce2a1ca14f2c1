import { existsSync } from 'node:fs';
import type { Machine } from '../../engine/paths/machine.ts';
import { childOf } from '../../engine/paths/resolve.ts';
import { selectedBy } from '../../engine/write-scope.ts';
import type { Changes, Checkpoint, FileChange, WriteScope } from '../../model/checkpoint.ts';
import type { CheckoutPlace } from '../../system/checkpoints/repository-reader.ts';
import { RepositoryReader } from '../../system/checkpoints/repository-reader.ts';
import type { LocalContext } from '../review/local-context.ts';
import { changesGit } from './changes.ts';
import { CheckoutComparison } from './compare-checkouts.ts';
import { FileComparison } from './compare-files.ts';
import type { TakenCheckpoint } from './take.ts';
import { CHECKPOINT_MS } from './take.ts';

/** What changed between the checkpoint before a call and the look after it. */
export function changesBetween(
  before: Checkpoint,
  taken: TakenCheckpoint,
  scope: WriteScope,
  context: LocalContext,
): Changes {
  const { checkpoint: after, copier } = taken;
  const deadline = Date.now() + CHECKPOINT_MS;
  // A repository that the call named was copied file by file, which covers its commits and its index.
  const isCopied = ({ gitFolder }: CheckoutPlace): boolean => Boolean(before.files[childOf(gitFolder, 'HEAD')]);
  const comparisons = before.checkouts
    .toSorted((one, other) => other.top.length - one.top.length)
    .map((checkout) => {
      const reader = new RepositoryReader(
        context.host.git,
        { top: checkout.top, gitFolder: checkout.gitFolder },
        deadline,
      );
      return new CheckoutComparison(
        checkout,
        after.checkouts.find(({ top }) => top === checkout.top),
        reader,
      );
    });

  const isNamed = namedBy(scope, comparisons, context.machine);
  const files = new FileComparison(before, after, comparisons, context.workspace).changes();
  const checkouts = comparisons
    .filter((each) => !isCopied(each.before))
    .map((each) => each.change((pack) => copier.keep(pack), before.packs?.[each.before.top], scope.refs))
    .map((change) => ({ ...change, namesRefs: scope.namesRefs }));
  const isUsed = (top: string): boolean =>
    files.some((file) => file.before?.kind === 'committed' && file.before.checkout === top);
  const hasMoved = (top: string): boolean => files.some(({ path, movedTo }) => path === top && movedTo);
  const isLost = ({ before: checkout }: CheckoutComparison): boolean =>
    !isCopied(checkout) && !hasMoved(checkout.top) && !existsSync(childOf(checkout.gitFolder, 'HEAD'));
  return {
    files: files.map((file) => (isNamed(file) ? { ...file, isNamed: true } : file)),
    checkouts: checkouts.filter((change) => changesGit(change) || isUsed(change.top)),
    lostRepositories: comparisons.filter(isLost).map((each) => each.before.top),
  };
}

/** `git reset --hard` names every tracked file, but not what a program in the same call does to the others. */
function namedBy(
  { targets }: WriteScope,
  comparisons: readonly CheckoutComparison[],
  machine: Machine,
): (change: FileChange) => boolean {
  const written = targets.filter(({ isInScript }) => !isInScript);
  const isSelected = selectedBy(
    written.filter(({ use }) => use !== 'discard-edits'),
    machine,
  );
  const isSelectedIfTracked = selectedBy(
    written.filter(({ use }) => use === 'discard-edits'),
    machine,
  );
  const isTracked = (path: string): boolean => comparisons.some((each) => each.isTracked(path));
  return ({ path }) => isSelected(path) || (isSelectedIfTracked(path) && isTracked(path));
}
