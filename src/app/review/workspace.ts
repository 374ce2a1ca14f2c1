import { isWithin } from '../../engine/paths/machine.ts';
import { platformOf, resolvePath, UNKNOWN } from '../../engine/paths/resolve.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { LocalDisk } from '../../system/disk.ts';

/** The git top level, else the start folder. A home folder kept in git is not the project of everything below it. */
export function workspaceOf(home: GuardHome, startFolder: string, disk = new LocalDisk()): string {
  const start = realPath(startFolder, disk);
  const repository = disk.repositoryOf(start);
  const holdsHome = (folder: string): boolean =>
    isWithin(realPath(home.userHome, disk), folder, { ignoresCase: false });
  return repository === undefined || holdsHome(repository) ? start : repository;
}

/** Follows every link in an absolute path, even one that leads to a file yet to be made. */
export function realPath(path: string, disk = new LocalDisk()): string {
  return resolvePath(
    path,
    { platform: platformOf(path), folder: UNKNOWN },
    { readLink: (each) => disk.readLink(each), followLast: true },
  );
}
