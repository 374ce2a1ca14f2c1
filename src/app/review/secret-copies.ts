import { originOf } from '../../engine/interpreter/value.ts';
import type { Machine } from '../../engine/paths/machine.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import { secretKindOf } from '../../engine/paths/secret-files.ts';
import type { Verdict } from '../../engine/verdict.ts';
import type { SecretCopyStore } from '../../model/stores.ts';

/** A copy of a secret file is a secret file in later calls too, until something else is written over it. */
export function rememberSecretCopies(store: SecretCopyStore, { effects }: Verdict, machine: Machine): void {
  const added: string[] = [];
  const removed: string[] = [];
  for (const effect of effects) {
    if (effect.kind !== 'write' || effect.cause.site !== 'local' || !isKnown(effect.target.path)) continue;
    const { target, content, mode } = effect;
    const source = originOf(content, 'config', 'key');
    const isCopy = source !== undefined && !source.narrowed;
    if (isCopy && !secretKindOf(target, machine)) added.push(target.path);
    else if (!isCopy && mode !== 'append' && machine.secretCopies.includes(target.path)) removed.push(target.path);
  }
  if (added.length + removed.length > 0) store.update(added, removed);
}
