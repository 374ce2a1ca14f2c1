import type { Reach } from '../../engine/interpreter/git-effects.ts';
import { isWithin, type Machine } from '../../engine/paths/machine.ts';
import { looksRegenerable } from '../../engine/paths/regenerable.ts';
import { baseName, childOf, parentOf } from '../../engine/paths/resolve.ts';
import { covers, fixedPart, type Target } from '../../engine/paths/target.ts';
import type { Repository } from './repository.ts';
import type { StatusEntry } from './status.ts';

/** An entry as the earlier steps of a call leave it. */
export interface WorkEntry extends StatusEntry {
  /** Where the content lies now, if the call moves it. */
  readonly movedFrom?: string;
  /** The content is not on disk yet. */
  readonly isForeseen?: boolean;
  /** It holds nothing unsaved but what the call writes. */
  readonly isWrittenByCall?: boolean;
  /** It may be tracked, staged or neither. */
  readonly isUncertain?: boolean;
}

/** The unsaved work in a repository's files and index, which the steps of a call change. No paths means all. */
export class Work {
  /** Paths that the call has emptied, which a search of an ignored folder must leave out. */
  readonly vacated = new Set<string>();
  /** They are no work to lose, until they are a commit. */
  private readonly stagedDeletions: string[] = [];
  private readonly byPath: Map<string, WorkEntry>;

  constructor(
    entries: readonly StatusEntry[],
    private readonly repository: Repository,
    private readonly machine: Machine,
  ) {
    this.byPath = new Map(entries.map((entry) => [entry.path, entry]));
  }

  entries(paths: readonly Target[] = []): WorkEntry[] {
    const all = [...this.byPath.values()];
    return paths.length === 0 ? all : all.filter(({ path }) => paths.some((each) => covers(each, path, this.machine)));
  }

  /** The entry for a path, or for the folder that it lies in. */
  entryAround(path: string): WorkEntry | undefined {
    for (let current = path; current.length > this.repository.top.length; current = parentOf(current)) {
      const entry = this.byPath.get(current);
      if (entry) return entry;
    }
    return undefined;
  }

  put(entries: readonly WorkEntry[]): void {
    for (const entry of entries) this.byPath.set(entry.path, entry);
  }

  write(path: string): void {
    const old = this.entryAround(path);
    if (old?.isFolder || this.repository.disk.kindOf(path) === 'folder') return;
    const state = this.stateAt(path);
    this.put([{ isWrittenByCall: !old, ...old, path, state, isEdited: true, isMissing: false, isForeseen: true }]);
  }

  delete(path: string): void {
    const old = this.byPath.get(path);
    if (old?.isFolder) return;
    this.vacated.add(path);
    if (old?.isStaged) this.put([{ ...old, isEdited: false, isMissing: true }]);
    else this.byPath.delete(path);
  }

  move(source: Target, destination: string): void {
    const around = source.glob ? undefined : this.entryAround(source.path);
    const isInIgnoredFolder = around?.isFolder && around.path !== source.path;
    const isFolder = this.repository.disk.kindOf(source.path) === 'folder';
    const moved = isInIgnoredFolder ? [{ ...around, path: source.path, isFolder }] : this.entries([source]);
    for (const entry of moved.filter(({ isMissing }) => !isMissing)) {
      const below = entry.path.slice(fixedPart(source).length);
      const path = (source.glob ? parentOf(destination) : destination) + below;
      this.vacated.add(entry.path);
      this.delete(entry.path);
      if (entry.isFolder) this.byPath.delete(entry.path);
      if (!isWithin(path, this.repository.top, this.machine)) continue;
      const { isForeseen, isWrittenByCall, movedFrom = entry.path } = entry;
      const stateThere = this.stateAt(path);
      // Work stays work in an ignored folder, and an ignored file may not be ignored under its new name.
      const isUncertain = entry.state === 'ignored' || stateThere === 'ignored';
      const stateBefore = entry.state === 'ignored' ? 'ignored' : 'untracked';
      const content = { movedFrom, isForeseen, isWrittenByCall, isFolder: entry.isFolder, isEdited: true };
      this.put([{ ...content, path, state: isUncertain ? stateBefore : stateThere, isUncertain }]);
    }
  }

