import type { Effect } from '../../engine/interpreter/effect.ts';
import type { RefDiscard } from '../../engine/interpreter/git-effects.ts';
import { texts } from '../../engine/interpreter/value.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import { oneOf } from '../../engine/word-lists.ts';
import type { Checkout } from '../../model/checkpoint.ts';
import { headIn, tipsIn } from '../../system/checkpoints/porcelain.ts';
import { RepositoryReader } from '../../system/checkpoints/repository-reader.ts';
import type { LocalContext } from '../review/local-context.ts';
import type { TakenCheckpoint } from './take.ts';
import { CHECKPOINT_MS } from './take.ts';

const prunes = oneOf('gc prune repack maintenance filter-repo filter-branch');

/**
 * Lost commits are packed after a call. That is too late if the call also prunes them, or if no event tells of its end,
 * so those that it is seen to put at risk are packed before. Returns the packs by checkout.
 */
export function packCommitsAtRisk(
  effects: readonly Effect[],
  { checkpoint, copier }: TakenCheckpoint,
  { host }: LocalContext,
): Record<string, string> {
  const isPruning = effects.some(({ cause: { step } }) => step?.program === 'git' && texts(step.args).some(prunes));
  const packs: Record<string, string> = {};
  for (const checkout of checkpoint.checkouts) {
    const { top, gitFolder } = checkout;
    const discards = effects.flatMap((effect) =>
      effect.kind === 'discard' && host.repositoryOf(effect.folder) === top ? effect.discard : [],
    );
    const moves = discards.filter(
      (discard): discard is RefDiscard => discard.what === 'branch' || discard.what === 'ref',
    );
    if (!isPruning && moves.length === 0) continue;
    const reader = new RepositoryReader(host.git, { top, gitFolder }, Date.now() + CHECKPOINT_MS / 2);
    const pack = isPruning
      ? reader.pack(['--branches', '--tags', 'HEAD', '--not', '--remotes', '--'])
      : reader.pack(['--not', '--remotes', '--'], revisionsLeftBy(moves, checkout));
    const id = pack && copier.keep(pack.bytes);
    if (id) packs[top] = id;
  }
  return packs;
}

/** Selects the commits that only the moved refs hold, and that they will no longer hold. */
function revisionsLeftBy(moves: readonly RefDiscard[], { status, refs }: Checkout): string[] {
  const fullNameOf = ({ what, name }: RefDiscard): string => {
    if (name === 'HEAD') return headIn(status).branch ?? name;
    return what === 'branch' ? `refs/heads/${name}` : name;
  };
  const moved = moves.map(fullNameOf).filter(isRevision);
  const staying = [...tipsIn(refs.tips).keys()].filter((name) => name !== 'refs/stash' && !moved.includes(name));
  const destinations = moves.map(({ movedTo }) => movedTo).filter(isRevision);
  return [...moved, ...[...staying, ...destinations].map((revision) => `^${revision}`)];
}

function isRevision(text: string | undefined): text is string {
  return text !== undefined && isKnown(text) && /^[^\s-]\S*$/.test(text);
}
