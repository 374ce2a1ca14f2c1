import { readdirSync } from 'node:fs';
import { displayPath, isBelow, isWithin, type Machine } from '../engine/paths/machine.ts';
import { isBuildFolder, isGeneratedFile, mayHoldOwnFiles } from '../engine/paths/regenerable.ts';
import { baseName, childOf, parentOf } from '../engine/paths/resolve.ts';
import { isDatabaseFile, secretKindOf } from '../engine/paths/secret-files.ts';
import { covers, fixedPart, type Target } from '../engine/paths/target.ts';
import { counted } from '../model/display.ts';
import { attempt } from '../model/errors.ts';
import type { LocalDisk } from './disk.ts';
import type { Git } from './git.ts';
import { type StatusEntry, statusOf } from './git-status.ts';

/** One review looks at no more directory entries than this. */
const MAX_ENTRIES = 20_000;
/** A message names only a few files, so the search ends once it has this many. */
const ENOUGH_LOST = 50;

class CannotLook extends Error {}

export interface Selection {
  readonly targets: readonly Target[];
  /** Which of git's entries count at all. */
  includes(entry: StatusEntry): boolean;
  readonly entersCheckouts: boolean;
  /** Set when the outermost repository's own `.git` is left in place. */
  readonly keepsHistory?: boolean;
}

/** Finds content that git cannot restore and a build cannot regenerate. */
export class UnsavedWork {
  private entriesSeen = 0;
  private lost: string[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly disk: LocalDisk,
    private readonly git: Git,
  ) {}

  /** Undefined when the look fails or is too large, unless it has found a loss by then. */
  find(selection: Selection, repository?: string): readonly string[] | undefined {
    this.lost = [];
    try {
      for (const target of selection.targets) this.searchTarget({ ...selection, targets: [target] }, repository);
    } catch (error) {
      if (!(error instanceof CannotLook)) throw error;
      if (this.lost.length === 0) return undefined;
    }
    return [...new Set(this.lost)];
  }

  private searchTarget(selection: Selection, knownRepository: string | undefined): void {
    const start = fixedPart(selection.targets[0] as Target);
    const kind = this.disk.kindOf(start);
    if (kind === 'missing') return;
    if (kind === 'unknown') throw new CannotLook();
    const repository = knownRepository ?? this.disk.repositoryOf(kind === 'folder' ? start : parentOf(start));
    if (repository) this.searchRepository(repository, start, selection);
    else this.searchLoose({ path: start, state: 'untracked', isFolder: kind === 'folder' }, parentOf(start), selection);
  }

  private searchRepository(repository: string, start: string, selection: Selection): void {
    const entries = statusOf(this.git, repository, start);
    if (!entries) throw new CannotLook();
    const listed = new Map(entries.map((entry) => [entry.path, entry]));
    for (const entry of entries.filter((each) => selection.includes(each))) {
      if (entry.state === 'edited' || entry.state === 'staged') this.note(entry.path, selection);
      else if (isBelow(start, entry.path, this.machine))
        this.searchLoose(
          { ...entry, path: start, isFolder: this.disk.kindOf(start) === 'folder' },
          repository,
          selection,
        );
      else this.searchLoose(entry, repository, selection, listed);
    }
    if (!selection.entersCheckouts) return;
    for (const submodule of this.submodulesOf(repository)) {
      if (isWithin(submodule, start, this.machine) && this.disk.repositoryOf(submodule) === submodule)
        this.searchRepository(submodule, submodule, selection);
    }
    if (!selection.keepsHistory && this.selects(childOf(repository, '.git'), selection))
      this.noteLocalCommits(repository);
  }

  /** Searches a file or folder that git does not track. `listed` has entries that git reported on their own. */
  private searchLoose(
    entry: StatusEntry,
    root: string,
    selection: Selection,
    listed?: ReadonlyMap<string, StatusEntry>,
  ): void {
    if (this.lost.length >= ENOUGH_LOST) return;
    const { path, state } = entry;
    const folders = (entry.isFolder ? path : parentOf(path)).slice(root.length).split('/');
    const buildFolderAt = folders.findIndex(isBuildFolder);
    if (!entry.isFolder) {
      const isOwnWork =
        state === 'untracked' && !isGeneratedFile(baseName(path)) && (buildFolderAt < 0 || listed?.get(path) === entry);
      if (isOwnWork || this.isPrecious(path)) this.note(path, selection);
      return;
    }
    // A person may keep a `.env` or a database at the top of `build`, but not deep inside it or in `node_modules`.
    if (buildFolderAt >= 0 && !(buildFolderAt === folders.length - 1 && mayHoldOwnFiles(baseName(path)))) return;
    if (this.disk.kindOf(childOf(path, '.git')) !== 'missing') {
      if (selection.entersCheckouts)
        this.searchRepository(path, path, { ...selection, includes: () => true, keepsHistory: false });
      return;
    }
    for (const child of this.childrenOf(entry)) {
      if (!listed?.has(child.path)) this.searchLoose(child, root, selection, listed);
    }
  }

  private childrenOf({ path, state }: StatusEntry): StatusEntry[] {
    const children = attempt(() => readdirSync(path, { withFileTypes: true }));
    this.entriesSeen += children?.length ?? 0;
    if (!children || this.entriesSeen > MAX_ENTRIES) throw new CannotLook();
    const withContent = children.filter((child) => child.isDirectory() || child.isFile());
    return withContent.map((child) => ({ path: childOf(path, child.name), state, isFolder: child.isDirectory() }));
  }

  private submodulesOf(repository: string): string[] {
    const text = this.disk.readText(childOf(repository, '.gitmodules')) ?? '';
    const paths = [...text.matchAll(/^\s*path\s*=\s*(\S.*)/gm)].map(([, path = '']) => path.trim());
    return paths.filter((path) => !/(?:^|\/)\.{0,2}(?:\/|$)/.test(path)).map((path) => childOf(repository, path));
  }

  /** A linked worktree or submodule keeps its history elsewhere; a checkout with its own `.git` folder does not. */
  private noteLocalCommits(repository: string): void {
    if (this.disk.kindOf(childOf(repository, '.git')) !== 'folder') return;
    const result = this.git.run(repository, ['rev-list', '--count', '--all', '--not', '--remotes', '--tags']);
    if (!result?.ok) throw new CannotLook();
    const count = Number(result.output);
    if (count > 0) this.lost.push(`${counted(count, 'unpushed commit')} in ${displayPath(repository, this.machine)}`);
  }

  private isPrecious(path: string): boolean {
    const mayBeSecret = /env|key|secret|cred|rsa|id_|\.p|rc$|state|vars|account/i.test(baseName(path));
    return isDatabaseFile(path) || (mayBeSecret && secretKindOf({ path, glob: false }, this.machine) !== undefined);
  }

  private selects(path: string, { targets }: Selection): boolean {
    return targets.some((target) => covers(target, path, this.machine));
  }

  private note(path: string, selection: Selection): void {
    if (this.selects(path, selection)) this.lost.push(displayPath(path, this.machine));
  }
}
