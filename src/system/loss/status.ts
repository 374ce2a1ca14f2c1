import { readFileSync, readlinkSync } from 'node:fs';
import { childOf } from '../../engine/paths/resolve.ts';
import { attempt } from '../../model/errors.ts';
import { decodePath, encodePath } from '../byte-paths.ts';
import type { LocalDisk } from '../disk.ts';
import { gitBlobId } from '../hash.ts';
import { CannotLook, QUOTED_PATHS, type Repository } from './repository.ts';

/** A larger file is taken to differ from every version that git holds. */
const MAX_HASHED_BYTES = 16 * 1024 * 1024;
/** The index of a large repository is longer than a review's other answers may be. */
const INDEX_LIMITS = { timeoutMs: 3000, maxBytes: 256 * 1024 * 1024 };
/** In `ls-files -v -s`: any tag but that of an ordinary or unmerged file, or else the mode of a submodule. */
const UNUSUAL_INDEX_ENTRY = /(?:^|\0)(?=[^HM]|. 160000)(.) (\d+) (\w+) \d\t([^\0]+)/g;
const SUBMODULE_MODE = '160000';
/** How many fields come before the path, by the first of them. https://git-scm.com/docs/git-status#_porcelain_format_version_2 */
const FIELDS_BEFORE_PATH: Readonly<Record<string, number>> = { 1: 8, u: 10, '?': 1, '!': 1 };

/** One path that differs from the last commit. A folder is ignored as a whole, or is a checkout of its own. */
export interface StatusEntry {
  readonly path: string;
  readonly state: 'tracked' | 'untracked' | 'ignored';
  readonly isFolder?: boolean;
  /** The file on disk differs from the index. */
  readonly isEdited?: boolean;
  readonly isMissing?: boolean;
  /** The index differs from the last commit. */
  readonly isStaged?: boolean;
  /** `<mode> <hash>` */
  readonly stagedVersion?: string;
  /** The last commit does not have the path. */
  readonly isNew?: boolean;
  /** An untracked file that the last commit has, and that was taken out of the index. */
  readonly wasTracked?: boolean;
  readonly isConflicted?: boolean;
  readonly overlookedAs?: 'assume-unchanged' | 'skip-worktree';
}

export interface Status {
  readonly entries: readonly StatusEntry[];
  /** Those that are checked out. */
  readonly submodules: readonly string[];
}

/** Lists what differs within `folder`, edits that git is told to overlook included. */
export function statusOf(repository: Repository, folder: string): Status {
  const pathspec = repository.relative(folder);
  // Git can restore what is deleted from both the index and the disk.
  const listed = listedByStatus(repository, pathspec).filter(({ wasTracked, isMissing }) => !(wasTracked && isMissing));
  const entries = new Map(listed.map((entry) => [entry.path, entry]));

  const { disk } = repository;
  const submodules: string[] = [];
  for (const [, tag = '', mode, hash, name = ''] of indexOf(repository, pathspec).matchAll(UNUSUAL_INDEX_ENTRY)) {
    const path = childOf(repository.top, name);
    if (mode === SUBMODULE_MODE) {
      if (disk.repositoryOf(path) === path) submodules.push(path);
    } else if (
      disk.kindOf(path) === 'file' &&
      !versionsOnDisk(path, disk, hash).some((each) => each.endsWith(` ${hash}`))
    ) {
      const overlookedAs = tag.toUpperCase() === 'S' ? 'skip-worktree' : 'assume-unchanged';
      entries.set(path, { ...entries.get(path), path, state: 'tracked', isEdited: true, overlookedAs });
    }
  }
  return { entries: [...entries.values()], submodules };
}

/** What `git status` itself lists. */
export function listedByStatus(repository: Repository, pathspec: string): StatusEntry[] {
  const flags = [
    '--porcelain=v2',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
    '--ignore-submodules=all',
  ];
  const result = repository.git.runWithoutFilters(repository.top, [
    ...QUOTED_PATHS,
    'status',
    ...flags,
    '--',
    pathspec,
  ]);
  if (!result?.ok) throw new CannotLook();
  const listed = result.output.split('\n').flatMap((line) => entryOf(line, repository) ?? []);
  const entries = new Map(listed.filter(({ wasTracked }) => !wasTracked).map((entry) => [entry.path, entry]));
  // A file that is deleted from the index, and is still there, is listed a second time.
  for (const { path } of listed.filter(({ wasTracked }) => wasTracked)) {
    const loose = entries.get(path);
    if (!loose) entries.set(path, { path, state: 'untracked', wasTracked: true, isMissing: true });
    else if (!loose.isFolder) entries.set(path, { ...loose, wasTracked: true });
  }
  return [...entries.values()];
}

/** The `<mode> <hash>` that git would give a file, with its line endings as they are and as git may store them. */
export function versionsOnDisk(path: string, disk: LocalDisk, hashLike = ''): string[] {
  const stats = disk.statsOf(path);
  if (stats?.isSymbolicLink()) {
    const destination = attempt(() => readlinkSync(encodePath(path), 'buffer'));
    return destination ? [`120000 ${gitBlobId(destination, hashLike)}`] : [];
  }
  if (!stats?.isFile() || stats.size > MAX_HASHED_BYTES) return [];
  const content = attempt(() => readFileSync(encodePath(path)));
  if (!content) return [];
  const withoutReturns = Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  const mode = stats.mode & 0o100 ? '100755' : '100644';
  return [content, withoutReturns].map((bytes) => `${mode} ${gitBlobId(bytes, hashLike)}`);
}

function indexOf({ git, top }: Repository, pathspec: string): string {
  const exit = git.spawn(top, ['ls-files', '-v', '-s', '-z', '--', pathspec], INDEX_LIMITS);
  if (!exit?.ok) throw new CannotLook();
  return decodePath(exit.stdout);
}

function entryOf(line: string, repository: Repository): StatusEntry | undefined {
  const fields = line.split(' ');
  const [kind = '', [index, tree] = '', , , indexMode, , , indexHash] = fields;
  const pathAt = FIELDS_BEFORE_PATH[kind];
  if (pathAt === undefined) return undefined;
  const printed = fields.slice(pathAt).join(' ');
  const path = repository.pathOf(printed);
  if (kind === '?' || kind === '!')
    return { path, state: kind === '?' ? 'untracked' : 'ignored', isFolder: /\/"?$/.test(printed) };
  if (kind === 'u') {
    const isMissing = repository.disk.kindOf(path) !== 'file';
    return { path, state: 'tracked', isConflicted: true, isEdited: !isMissing, isMissing };
  }
  if (index === 'D') return { path, state: 'untracked', wasTracked: true };
  return {
    path,
    state: 'tracked',
    isEdited: tree !== '.' && tree !== 'D',
    isMissing: tree === 'D',
    isStaged: index !== '.',
    stagedVersion: index === '.' ? undefined : `${indexMode} ${indexHash}`,
    isNew: index === 'A' || tree === 'A',
  };
}
