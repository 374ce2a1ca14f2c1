import { readdirSync } from 'node:fs';
import { type ChangedFile, stagingsIn } from '../../engine/additions/next-commit.ts';
import type { History } from '../../engine/interpreter/effect.ts';
import { isBuildFolder } from '../../engine/paths/regenerable.ts';
import { baseName, childOf, isKnown } from '../../engine/paths/resolve.ts';
import { attempt } from '../../model/errors.ts';
import type { Repository } from '../loss/repository.ts';
import { listedByStatus, type StatusEntry } from '../loss/status.ts';

const MAX_FILES = 5000;
const MAX_FOLDERS = 1000;

export interface Listing {
  readonly files: readonly ChangedFile[];
  /** The paths at which something is staged before the call. */
  readonly staged: readonly string[];
  readonly ignoredFolders?: readonly string[];
}

/** The files that the steps of a call could stage. With `mayIgnoreFewer`, those that are ignored now are among them. */
export function changedFiles(repository: Repository, changes: readonly History[], mayIgnoreFewer: boolean): Listing {
  const entries = listedByStatus(repository, '.');
  const listed = entries.filter(({ isFolder }) => !isFolder).map((entry) => fileOf(entry, mayIgnoreFewer));
  const ignoredFolders = entries.filter(({ isFolder, state }) => isFolder && state === 'ignored');
  const inIgnored = filesUnder(forcedAmong(ignoredFolders, changes), repository).map(
    (path): ChangedFile => ({ ...untracked(path), state: 'ignored' }),
  );
  return {
    files: [...shallowestFirst(listed).slice(0, MAX_FILES), ...inIgnored],
    staged: entries.filter(({ isStaged }) => isStaged).map(({ path }) => path),
    ignoredFolders: ignoredFolders.map(({ path }) => path),
  };
}

/** Before `git init`, every file is untracked. */
export function filesWithoutRepository(repository: Repository): Listing {
  return { files: filesUnder([repository.top], repository).map(untracked), staged: [] };
}

function untracked(path: string): ChangedFile {
  return { path, state: 'untracked', isNew: true, source: path };
}

function fileOf(
  { path, state, isNew, wasTracked, isMissing, isStaged }: StatusEntry,
  mayIgnoreFewer: boolean,
): ChangedFile {
  return {
    path,
    state: state === 'ignored' && mayIgnoreFewer ? 'untracked' : state,
    isNew: Boolean(isNew) || (state !== 'tracked' && !wasTracked),
    isStaged,
    source: isMissing ? undefined : path,
  };
}

/** What a forced `add` takes of the ignored folders, whose files git's status does not list. */
function forcedAmong(folders: readonly StatusEntry[], changes: readonly History[]): string[] {
  const forced = stagingsIn(changes).filter(({ takes }) => takes === 'ignored');
  if (forced.length === 0) return [];
  const named = forced.flatMap(({ paths }) => paths).filter(({ path, glob }) => !glob && isKnown(path));
  const isInFolder = (path: string): boolean => folders.some((folder) => `${path}/`.startsWith(`${folder.path}/`));
  const ownFolders = folders.map(({ path }) => path).filter((path) => !isBuildFolder(baseName(path)));
  return [...named.map(({ path }) => path).filter(isInFolder), ...ownFolders];
}

function filesUnder(paths: readonly string[], { disk }: Repository): string[] {
  const files = paths.filter((path) => disk.kindOf(path) === 'file');
  const folders = paths.filter((path) => disk.kindOf(path) === 'folder');
  for (const folder of folders) {
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = childOf(folder, entry.name);
      const isEntered = entry.isDirectory() && entry.name !== '.git' && !isBuildFolder(entry.name);
      if (entry.isFile() && files.length < MAX_FILES) files.push(path);
      else if (isEntered && folders.length < MAX_FOLDERS) folders.push(path);
    }
  }
  return files;
}

/** A project's own settings lie near its top, and so come within the limits however much else there is. */
function shallowestFirst(files: readonly ChangedFile[]): ChangedFile[] {
  const ranked = files.map((file) => ({ file, depth: file.path.split('/').length }));
  return ranked.sort((one, other) => one.depth - other.depth).map(({ file }) => file);
}
