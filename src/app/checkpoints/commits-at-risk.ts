import type { Effect } from '../../engine/interpreter/effect.ts';
import { texts } from '../../engine/interpreter/value.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import { oneOf } from '../../engine/word-lists.ts';
import { headIn } from '../../system/checkpoints/porcelain.ts';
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
    const { top, gitFolder, status } = checkout;
    const branches = effects.flatMap((effect) =>
      effect.kind === 'discard' && effect.discard.what === 'branch' && host.repositoryOf(effect.folder) === top
        ? effect.discard
        : [],
    );
    if (!isPruning && branches.length === 0) continue;
    const current = headIn(status).branch?.replace('refs/heads/', '') ?? 'HEAD';
    const names = branches.map(({ name }) => (name === 'HEAD' ? current : name)).filter(isRevision);
    const kept = branches.map(({ movedTo }) => movedTo).filter(isRevision);
    const others = [...names.map((name) => `--exclude=${name}`), '--branches', '--tags', ...kept];
    const revisions = isPruning
      ? ['--branches', '--tags', 'HEAD', '--not', '--remotes']
      : [...names, '--not', ...others, '--remotes'];
    const pack = new RepositoryReader(host.git, { top, gitFolder }, Date.now() + CHECKPOINT_MS / 2).pack([
      ...revisions,
      '--',
    ]);
    const id = pack && copier.keep(pack.bytes);
    if (id) packs[top] = id;
  }
  return packs;
}

function isRevision(text: string | undefined): text is string {
  return text !== undefined && isKnown(text) && !text.startsWith('-');
}
