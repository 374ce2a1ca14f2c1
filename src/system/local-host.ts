import type { Deletion, Discard, History } from '../engine/interpreter/effect.ts';
import { isWithin, type Machine } from '../engine/paths/machine.ts';
import { parentOf } from '../engine/paths/resolve.ts';
import type { Target } from '../engine/paths/target.ts';
import type { Host, Loss } from '../engine/rules/context.ts';
import { attempt } from '../model/errors.ts';
import type { LocalDisk } from './disk.ts';
import { Git } from './git.ts';
import { excessWithFiles, lostByDeletion } from './loss/deletions.ts';
import { lostByDiscard } from './loss/discards.ts';
import type { StatusEntry } from './loss/status.ts';
import { Survey } from './loss/survey.ts';

/** Answers one review's questions about this machine's files and repositories. */
export class LocalHost implements Host {
  readonly git: Git;
  private readonly survey: Survey;

  constructor(
    private readonly machine: Machine,
    private readonly disk: LocalDisk,
    gitProgram?: string,
    /** True for a file that is the agent's own scratch work of this turn, and of which a copy is saved. */
    readonly isOwnScratch: (path: string) => boolean = () => false,
  ) {
    this.git = new Git(machine, gitProgram);
    this.survey = new Survey(machine, disk, this.git, isOwnScratch);
  }

  readText = (path: string): string | undefined => this.disk.readText(path);
  readLink = (path: string): string | undefined => this.disk.readLink(path);
  kindOf = (path: string): ReturnType<LocalDisk['kindOf']> => this.disk.kindOf(path);
  repositoryOf = (folder: string): string | undefined => this.disk.repositoryOf(folder);

  isEmptyFile = (path: string): boolean => this.disk.statsOf(path)?.size === 0;

  unsavedWork(deletion: Pick<Deletion, 'target' | 'recursive' | 'bulk'>, earlier?: History): Loss {
    return lostByDeletion(deletion, earlier, this.survey);
  }

  lostByDiscard(discard: Discard, folder: string, earlier?: History): Loss {
    return lostByDiscard(discard, folder, earlier, this.survey);
  }

  tooLargeToSave(target: Target): Loss {
    return excessWithFiles(target, this.survey);
  }

  /** All that differs from the last commit. */
  statusEntries(folder: string): readonly StatusEntry[] | undefined {
    return this.inRepository(folder, (top) => attempt(() => this.survey.stateOf(top, []).status().entries));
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
    return this.statusEntries(repository)?.every((entry) => !isWithin(path, entry.path, this.machine)) ?? false;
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
