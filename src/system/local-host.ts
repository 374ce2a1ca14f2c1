import type { CleanOptions } from '../engine/interpreter/effect.ts';
import { matchesWildcard } from '../engine/paths/glob.ts';
import { displayPath, isWithin, type Machine } from '../engine/paths/machine.ts';
import { baseName, parentOf } from '../engine/paths/resolve.ts';
import { covers, type Target } from '../engine/paths/target.ts';
import type { Host, Loss } from '../engine/rules/context.ts';
import type { LocalDisk } from './disk.ts';
import { Git } from './git.ts';
import { type StatusEntry, statusOf } from './git-status.ts';
import { UnsavedWork } from './unsaved-work.ts';

function isCleaned({ path, state, isFolder }: StatusEntry, { folders, ignored, excluded }: CleanOptions): boolean {
  const isOfCleanedState = state === 'ignored' ? ignored !== 'keep' : state === 'untracked' && ignored !== 'only';
  const isExcluded = excluded.some((pattern) => matchesWildcard(pattern.replace(/^\/|\/$/g, ''), baseName(path)));
  return isOfCleanedState && (folders || !isFolder) && !isExcluded;
}

/** Answers one review's questions about this machine's files and repositories. */
export class LocalHost implements Host {
  readonly git: Git;
  private readonly unsaved: UnsavedWork;

  constructor(
    private readonly machine: Machine,
    private readonly disk: LocalDisk,
    gitProgram?: string,
    /** True for a file that is the agent's own scratch work of this turn, and of which a copy is saved. */
    readonly isOwnScratch: (path: string) => boolean = () => false,
  ) {
    this.git = new Git(machine, gitProgram);
    this.unsaved = new UnsavedWork(machine, disk, this.git);
  }

  readText = (path: string): string | undefined => this.disk.readText(path);
  readLink = (path: string): string | undefined => this.disk.readLink(path);
  kindOf = (path: string): ReturnType<LocalDisk['kindOf']> => this.disk.kindOf(path);
  repositoryOf = (folder: string): string | undefined => this.disk.repositoryOf(folder);

  unsavedWork(target: Target): Loss {
    return this.unsaved.find({ targets: [target], includes: () => true, entersCheckouts: true });
  }

  uncommittedEdits(folder: string, paths: readonly Target[], staged: boolean): Loss {
    return this.editedEntries(folder, paths, staged)?.map(({ path }) => displayPath(path, this.machine));
  }

  editedEntries(folder: string, paths: readonly Target[], staged: boolean): readonly StatusEntry[] | undefined {
    const isDiscarded = ({ path, state }: StatusEntry): boolean =>
      (state === 'edited' || (staged && state === 'staged')) &&
      (paths.length === 0 || paths.some((target) => covers(target, path, this.machine)));
    return this.inRepository(folder, (repository) => statusOf(this.git, repository, repository)?.filter(isDiscarded));
  }

  untrackedFiles(folder: string, targets: readonly Target[], options: CleanOptions): Loss {
    const includes = (entry: StatusEntry): boolean => isCleaned(entry, options);
    return this.inRepository(folder, (repository) =>
      this.unsaved.find(
        { targets, includes, entersCheckouts: options.nestedCheckouts, keepsHistory: true },
        repository,
      ),
    );
  }

  /** All that `git clean` would remove from the whole repository. */
  cleanedEntries(folder: string, options: CleanOptions): readonly StatusEntry[] | undefined {
    return this.inRepository(folder, (repository) =>
      statusOf(this.git, repository, repository)?.filter((entry) => isCleaned(entry, options)),
    );
  }

  stashes(folder: string, entry: string | undefined, format = '%gd: %gs'): Loss {
    return this.inRepository(folder, (repository) => {
      const all = this.lines(repository, ['stash', 'list', `--format=${format}`]);
      const index = /^(?:stash@\{)?(\d+)\}?$/.exec(entry ?? '')?.[1];
      return index === undefined ? all : all?.slice(Number(index), Number(index) + 1);
    });
  }