  stage(paths: readonly Target[], takes: Reach): void {
    for (const entry of this.within(paths, takes)) {
      if (entry.overlookedAs) continue;
      const isNew = entry.isNew || (entry.state !== 'tracked' && !entry.wasTracked);
      const stagedVersion = entry.isEdited ? undefined : entry.stagedVersion;
      const staged = { isStaged: true, stagedVersion, isEdited: false, isConflicted: false, isNew };
      if (entry.isMissing && !entry.isNew) this.stagedDeletions.push(entry.path);
      if (entry.isMissing) this.byPath.delete(entry.path);
      else if (entry.state === 'ignored' || entry.isFolder) this.put([{ ...entry, isUncertain: true }]);
      else this.put([{ ...entry, ...staged, state: 'tracked', isUncertain: false }]);
    }
  }

  unstage(paths: readonly Target[]): void {
    for (const entry of this.entries(paths)) {
      if (!entry.isStaged && !entry.isNew && !entry.isConflicted && !entry.wasTracked) continue;
      const unstaged = { isStaged: false, stagedVersion: undefined, isEdited: true, isConflicted: false };
      if (entry.isMissing) this.byPath.delete(entry.path);
      else this.put([{ ...entry, ...unstaged, state: entry.isNew ? 'untracked' : 'tracked' }]);
    }
  }

  makeUncertain(paths: readonly Target[]): void {
    this.put(
      this.within(paths, 'untracked').map((entry) => ({ ...entry, isUncertain: true, overlookedAs: undefined })),
    );
  }

  /** Returns the paths that a commit would take. With `takesAll` they are then saved. */
  commit(takesAll: boolean): string[] {
    const taken = this.entries().filter(
      (entry) => entry.isStaged || entry.isUncertain || (!takesAll && entry.isEdited),
    );
    for (const entry of taken.filter(({ isStaged, isUncertain }) => takesAll && isStaged && !isUncertain)) {
      if (entry.isEdited) this.put([{ ...entry, isStaged: false, stagedVersion: undefined, isNew: false }]);
      else this.byPath.delete(entry.path);
    }
    return [...taken.map(({ path }) => path), ...this.stagedDeletions.splice(0)];
  }

  /** Returns what a stash would take. With `takesAll` it then leaves the working tree. */
  stash(paths: readonly Target[], takes: Reach, takesAll: boolean): WorkEntry[] {
    // Git refuses to stash during a conflict.
    if (this.entries().some(({ isConflicted }) => isConflicted)) return [];
    const isCheckout = ({ path }: WorkEntry): boolean =>
      this.repository.disk.kindOf(childOf(path, '.git')) !== 'missing';
    const taken = this.within(paths, takes).filter(
      (entry) => !entry.overlookedAs && !(entry.isFolder && isCheckout(entry)),
    );
    const isSure = ({ isUncertain, state }: WorkEntry): boolean =>
      !isUncertain || (takes !== 'tracked' && state !== 'ignored');
    for (const { path } of takesAll ? taken.filter(isSure) : []) this.byPath.delete(path);
    return taken;
  }

  /** True when one of the entries is a file of ignore rules, which git would put back as it was. */
  hasChangedIgnoreFile(paths: readonly Target[]): boolean {
    return this.entries(paths).some(({ path, state }) => state !== 'ignored' && baseName(path) === '.gitignore');
  }

  private within(paths: readonly Target[], takes: Reach): WorkEntry[] {
    return this.entries(paths).filter(({ state }) => state === 'tracked' || state === takes || takes === 'ignored');
  }

  /** How git would see a file that is put at a path. */
  private stateAt(path: string): WorkEntry['state'] {
    const around = this.entryAround(path);
    if (around) return around.state;
    if (this.repository.disk.kindOf(path) === 'file') return 'tracked';
    return looksRegenerable(this.repository.relative(path)) ? 'ignored' : 'untracked';
  }
}
