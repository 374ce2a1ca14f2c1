import { lazy } from '../../model/lazy.ts';
import type { EffectOf } from '../interpreter/effect.ts';
import { isBareWildcard } from '../paths/glob.ts';
import { hookFileContainment } from '../paths/harness-files.ts';
import { isStorageDevice, isVital, type SystemFileKind, systemFileKind } from '../paths/landmarks.ts';
import { isSamePath, isWithin, type Machine } from '../paths/machine.ts';
import { holdsGuard, isProtected, type Place, placeOf } from '../paths/places.ts';
import { isPackageCache } from '../paths/regenerable.ts';
import { baseName, isKnown } from '../paths/resolve.ts';
import { emptiedFolder, fixedPart, isAtOrInside, segmentsOf, type Target } from '../paths/target.ts';
import type { Host, Loss, ReviewContext } from './context.ts';

export type FileEffect = EffectOf<'delete' | 'write' | 'move' | 'permissions'>;

interface CommonFacts {
  readonly machine: Machine;
  readonly place: Place;
  /** Absent where the guard cannot look: in static mode, and on another machine. */
  readonly host: Host | undefined;
}

export interface DeleteFacts extends EffectOf<'delete'>, CommonFacts {
  /** For `folder/*`, the folder that loses all its contents; else the target. */
  readonly whole: Target;
  /** The delete is recursive, and the target is not seen to be a plain file. */
  readonly removesTree: boolean;
  /** It takes a tree, what a search finds, or all that a folder holds, and not just named files. */
  readonly isSweeping: boolean;
  /** It sweeps a drive, a home folder or a top-level system folder. */
  readonly sweepsVitalFolder: boolean;
  /** How much of a shared temporary folder's top level it takes. */
  readonly tempSweep: 'all' | 'by-pattern' | undefined;
  readonly takesGuardFiles: boolean;
  readonly systemFile: SystemFileKind | undefined;
  /** Asks git, once. */
  unsavedWork(): Loss;
}

export interface WriteFacts extends EffectOf<'write'>, CommonFacts {
  readonly isDevice: boolean;
  /** The target is a harness's file that carries the guard's entry. */
  readonly isHookFile: boolean;
  readonly systemFile: SystemFileKind | undefined;
}

export interface MoveFacts extends EffectOf<'move'>, CommonFacts {
  /** For `folder/*`, the folder that loses all its contents; else the target. */
  readonly whole: Target;
  readonly takesGuardFiles: boolean;
  readonly systemFile: SystemFileKind | undefined;
}

export interface PermissionFacts extends EffectOf<'permissions'>, CommonFacts {
  /** For `folder/*`, the folder whose contents all change; else the target. */
  readonly whole: Target;
  /** `whole` is a drive, a home folder or a top-level system folder. */
  readonly isVitalFolder: boolean;
}

/** An effect on files, with the facts that several rules ask about. A fact that one rule needs stays with that rule. */
export type FileChange = DeleteFacts | WriteFacts | MoveFacts | PermissionFacts;

/** Returns undefined for a change that is harmless, which no file rule judges. */
export function describeChange(effect: FileEffect, context: ReviewContext): FileChange | undefined {
  if (staysInThrowawayContainer(effect, context.machine)) return undefined;
  const change = withFacts(effect, context);
  return onlyClearsPackageCache(change) || onlyWritesToTemp(change) ? undefined : change;
}

/** True for a pattern that selects names at any depth, as `find -name` does. */
export function searchesAtAnyDepth({ path }: Target): boolean {
  return path.includes('/**/');
}

function staysInThrowawayContainer({ target, cause }: FileEffect, machine: Machine): boolean {
  if (cause.site !== 'throwaway') return false;
  const isHostsOwn = [machine.home, machine.workspace].some((root) => root && isWithin(target.path, root, machine));
  return !isHostsOwn && !isVital(emptiedFolder(target), machine) && !isStorageDevice(target, machine);
}

function onlyClearsPackageCache(change: FileChange): boolean {
  if (change.kind !== 'delete' || change.place === 'workspace') return false;
  const takesMore = change.sweepsVitalFolder || change.tempSweep !== undefined || change.takesGuardFiles;
  return !takesMore && isPackageCache(segmentsOf(change.whole, change.machine));
}

