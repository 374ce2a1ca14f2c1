import type { Machine } from '../../engine/paths/machine.ts';
import { isWithin } from '../../engine/paths/machine.ts';
import { baseName, isKnown } from '../../engine/paths/resolve.ts';
import { secretKindOf } from '../../engine/paths/secret-files.ts';
import type { Target } from '../../engine/paths/target.ts';
import { isPersonalKind } from '../../engine/redact/kinds.ts';
import { matchesOf } from '../../system/checkpoints/glob-matches.ts';
import { realPath } from '../../system/workspace.ts';
import type { Guard } from '../guard.ts';

/** Reads the workspace's secret files that a target selects. True if all of their values will then be masked. */
export function learnSecretFiles(guard: Guard, target: Target, machine: Machine): boolean {
  const { workspace } = machine;
  const { unmasked_kinds: unmasked } = guard.settings;
  if (!workspace || !isKnown(target.path) || !unmasked.every(isPersonalKind)) return false;
  const skips = (folder: string): boolean => baseName(folder) === '.git';
  const paths = target.glob ? matchesOf(target, machine, skips) : [target.path];
  const isLearnt = (path: string): boolean =>
    isWithin(realPath(path), workspace, machine) &&
    !path.includes('.tfstate') &&
    guard.knownSecrets.include(path, workspace);
  return paths?.filter((path) => secretKindOf({ path, glob: false }, machine)).every(isLearnt) ?? false;
}
