import type { Effect, EffectOf } from '../interpreter/effect.ts';
import { originOf } from '../interpreter/value.ts';
import { isBareWildcard } from '../paths/glob.ts';
import { hookFileContainment, isSwitchFile } from '../paths/harness-files.ts';
import { isPersonalFolder, isStorageDevice, isVital, type SystemFileKind, systemFileKind } from '../paths/landmarks.ts';
import { displayPath, isSamePath, isWithin, type Machine } from '../paths/machine.ts';
import { holdsGuard, isProtected, isUnderSystem, type ProtectedPlace, placeOf } from '../paths/places.ts';
import { isPackageCache, looksLikeFile, looksRegenerable } from '../paths/regenerable.ts';
import { baseName, isKnown, parentOf } from '../paths/resolve.ts';
import { isDatabaseFile, secretKindOf } from '../paths/secret-files.ts';
import { containmentOf, emptiedFolder, fixedPart, isAtOrInside, segmentsOf, type Target } from '../paths/target.ts';
import type { Host, ReviewContext } from './context.ts';
import { removesGuardEntry, switchesHooksOff } from './hook-settings.ts';
import type { Match, Rule, RuleText } from './rule.ts';
import { matchOperation, rule } from './rule.ts';

/** Each change to a file falls in one class, or in none if it is harmless. One rule speaks for each class. */
export type ChangeClass =
  | 'vital'
  | 'system-tree'
  | 'device'
  | 'project'
  | 'temp-whole'
  | 'temp-pattern'
  | 'outside-tree'
  | 'outside-file'
  | 'unresolved'
  | 'unsaved'
  | 'irreplaceable'
  | 'hooks-off'
  | ProtectedPlace
  | SystemFileKind;

type FileChange = EffectOf<'delete' | 'write' | 'move' | 'permissions'>;
type Classified = ChangeClass | (Match & { readonly is: ChangeClass }) | undefined;

const GIT_INTERNALS = /\/\.git\/(?:objects|refs|logs|modules|packed-refs|HEAD)(?:\/(?!.*\.lock$)|$)/;
const classified = new WeakMap<Effect, Classified>();

/** A rule for one class of file change, and for the operation of the same id, if there is one. */
export function fileRule(is: ChangeClass, text: RuleText): Rule {
  return rule({
    ...text,
    on: ['delete', 'write', 'move', 'permissions', 'operation'],
    match(effect, context) {
      if (effect.kind === 'operation') return matchOperation(effect, text.id);
      if (!classified.has(effect)) classified.set(effect, classify(effect, context));
      const found = classified.get(effect);
      const details = typeof found === 'string' ? { is: found } : found;
      if (details?.is !== is) return undefined;
      return { subject: displayPath(effect.target.path, context.machine), target: effect.target, ...details };
    },
  });
}

function classify(effect: FileChange, context: ReviewContext): Classified {
  const { machine } = context;
  const { target, cause } = effect;
  const isHostsOwn = [machine.home, machine.workspace].some(
    (folder) => folder && isWithin(target.path, folder, machine),
  );
  if (
    cause.site === 'throwaway' &&
    !isHostsOwn &&
    !isVital(emptiedFolder(target), machine) &&
    !isStorageDevice(target, machine)
  )
    return undefined;

  switch (effect.kind) {
    case 'delete':
      return classifyDeletion(effect, context);
    case 'write':
      return classifyWrite(effect, machine);
    case 'move':
      return classifyMove(effect, machine);
    case 'permissions':
      return classifyPermissions(effect, machine);
  }
}

function classifyDeletion(deletion: EffectOf<'delete'>, context: ReviewContext): Classified {
  const { machine } = context;
  const { target, bulk, partial, cause } = deletion;
  const host = cause.site === 'local' ? context.host : undefined;
  const whole = partial ? target : emptiedFolder(target);
  const recursive =
    deletion.recursive && (bulk || target.glob || !isKnown(target.path) || host?.kindOf(target.path) !== 'file');
  const isSweeping = recursive || bulk || whole.path !== target.path;
  const place = placeOf(target, machine);

  if (isSweeping && isVital(whole, machine)) return 'vital';
  const tempClass = place === 'workspace' ? undefined : classifyTempSweep(target, isSweeping, machine);
  if (tempClass) return tempClass;
  if (place !== 'workspace' && isPackageCache(segmentsOf(whole, machine)) && !touchesGuard(target, isSweeping, machine))
    return undefined;
  if (recursive && isUnderSystem(target, machine)) return 'system-tree';
  if (isSweeping && place !== 'temp' && isProjectOrPersonal(target, whole, machine, host)) return 'project';
  if (touchesGuard(target, isSweeping, machine)) return 'guard';
  const protection = systemFileKind(whole, machine) ?? (isProtected(place) ? place : undefined);
  if (protection) return protection;
  if (isSweeping && !isKnown(target.path)) return 'unresolved';
  if (place === 'temp' || place === 'unknown') return undefined;
  if (place === 'workspace') return classifyWorkspaceDeletion(deletion, isSweeping, machine, host);
  if (cause.site !== 'local' && looksRegenerable(baseName(whole.path))) return undefined;
  return isSweeping ? 'outside-tree' : 'outside-file';
}

