import type { History } from '../../engine/interpreter/effect.ts';
import { displayPath, isBelow, isWithin } from '../../engine/paths/machine.ts';
import { isBuildFolder, isGeneratedFile, mayHoldOwnFiles } from '../../engine/paths/regenerable.ts';
import { baseName, childOf, parentOf } from '../../engine/paths/resolve.ts';
import { isPreciousFile } from '../../engine/paths/secret-files.ts';
import type { Loss } from '../../engine/rules/context.ts';
import { counted } from '../../model/display.ts';
import type { Tip } from './refs.ts';
import { CannotLook, type Repository } from './repository.ts';
import { unsavedAmong, type Version } from './saved-versions.ts';
import type { RepositoryState } from './state.ts';
import type { Child, Survey } from './survey.ts';
import type { WorkEntry } from './work.ts';

/** A message names only a few files, so the search ends once it has this many. */
const ENOUGH_LOST = 50;

/** The part of the disk that a command removes. */
export interface Extent {
  /** Everything removed lies at or below this path. */
  readonly start: string;
  includes(path: string): boolean;
  /** Checkouts nested in an untracked or ignored folder go too. */
  readonly entersCheckouts: boolean;
}

/** One search through files that git does not track. */
interface LooseSearch {
  readonly extent: Extent;
  readonly entry: WorkEntry;
  readonly state: RepositoryState | undefined;
  /** The folder below which names can mark build output. */
  readonly root: string;
}

export function allOf(start: string, entersCheckouts = true): Extent {
  return { start, includes: () => true, entersCheckouts };
}

/** Gathers what one command loses: content that git cannot restore and a build cannot regenerate. */
export class UnsavedWork {
  /** True for a secret file or database of which another copy stays. */
  hasTwin: (path: string) => boolean = () => false;
  private readonly lost = new Set<string>();
  private hasTallied = false;

  constructor(
    readonly survey: Survey,
    readonly history: readonly History[],
    /** The command names what it takes, and so may take the agent's own scratch work. */
    private readonly sparesScratch: boolean,
  ) {}

  /** Undefined when the look fails or is too large, unless it has found a loss by then. */
  gather(look: () => void): Loss {
    try {
      look();
      const excess = this.hasTallied ? this.survey.tally.excess() : undefined;
      if (excess) this.addText(`over ${excess.limit}, with ${this.shown(excess.largest)}`);
    } catch (error) {
      if (!(error instanceof CannotLook)) throw error;
      if (this.lost.size === 0) return undefined;
    }
    return [...this.lost];
  }

  addText(description: string): void {
    this.lost.add(description);
  }

  addPath(path: string): void {
    if (this.lost.size < ENOUGH_LOST) this.lost.add(this.shown(path));
  }

  addOrphans({ commits, work }: Tip): void {
    for (const commit of commits) this.addText(`commit ${commit}`);
    for (const path of work) this.addPath(path);
  }

  /** Adds versions of files, but for those that git holds or that are scratch work. */
  addVersions(versions: readonly Version[], state: RepositoryState, source?: string): void {
    const notScratch = versions.filter(({ entry }) => !this.isScratch(entry));
    for (const { entry } of unsavedAmong(notScratch, state, source)) this.addPath(entry.path);
  }

  /** Adds entries that are removed from the disk. `source` is a revision that takes their place. */
  addRemoved(entries: readonly WorkEntry[], state: RepositoryState, extent: Extent, source?: string): void {
    const files: Version[] = [];
    for (const entry of entries.filter(({ isMissing }) => !isMissing)) {
      const search = { extent, entry, state, root: state.repository.top };
      if (entry.isFolder) this.searchFolder(search);
      else if (extent.includes(entry.path) && this.isWork(entry, search)) files.push({ entry, place: 'disk' });
    }
    this.addVersions(files, state, source);
  }

  /** Adds all that goes with part of a checkout, its submodules included. */
  addCheckout(top: string, extent: Extent): void {
    const { machine, disk } = this.survey;
    const state = this.survey.stateOf(top, this.history, isBelow(extent.start, top, machine) ? extent.start : top);
    this.addRemoved(state.work().entries(), state, extent);
    for (const submodule of state.status().submodules) {
      if (isWithin(submodule, extent.start, machine)) this.addCheckout(submodule, extent);
    }
    // A linked worktree or submodule keeps its history elsewhere; a checkout with its own `.git` folder does not.
    const history = childOf(top, '.git');
    const takesHistory = isWithin(history, extent.start, machine) && extent.includes(history);
    if (takesHistory && disk.kindOf(history) === 'folder') this.addLocalCommits(state.repository);
  }

  /** Outside a repository, everything but build output is work. */
  addWithoutRepository(extent: Extent): void {
    const entry: WorkEntry = { path: extent.start, state: 'untracked' };
    const search = { extent, entry, state: undefined, root: parentOf(extent.start) };
    this.searchLoose({ path: extent.start, isFolder: this.survey.disk.kindOf(extent.start) === 'folder' }, search);
  }

