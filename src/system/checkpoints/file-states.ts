import type { Stats } from 'node:fs';
import { lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { parentOf } from '../../engine/paths/resolve.ts';
import type { FileState, StateOf } from '../../model/checkpoint.ts';
import { GIT_MODES, MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { decodePath, encodePath } from '../byte-paths.ts';
import { pause } from '../clock.ts';
import { gitBlobId, gitBlobIdOfFile } from '../hash.ts';

export const PERMISSION_BITS = 0o7777;
const OWNER_EXECUTES = 0o100;
/** A file system's clock lags the process's by up to a tick, and some count in steps of two seconds. */
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/** Undefined if nothing is there. Throws if that cannot be told. */
export function statsAt(path: string): Stats | undefined {
  return lstatSync(encodePath(path), { throwIfNoEntry: false });
}

export function namesAt(folder: string): string[] {
  const names = readdirSync(encodePath(folder));
  const isAllText = !names.some((name) => name.includes('\ufffd'));
  return isAllText ? names : readdirSync(encodePath(folder), 'buffer').map(decodePath);
}

/** True when a file's time is surely before a moment on our own clock. */
export function isBefore(fileTime: number, moment: number): boolean {
  return fileTime + (fileTime % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS) < moment;
}

/** Waits until a further write to a file that has just changed would show in its times. */
export function waitOutTick(fileTime: number): void {
  if (!isBefore(fileTime, Date.now())) pause(FINE_TICK_MS + 1);
}

/** Where the file system keeps no time of birth, the last change has to do. */
export function isOlderThan({ birthtimeMs, ctimeMs }: Stats, moment: number): boolean {
  return isBefore(birthtimeMs || ctimeMs, moment);
}

/** Changes whenever one of the files does. Undefined while one is so fresh that a further change might not show. */
export function stampOf(paths: readonly string[]): string | undefined {
  const all = paths.map((path) => attempt(() => statSync(path, { throwIfNoEntry: false })));
  if (all.some((stats) => stats && !isBefore(stats.ctimeMs, Date.now()))) return undefined;
  return all.map((stats) => stats && `${stats.ino}:${stats.size}:${stats.ctimeMs}`).join();
}

/** A file's state but for its content. */
function unreadFile({ mode, ino, birthtimeMs, size, mtimeMs, ctimeMs }: Stats): StateOf<'file'> {
  return {
    kind: 'file',
    mode: mode & PERMISSION_BITS,
    inode: ino,
    birth: birthtimeMs,
    size,
    mtime: mtimeMs,
    ctime: ctimeMs,
  };
}

/** The state of whatever the stats describe, with no file read. Null for nothing, and for a pipe, a socket or a device. */
export function unreadState(path: string, stats: Stats | undefined): FileState | null {
  if (!stats) return null;
  if (stats.isFile()) return unreadFile(stats);
  if (stats.isDirectory())
    return { kind: 'folder', mode: stats.mode & PERMISSION_BITS, inode: stats.ino, birth: stats.birthtimeMs };
  if (!stats.isSymbolicLink()) return null;
  return { kind: 'link', destination: decodePath(readlinkSync(encodePath(path), 'buffer')) };
}

type Stamped = StateOf<'file' | 'committed'>;

export function hasContent(state: FileState | null | undefined): state is Stamped {
  return state?.kind === 'file' || state?.kind === 'committed';
}

export function hasSameStamp(one: Stamped, other: Stamped): boolean {
  return one.ctime !== undefined && one.ctime === other.ctime && isSameInode(one, other);
}

/** Also true after a move or a change of mode, which touch only the other time. */
function isSameInode(one: Stamped, other: Stamped): boolean {
  return one.inode !== undefined && one.inode === other.inode && one.size === other.size && one.mtime === other.mtime;
}

export function isLink(state: FileState | null): boolean {
  return state?.kind === 'link' || (state?.kind === 'committed' && state.gitMode === GIT_MODES.link);
}

/** Git's id for the content, where it is known. */
export function contentIdOf(state: FileState | null): string | undefined {
  switch (state?.kind) {
    case 'file':
      return state.hash;
    case 'committed':
      return state.blob;
    case 'link':
      return gitBlobId(Buffer.from(encodePath(state.destination)));
    default:
      return undefined;
  }
}

export function isSameState(one: FileState | null, other: FileState | null): boolean {
  if (!one || !other) return one === other;
  if (one.kind === 'folder' || other.kind === 'folder')
    return one.kind === 'folder' && other.kind === 'folder' && one.mode === other.mode;
  return hasSameContent(one, other) && (!hasContent(one) || !hasContent(other) || hasSameMode(one, other));
}

export function hasSameContent(one: FileState, other: FileState): boolean {
  if (isLink(one) !== isLink(other)) return false;
  if (hasContent(one) && hasContent(other) && hasSameStamp(one, other)) return true;
  const [id, otherId] = [contentIdOf(one), contentIdOf(other)];
  if (id !== undefined && otherId !== undefined) return id === otherId;
  // A file that was too large to read is known only by its stamp.
  return hasContent(one) && hasContent(other) && isSameInode(one, other);
}

function hasSameMode(one: Stamped, other: Stamped): boolean {
  if (one.mode !== undefined && other.mode !== undefined) return one.mode === other.mode;
  // Git knows only whether a file is a program, and Windows not even that.
  return process.platform === 'win32' || isExecutable(one) === isExecutable(other);
}

export function isExecutable(state: Stamped): boolean {
  if (state.mode !== undefined) return (state.mode & OWNER_EXECUTES) !== 0;
  return state.kind === 'committed' && state.gitMode === GIT_MODES.executable;
}

/** Looks at paths as they are spelled: below a link or a file, nothing stands. One instance serves one moment. */
export class StrictPaths {
  private readonly folders = new Map<string, boolean>();

  statsAt(path: string): Stats | undefined {
    return this.isFolder(parentOf(path)) ? statsAt(path) : undefined;
  }

  isFolder(path: string): boolean {
    let answer = this.folders.get(path);
    if (answer === undefined) {
      answer = parentOf(path) === path || (this.statsAt(path)?.isDirectory() ?? false);
      this.folders.set(path, answer);
    }
    return answer;
  }
}

/** What stands at a path now. A file is read only if it is not the `likely` one, by its stamp, and can be saved. */
export function currentState(path: string, likely?: FileState | null, stats = statsAt(path)): FileState | null {
  const state = unreadState(path, stats);
  if (state?.kind !== 'file') return state;
  if (hasContent(likely) && hasSameStamp(likely, state)) return likely;
  if ((state.size ?? 0) > MAX_CALL_BYTES) return state;
  return { ...state, hash: attempt(() => gitBlobIdOfFile(encodePath(path))) };
}

export function isMissingOrEmpty(state: FileState | null): boolean {
  return state === null || (hasContent(state) && state.size === 0);
}