function onlyWritesToTemp(change: FileChange): boolean {
  return change.kind === 'write' && change.place === 'temp' && !change.isDevice;
}

function withFacts(effect: FileEffect, { machine, host }: ReviewContext): FileChange {
  const common = {
    machine,
    place: placeOf(effect.target, machine),
    host: effect.cause.site === 'local' ? host : undefined,
  };
  switch (effect.kind) {
    case 'delete':
      return deleteFacts(effect, common);
    case 'write':
      return writeFacts(effect, common);
    case 'move':
      return moveFacts(effect, common);
    case 'permissions':
      return permissionFacts(effect, common);
  }
}

function deleteFacts(effect: EffectOf<'delete'>, common: CommonFacts): DeleteFacts {
  const { target, recursive, bulk, partial } = effect;
  const { machine, place, host } = common;
  const whole = partial ? target : emptiedFolder(target);
  const isOnePath = !bulk && !target.glob && isKnown(target.path);
  const removesTree = recursive && !(isOnePath && host?.kindOf(target.path) === 'file');
  const isSweeping = removesTree || bulk || whole.path !== target.path;
  const look = lazy(() => ({ lost: isKnown(target.path) ? host?.unsavedWork(effect, effect.earlier) : undefined }));
  return {
    machine,
    place,
    host,
    whole,
    removesTree,
    isSweeping,
    sweepsVitalFolder: isSweeping && isVital(whole, machine),
    tempSweep: place !== 'workspace' && (isSweeping || target.glob) ? tempSweepOf(target, machine) : undefined,
    takesGuardFiles: isGuardFile(target, common) || (isSweeping && isAboveGuardFiles(target, machine)),
    systemFile: systemFileKind(whole, machine),
    unsavedWork: () => look().lost,
    ...effect,
  };
}

function writeFacts(effect: EffectOf<'write'>, { machine, place, host }: CommonFacts): WriteFacts {
  const { target } = effect;
  return {
    machine,
    place,
    host,
    isDevice: isStorageDevice(target, machine),
    isHookFile: isAtOrInside(hookFileContainment(target, machine)),
    systemFile: place === 'workspace' ? undefined : systemFileKind(target, machine),
    ...effect,
  };
}

function moveFacts(effect: EffectOf<'move'>, common: CommonFacts): MoveFacts {
  const { target } = effect;
  const { machine, place, host } = common;
  return {
    machine,
    place,
    host,
    whole: emptiedFolder(target),
    takesGuardFiles: isGuardFile(target, common) || isAboveGuardFiles(target, machine),
    systemFile: isProtected(place) ? systemFileKind(target, machine) : undefined,
    ...effect,
  };
}

function permissionFacts(effect: EffectOf<'permissions'>, { machine, place, host }: CommonFacts): PermissionFacts {
  const whole = emptiedFolder(effect.target);
  return { machine, place, host, whole, isVitalFolder: isVital(whole, machine), ...effect };
}

/** `*.log` or `.[a-z]*`, but not `job-*`. */
const STARTS_WITH_WILDCARD = /^\.?[*?[]/;

function tempSweepOf(target: Target, machine: Machine): DeleteFacts['tempSweep'] {
  const folder = fixedPart(target);
  if (!machine.tempRoots.some((root) => isSamePath(root, folder, machine))) return undefined;
  if (!target.glob) return 'all';
  const [topLevel = '', ...deeper] = target.path.slice(folder.length + 1).split('/');
  const isSearchByName = deeper.length > 0 && !isBareWildcard(baseName(target.path));
  return STARTS_WITH_WILDCARD.test(topLevel) && !isSearchByName ? 'all' : 'by-pattern';
}

function isGuardFile(target: Target, { machine, place }: CommonFacts): boolean {
  return place === 'guard' || isAtOrInside(hookFileContainment(target, machine));
}

function isAboveGuardFiles(target: Target, machine: Machine): boolean {
  if (searchesAtAnyDepth(target)) return false;
  return hookFileContainment(target, machine) === 'above' || holdsGuard(target, machine);
}
