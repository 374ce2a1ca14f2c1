import type { Effect, EffectOf } from '../../engine/interpreter/effect.ts';
import type { Disk } from '../../engine/interpreter/files.ts';
import { isKnown } from '../../engine/paths/resolve.ts';

export type Destruction = EffectOf<'delete' | 'discard' | 'write'>;

/** True for a delete, a discard or a whole-file overwrite that may hit something. It is cheap enough for every call. */
export function destroys(effect: Effect, disk: Pick<Disk, 'kindOf'>): effect is Destruction {
  if (effect.kind === 'discard') return true;
  if (effect.kind !== 'delete' && !(effect.kind === 'write' && effect.mode === 'replace')) return false;
  const { path, glob } = effect.target;
  if (path.startsWith('/dev/')) return false;
  return glob || !isKnown(path) || effect.cause.site !== 'local' || disk.kindOf(path) !== 'missing';
}
