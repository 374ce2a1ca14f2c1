import { readFileSync } from 'node:fs';
import type { Addition, Additions } from '../../engine/additions/addition.ts';
import { additionOf } from '../../engine/additions/from-call.ts';
import { type ChangedFile, NextCommit, stagingsIn } from '../../engine/additions/next-commit.ts';
import type { EffectOf, History } from '../../engine/interpreter/effect.ts';
import { isWithin, type Machine } from '../../engine/paths/machine.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import { attempt } from '../../model/errors.ts';
import { encodePath } from '../byte-paths.ts';
import type { LocalDisk } from '../disk.ts';
import type { Git } from '../git.ts';
import { CannotLook, Repository } from '../loss/repository.ts';
import { IGNORE_FILE, RepositoryState } from '../loss/state.ts';
import { changedFiles, filesWithoutRepository, type Listing } from './changed-files.ts';
import { Intake } from './intake.ts';
import { additionsInPatch } from './patches.ts';

const MAX_FILE_BYTES = 1024 * 1024;
/** For all of one review's looks. */
const MAX_BYTES = 16 * 1024 * 1024;
/** Each changed file is compared with each path that the call names. This too is for all of one review's looks. */
const MAX_COMPARISONS = 2_000_000;
const MAX_COMMITS = 200;
/** A search for what a remote holds covers so many of the commits that a push builds on, and of the newest branches. */
const MAX_BASES = 5;
/** A commit that ends one of these takes over what the other side has. */
const OTHER_PARENTS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REBASE_HEAD'];
const REF_STEPS = ['switch', 'set-ref', 'merge', 'rename-current'];

/** Looks at what commits and pushes would add. One instance serves one review. */
export class AdditionLook {
  private bytesRead = 0;
  private comparisons = 0;

  constructor(
    private readonly machine: Machine,
    private readonly disk: LocalDisk,
    private readonly git: Git,
  ) {}

  /** Undefined when the look fails. */
  at(effect: EffectOf<'commit' | 'push'>, changes: readonly History[]): Additions | undefined {
    const top = this.topOf(effect.folder);
    const repository = new Repository(top, this.git, this.disk);
    const own = changes.filter(({ event }) => !('folder' in event) || this.isIn(event.folder, repository));
    const intake = new Intake(repository, own, this.machine);
    try {
      const { files, bases } =
        effect.kind === 'push' ? this.push(effect, own, repository) : this.commit(effect, own, repository);
      return {
        files,
        entersAsItIs: (file) => file.commit !== undefined || intake.takesAsItIs(file),
        heldAmong: (texts, paths) => heldAmong(texts, paths, bases(), repository),
      };
    } catch (error) {
      if (error instanceof CannotLook) return undefined;
      throw error;
    }
  }

  /** Where there is no repository or no folder yet, the call is taken to make one. */
  private topOf(folder: string): string {
    return (this.disk.kindOf(folder) !== 'missing' && this.disk.repositoryOf(folder)) || folder;
  }

  private isIn(folder: string, { top }: Repository): boolean {
    return this.topOf(folder) === top || (!this.exists(top) && isWithin(folder, top, this.machine));
  }

  private exists(top: string): boolean {
    return this.disk.repositoryOf(top) === top;
  }

  private commit(commit: EffectOf<'commit'>, changes: readonly History[], repository: Repository): Found {
    const stages = commit.only || stagingsIn(changes).length > 0;
    const listing = stages ? this.listing(repository, changes) : undefined;
    const next = this.nextCommit(listing, repository).follow(changes, commit);
    const exists = this.exists(repository.top);
    const needsIndex = exists && (listing?.staged.some((path) => next.keepsStaged(path)) ?? true);
    const inIndex = needsIndex ? additionsInPatch(repository, 'diff', ['--cached']) : [];
    const parents = ['HEAD', ...OTHER_PARENTS.filter((name) => repository.hasGitFile(name))];
    return {
      files: [...inIndex.filter(({ path }) => next.keepsStaged(path)), ...this.stagedBy(next, repository)],
      bases: () => (exists ? parents : []),
    };
  }

  /** What the call's own commits add is their finding, unless they take the place of commits that exist. */
  private push({ revisions }: EffectOf<'push'>, changes: readonly History[], repository: Repository): Found {
    if (!this.exists(repository.top)) return { files: [], bases: () => [] };
    const unpushed = [...this.tipsOf(revisions, changes, repository), '--not', '--remotes', '--'];
    const limits = ['--root', '--ignore-missing', `--max-count=${MAX_COMMITS}`];
    const committed = additionsInPatch(repository, 'log', [...limits, '--format=commit %h', ...unpushed]).reverse();
    const bases = (): string[] => {
      const listed = (args: string[]): string[] => this.git.run(repository.top, args)?.output.split('\n') ?? [];
      const boundary = listed(['rev-list', '--boundary', '--ignore-missing', ...unpushed]).filter(
        (line) => line[0] === '-',
      );
      const newest = listed(['rev-list', '--no-walk', '--remotes']).filter(Boolean);
      return [...boundary.slice(0, MAX_BASES).map((line) => line.slice(1)), ...newest.slice(0, MAX_BASES)];
    };
    const steps = changes.flatMap(({ event }) => (event.kind === 'git' ? event.step : []));
    if (!steps.some((step) => step.does === 'rewind' || (step.does === 'commit' && step.amends)))
      return { files: committed, bases };
    return { files: this.rewritten(committed, changes, repository), bases };
  }