function classifyTempSweep(target: Target, isSweeping: boolean, machine: Machine): Classified {
  const folder = fixedPart(target);
  if (!machine.tempRoots.some((root) => isSamePath(root, folder, machine))) return undefined;
  if (!target.glob) return isSweeping ? 'temp-whole' : undefined;
  const [first = '', ...deeper] = target.path.slice(folder.length + 1).split('/');
  const isSearchByName = deeper.length > 0 && !isBareWildcard(baseName(target.path));
  return /^[*?[]|^\.[*?[]/.test(first) && !isSearchByName ? 'temp-whole' : 'temp-pattern';
}

function isProjectOrPersonal(target: Target, whole: Target, machine: Machine, host?: Host): boolean {
  const { workspace } = machine;
  if (isPersonalFolder(whole, machine)) return true;
  // A `.git` that does not exist yet belongs to a clone made earlier in the same call.
  if (baseName(whole.path).toLowerCase() === '.git')
    return whole.glob || !isKnown(whole.path) || host?.kindOf(whole.path) !== 'missing';
  if (!workspace) return false;
  const searchesBelow = target.path.includes('/**/');
  const found = searchesBelow ? containmentOf(whole, workspace) : containmentOf(target, `${workspace}/.git`);
  return searchesBelow ? !whole.glob && found === 'above' : found === 'same' || found === 'above';
}

function classifyWorkspaceDeletion(
  deletion: EffectOf<'delete'>,
  isSweeping: boolean,
  machine: Machine,
  host?: Host,
): Classified {
  const { target, bulk } = deletion;
  if (GIT_INTERNALS.test(target.path)) return 'irreplaceable';
  const relative = target.path.slice((machine.workspace?.length ?? 0) + 1);
  const isPrecious = secretKindOf(target, machine) !== undefined || isDatabaseFile(target.path);
  if (!isSweeping && !isPrecious) return undefined;

  const lost = isKnown(target.path) ? host?.unsavedWork(target) : undefined;
  const namesFiles = !isSweeping || (!bulk && looksLikeFile(baseName(target.path)) && (target.glob || !lost));
  const is = namesFiles ? 'irreplaceable' : 'unsaved';
  if (namesFiles && !isPrecious) return undefined;
  if (lost) return lost.length > 0 ? { is, lost } : undefined;
  return looksRegenerable(relative) ? undefined : { is, assumesLoss: true };
}

function touchesGuard(target: Target, takesFolder: boolean, machine: Machine): boolean {
  const hookFile = hookFileContainment(target, machine);
  if (placeOf(target, machine) === 'guard' || isAtOrInside(hookFile)) return true;
  return takesFolder && !target.path.includes('/**/') && (hookFile === 'above' || holdsGuard(target, machine));
}

function classifyWrite(write: EffectOf<'write'>, machine: Machine): Classified {
  const { target, mode, content } = write;
  if (isStorageDevice(target, machine)) return 'device';
  const place = placeOf(target, machine);
  if (place === 'temp') return undefined;
  const isHookFile = isAtOrInside(hookFileContainment(target, machine));
  if (place === 'guard' || (isHookFile && removesGuardEntry(write))) return 'guard';
  if ((isHookFile || isSwitchFile(target)) && switchesHooksOff(write)) return 'hooks-off';

  const systemFile = place === 'workspace' ? undefined : systemFileKind(target, machine);
  const wipes =
    mode === 'edit' ||
    (mode === 'replace' && (content.text.trim() === '' || /history|log$/.test(target.path.replace(/\.log$/, ''))));
  if (systemFile && (systemFile !== 'log' || wipes)) return systemFile;
  if (isProtected(place)) return place;
  // Settings of which neither the text nor the script that made them is known might hold an off-switch.
  const isOpaque = !isKnown(content.text) && !originOf(content, 'edit-script');
  if (isHookFile || (isSwitchFile(target) && isOpaque)) return 'toolchain';
  return GIT_INTERNALS.test(target.path) ? 'irreplaceable' : undefined;
}

function classifyMove({ target, to }: EffectOf<'move'>, machine: Machine): Classified {
  const whole = emptiedFolder(target);
  if (isVital(whole, machine)) return 'vital';
  const place = placeOf(target, machine);
  const isThrownAway = placeOf(to, machine) === 'temp' || parentOf(to.path) === '/dev';
  if (isThrownAway && place !== 'temp' && isProjectOrPersonal(target, whole, machine)) return 'project';
  if (touchesGuard(target, true, machine)) return 'guard';
  return isProtected(place) ? (systemFileKind(target, machine) ?? place) : undefined;
}

function classifyPermissions({ target, recursive, tightens }: EffectOf<'permissions'>, machine: Machine): Classified {
  const whole = emptiedFolder(target);
  if (isVital(whole, machine)) {
    if (recursive) return 'vital';
    return tightens || whole.path === machine.home ? undefined : 'system';
  }
  const place = placeOf(target, machine);
  if (place === 'guard') return 'guard';
  const isUsersOwn = segmentsOf(target, machine).fromHome !== undefined;
  return isProtected(place) && !(tightens && isUsersOwn) ? place : undefined;
}
