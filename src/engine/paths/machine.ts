import { oneOf } from '../word-lists.ts';
import { canonical, childOf, isRoot, type Platform, parentOf, platformOf, UNKNOWN } from './resolve.ts';

/** The landmarks that paths are judged against. Every path in it is canonical. */
export interface Machine {
  readonly platform: Platform;
  readonly ignoresCase: boolean;
  readonly home: string;
  /** Absent when the agent works in `/`, home or another folder that is no project. */
  readonly workspace: string | undefined;
  /** What `$TMPDIR` and `%TEMP%` hold. */
  readonly temp: string;
  readonly tempRoots: readonly string[];
  readonly guardHome: string;
  /** Hook files that the guard was installed into, wherever they are. */
  readonly hookFiles: readonly string[];
  /** The guard's own files outside its home: logs and plugins. */
  readonly guardFiles: readonly string[];
  /** Files that earlier calls made by copying a secret file. */
  readonly secretCopies: readonly string[];
}

export interface MachineFacts {
  readonly home: string;
  readonly workspace: string;
  readonly temp?: string;
  readonly guardHome?: string;
  readonly hookFiles?: readonly string[];
  readonly guardFiles?: readonly string[];
  readonly secretCopies?: readonly string[];
}

export const isTopLevelSystemName = oneOf(
  `bin boot dev etc home lib lib32 lib64 media mnt nix opt private proc root run sbin snap srv sys usr var
   applications library system users volumes windows programdata`,
);

/** Builds a Machine from paths in their native spelling; the workspace's form tells the platform. */
export function describeMachine(facts: MachineFacts): Machine {
  const platform = platformOf(facts.workspace);
  const home = canonical(facts.home);
  const defaultTemp = platform === 'windows' ? childOf(home, 'AppData/Local/Temp') : '/tmp';
  const temp = facts.temp ? canonical(facts.temp) : defaultTemp;
  const tempRoots = [temp, defaultTemp, '/tmp', '/var/tmp', '/dev/shm', 'C:/Windows/Temp', 'C:/Temp', 'C:/tmp'];
  const ignoresCase = platform === 'windows' || home.startsWith('/Users/');

  const folder = canonical(facts.workspace);
  const holdsHome = isWithin(home, folder, { ignoresCase });
  const isSystemFolder = isRoot(parentOf(folder)) && isTopLevelSystemName(folder.replace(/^.*\//, '').toLowerCase());
  const isProject = !isRoot(folder) && !holdsHome && !isSystemFolder && !tempRoots.includes(folder);

  return {
    platform,
    ignoresCase,
    home,
    workspace: isProject && !folder.startsWith(UNKNOWN) ? folder : undefined,
    temp,
    tempRoots,
    guardHome: facts.guardHome ? canonical(facts.guardHome) : childOf(home, '.hol-guard'),
    hookFiles: (facts.hookFiles ?? []).map(canonical),
    guardFiles: (facts.guardFiles ?? []).map(canonical),
    secretCopies: facts.secretCopies ?? [],
  };
}

type CaseRule = Pick<Machine, 'ignoresCase'>;

export function isSamePath(path: string, other: string, { ignoresCase }: CaseRule): boolean {
  return ignoresCase ? path.toLowerCase() === other.toLowerCase() : path === other;
}

/** True when `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string, rule: CaseRule): boolean {
  const endsAtBoundary = path.length === folder.length || path[folder.length] === '/' || folder.endsWith('/');
  return endsAtBoundary && isSamePath(path.slice(0, folder.length), folder, rule);
}

export function isBelow(path: string, folder: string, rule: CaseRule): boolean {
  return path.length > folder.length && isWithin(path, folder, rule);
}

/** A path as a person reads it: relative in the workspace, `~` for home, `…` for what is unknown. */
export function displayPath(path: string, machine: Machine): string {
  const { workspace, home } = machine;
  let shown = path;
  if (workspace && isBelow(path, workspace, machine)) shown = path.slice(workspace.length + 1);
  else if (isWithin(path, home, machine) && !isRoot(home)) shown = `~${path.slice(home.length)}`;
  return shown.replaceAll(UNKNOWN, '…');
}