  /** After a rewind or an amendment, a file that the call stages again or takes out counts as the call leaves it. */
  private rewritten(committed: readonly Addition[], changes: readonly History[], repository: Repository): Addition[] {
    const { files } = this.listing(repository, changes);
    const unchanged = committed.map(
      ({ path, isNew }): ChangedFile => ({ path, isNew, state: 'tracked', source: path }),
    );
    const uncommitted = changes.filter(({ event }) => event.kind !== 'git' || event.step.does !== 'commit');
    const next = this.nextCommit({ files: [...unchanged, ...files], staged: [] }, repository).follow(uncommitted);
    const isGone = (path: string): boolean => files.some((file) => file.path === path && file.state !== 'tracked');
    const kept = committed.filter(({ path }) => next.keepsStaged(path) && !isGone(path));
    return [...kept, ...this.stagedBy(next, repository)];
  }

  private tipsOf(revisions: readonly string[], changes: readonly History[], repository: Repository): string[] {
    const movesRef = ({ event }: History): boolean =>
      event.kind === 'git' ? REF_STEPS.includes(event.step.does) : event.kind === 'discard' && 'name' in event.discard;
    const moves = changes.filter(movesRef);
    if (moves.length === 0) return [...revisions];
    const { refs } = new RepositoryState(repository, () => ({ entries: [], submodules: [] }), this.machine, moves);
    return revisions.flatMap((name) => (name.startsWith('--') ? name : (refs.tipOf(name)?.commits ?? [])));
  }

  private listing(repository: Repository, changes: readonly History[]): Listing {
    const changesRules = changes.some(({ event }) => 'target' in event && IGNORE_FILE.test(event.target.path));
    const exists = this.exists(repository.top);
    const listing = exists ? changedFiles(repository, changes, changesRules) : filesWithoutRepository(repository);
    const named = stagingsIn(changes).flatMap(({ paths }) => paths);
    this.comparisons += listing.files.length * (changes.length + named.length);
    if (this.comparisons > MAX_COMPARISONS) throw new CannotLook();
    return listing;
  }

  private nextCommit(listing: Listing | undefined, repository: Repository): NextCommit {
    // A file that git's status does not list is tracked and unchanged, or else lies in an ignored folder.
    const isTracked = (path: string): boolean =>
      listing !== undefined &&
      this.disk.kindOf(path) === 'file' &&
      this.exists(repository.top) &&
      !listing.ignoredFolders?.some((folder) => isWithin(path, folder, this.machine));
    return new NextCommit(listing?.files ?? [], this.machine, isTracked);
  }

  private stagedBy({ staged }: NextCommit, { top }: Repository): Addition[] {
    const files = [...staged.values()].filter(({ path }) => isWithin(path, top, this.machine));
    return files.map((file) => additionOf(file, file.source && this.textAt(file.source)));
  }

  /** Undefined for a file that is binary, or past a limit. Git stores nothing of what a link leads to. */
  private textAt(path: string): string | undefined {
    const stats = isKnown(path) ? this.disk.statsOf(path) : undefined;
    if (!stats?.isFile()) return stats && '';
    if (stats.size > MAX_FILE_BYTES || this.bytesRead + stats.size > MAX_BYTES) return undefined;
    this.bytesRead += stats.size;
    const bytes = attempt(() => readFileSync(encodePath(path)));
    return bytes?.includes(0) ? undefined : bytes?.toString();
  }
}

interface Found {
  readonly files: readonly Addition[];
  /** The commits whose content counts as held already. */
  bases(): readonly string[];
}

/** The texts go to git on its standard input, where other processes cannot see them. */
function heldAmong(
  texts: readonly string[],
  paths: readonly string[],
  bases: readonly string[],
  repository: Repository,
): Set<string> {
  const flags = ['--fixed-strings', '--only-matching', '--text', '--no-textconv', '--no-color', '-h', '-f', '-'];
  const held = new Set<string>();
  // A search of the whole tree is slow in a large repository, and most texts that are held are in their own file.
  for (const within of [paths.filter((path) => path.isWellFormed()), []]) {
    const sought = texts.filter((text) => !held.has(text) && isKnown(text));
    if (sought.length === 0 || bases.length === 0) break;
    const args = ['grep', '--no-recurse-submodules', ...flags, ...bases, '--'];
    const named = within.map((path) => repository.relative(path));
    const output = repository.git.run(repository.top, [...args, ...named], `${sought.join('\n')}\n`)?.output ?? '';
    for (const text of sought) if (output.includes(text)) held.add(text);
  }
  return held;
}
