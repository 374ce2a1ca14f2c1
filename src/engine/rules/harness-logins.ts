import type { EffectOf } from '../interpreter/effect.ts';
import { originOf } from '../interpreter/value.ts';
import { displayPath, isWithin, type Machine } from '../paths/machine.ts';
import { isHarnessFolder } from '../paths/secret-files.ts';
import type { Match } from './rule.ts';

/** Matches where all of a harness's folder is shown or copied away. */
export function exposesHarnessLogin(effect: EffectOf<'show' | 'write'>, machine: Machine): Match | undefined {
  const folder = originOf(effect.content, 'secret-folder');
  if (!folder || folder.narrowed || !isHarnessFolder(folder.name, machine)) return undefined;
  if (effect.kind === 'write' && isBackup(effect.target.path, machine)) return undefined;
  return { subject: `the login in ${displayPath(folder.name, machine)}` };
}

function isBackup(path: string, machine: Machine): boolean {
  const { home, workspace } = machine;
  return isWithin(path, home, machine) && !(workspace && isWithin(path, workspace, machine));
}