  /** Counts a file that the call names towards what is too large to save. */
  tallyNamed(path: string): void {
    this.tally(path, () => {
      const top = this.survey.disk.repositoryOf(parentOf(path));
      if (!top) return !displayPath(parentOf(path), this.survey.machine).split('/').some(isBuildFolder);
      const state = this.survey.stateOf(top, [], path);
      const entry = state.work().entryAround(path);
      return entry !== undefined && !this.buildFolderAround(parentOf(path), { entry, state, root: top });
    });
  }

  private searchFolder(search: LooseSearch): void {
    const { entry, extent } = search;
    const { machine, disk } = this.survey;
    if (isBelow(extent.start, entry.path, machine)) {
      const path = onDisk(extent.start, entry);
      if (disk.kindOf(path) !== 'missing') this.searchLoose({ path, isFolder: disk.kindOf(path) === 'folder' }, search);
    } else if (isWithin(entry.path, extent.start, machine)) {
      this.searchLoose({ path: entry.movedFrom ?? entry.path, isFolder: true }, search);
    }
  }

  private searchLoose({ path, isFolder }: Child, search: LooseSearch): void {
    const { entry, extent, state } = search;
    if (this.lost.size >= ENOUGH_LOST || (!entry.movedFrom && state?.work().vacated.has(path))) return;
    if (!isFolder) {
      const file = { ...entry, path: afterMove(path, entry), movedFrom: path };
      if (extent.includes(file.path) && this.isWork(file, search) && !this.isScratch(file)) this.addPath(file.path);
      return;
    }
    const buildFolder = this.buildFolderAround(path, search);
    if (buildFolder && !mayHoldPreciousFiles(path, buildFolder)) return;
    if (this.survey.disk.kindOf(childOf(path, '.git')) === 'missing') {
      for (const child of this.survey.childrenOf(path)) this.searchLoose(child, search);
    } else if (extent.entersCheckouts) {
      this.addCheckout(path, entry.movedFrom ? allOf(path) : extent);
    }
  }

  /** Whatever is neither work nor build output is counted towards what is too large to save. */
  private isWork({ path, state, movedFrom = path }: WorkEntry, search: LooseSearch): boolean {
    if (state === 'tracked') return true;
    const folder = parentOf(movedFrom);
    const buildFolder = (): string | undefined => this.buildFolderAround(folder, search);
    if (state === 'untracked' && !isGeneratedFile(baseName(path)) && !buildFolder()) return true;
    if (isPreciousFile(movedFrom, this.survey.machine)) {
      const around = path === search.extent.start ? undefined : buildFolder();
      return (!around || mayHoldPreciousFiles(folder, around)) && !this.hasTwin(movedFrom);
    }
    this.tally(movedFrom, () => !buildFolder());
    return false;
  }

  /** The outermost build folder at or above a folder. In a repository, only one that git ignores counts. */
  private buildFolderAround(folder: string, { entry, state, root }: Omit<LooseSearch, 'extent'>): string | undefined {
    if (state && entry.state !== 'ignored') return undefined;
    const ignoredFrom = entry.isFolder ? (entry.movedFrom ?? entry.path) : undefined;
    let current = root;
    for (const name of folder.slice(root.length).split('/').filter(Boolean)) {
      current = childOf(current, name);
      if (!isBuildFolder(name)) continue;
      const isInIgnored = ignoredFrom !== undefined && isWithin(current, ignoredFrom, this.survey.machine);
      if (!state || isInIgnored || state.repository.ignoresAllIn(current)) return current;
    }
    return undefined;
  }

  private tally(path: string, isUnsaved: () => boolean): void {
    const bytes = this.survey.disk.statsOf(path)?.size ?? 0;
    const needsCopy = (): boolean => !(this.sparesScratch && this.survey.isOwnScratch(path)) && isUnsaved();
    this.survey.tally.add({ path, bytes, needsCopy });
    this.hasTallied = true;
  }

  private addLocalCommits(repository: Repository): void {
    const count = Number(repository.lines(['rev-list', '--count', '--all', '--not', '--remotes', '--tags'])[0]);
    if (count > 0) this.addText(`${counted(count, 'unpushed commit')} in ${this.shown(repository.top)}`);
  }

  private isScratch({ path, movedFrom = path, isWrittenByCall, isForeseen, isUncertain }: WorkEntry): boolean {
    if (!this.sparesScratch) return false;
    const comesFromGit = isForeseen && isUncertain;
    return isWrittenByCall || (!comesFromGit && this.survey.isOwnScratch(movedFrom));
  }

  private shown(path: string): string {
    return displayPath(path, this.survey.machine).toWellFormed();
  }
}

/** A person may keep a `.env` or a database at the top of `build`, but not deep inside it or in `node_modules`. */
function mayHoldPreciousFiles(folder: string, buildFolder: string): boolean {
  return folder === buildFolder && mayHoldOwnFiles(baseName(folder));
}

/** Where something in a folder that the call moves lies now. */
function onDisk(path: string, { path: folder, movedFrom = folder }: WorkEntry): string {
  return movedFrom + path.slice(folder.length);
}

function afterMove(path: string, { path: folder, movedFrom = folder }: WorkEntry): string {
  return folder + path.slice(movedFrom.length);
}