  commitAt(folder: string, ref: string): string | undefined {
    return this.lines(folder, ['rev-parse', '--quiet', '--verify', `${ref}^{commit}`])?.[0];
  }

  /** The hashes that the last commit has for these paths, or for all of its files. */
  committedHashes(repository: string, paths: readonly string[]): string[] {
    const lines = this.lines(repository, ['ls-tree', '-r', 'HEAD', '--', ...paths]) ?? [];
    return lines.map((line) => line.slice(line.indexOf('blob ') + 'blob '.length, line.indexOf('\t')));
  }

  /** True when a file has no edits, and no commit made after `commit` has changed it. */
  isUntouchedSince(path: string, commit: string): boolean {
    const repository = this.disk.repositoryOf(parentOf(path));
    if (!repository) return false;
    const changed = this.git.run(repository, ['diff', '--name-only', '-z', '--no-renames', `${commit}...HEAD`, '--']);
    if (!changed?.ok || `\0${changed.output}`.includes(`\0${path.slice(repository.length + 1)}\0`)) return false;
    return (
      statusOf(this.git, repository, repository)?.every((entry) => !isWithin(path, entry.path, this.machine)) ?? false
    );
  }

  orphanedCommits(folder: string, branch: string, movedTo: string | undefined): Loss {
    return this.inRepository(folder, (repository) => {
      const name = branch === 'HEAD' ? this.branchNames(folder).current : branch;
      const tip = name === undefined ? 'HEAD' : `refs/heads/${name}`;
      if (movedTo?.startsWith('-')) return undefined;
      // Git refuses a name that does not exist, unless a fetch from some remote brings it first.
      const isReachable = (): boolean =>
        this.git.run(repository, ['rev-parse', '--quiet', '--verify', `${movedTo}^{commit}`])?.ok !== false ||
        this.lines(repository, ['remote'])?.length !== 0;
      if (movedTo !== undefined && !isReachable()) return [];
      const others = [...(name ? [`--exclude=${name}`] : []), '--branches', '--tags', '--remotes'];
      const kept = [...others, ...(movedTo ? [movedTo] : [])];
      const lines = this.lines(repository, [
        'rev-list',
        '--ignore-missing',
        '--max-count=50',
        '--oneline',
        tip,
        '--not',
        ...kept,
        '--',
      ]);
      return lines?.map((line) => `commit ${line}`);
    });
  }

  branchNames(folder: string): { readonly current?: string; readonly main?: string } {
    const repository = this.disk.repositoryOf(folder);
    const follow = (ref: string): string | undefined =>
      repository ? this.lines(repository, ['symbolic-ref', '--quiet', ref])?.[0] : undefined;
    return {
      current: follow('HEAD')?.replace('refs/heads/', ''),
      main: follow('refs/remotes/origin/HEAD')?.replace('refs/remotes/origin/', ''),
    };
  }

  isCommitted(path: string, entry: string | undefined): boolean {
    const repository = this.disk.repositoryOf(parentOf(path));
    if (!repository) return false;
    const committed = this.git.run(repository, [
      'cat-file',
      'blob',
      `HEAD:${path.slice(repository.length).replace(/^\//, '')}`,
    ]);
    if (!committed?.ok) return false;
    if (entry !== undefined && committed.output.includes(JSON.stringify(entry))) return true;
    const withoutReturns = (text: string | undefined): string | undefined => text?.replaceAll('\r\n', '\n');
    return withoutReturns(committed.output) === withoutReturns(this.disk.readText(path));
  }

  /** Outside a repository, or in a folder that does not exist yet, there is nothing for git to discard. */
  private inRepository<T>(
    folder: string,
    look: (repository: string) => readonly T[] | undefined,
  ): readonly T[] | undefined {
    const repository = this.disk.repositoryOf(folder);
    if (!repository || this.disk.kindOf(folder) === 'missing')
      return this.disk.kindOf(folder) === 'unknown' ? undefined : [];
    return look(repository);
  }

  private lines(repository: string, args: readonly string[]): string[] | undefined {
    const result = this.git.run(repository, args);
    return result?.ok ? result.output.split('\n').filter(Boolean) : undefined;
  }
}
