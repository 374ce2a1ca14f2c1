import type { EffectOf, History, Write } from '../interpreter/effect.ts';
import type { EditsDiscard, GitStep, Reach, Staging } from '../interpreter/git-effects.ts';
import type { Machine } from '../paths/machine.ts';
import { isKnown, UNKNOWN } from '../paths/resolve.ts';
import { covers, type Target } from '../paths/target.ts';
import { oneOf } from '../word-lists.ts';

/** Only so many of a call's latest changes are followed, and so many of its commits and pushes looked at. */
const MAX_CHANGES = 500;
const MAX_LOOKS = 20;
const CHANGE_KINDS = ['write', 'delete', 'move', 'git', 'discard'];
const OVERWRITES: readonly EditsDiscard['how'][] = ['hard', 'overlay', 'restore', 'remove'];
const copiesFiles = oneOf('cp mv install rsync copy move copy-item move-item');

/** A file that differs from the last commit, as the steps of a call leave it. */
export interface ChangedFile {
  readonly path: string;
  readonly state: 'tracked' | 'untracked' | 'ignored';
  readonly isNew: boolean;
  /** Where the content lies before the call, unless the call replaces it. */
  readonly source?: string;
  /** What the call writes into it. */
  readonly written?: readonly Write[];
  /** The steps that stage it without force, if it was untracked. */
  readonly addedBy?: readonly History[];
  /** Something is staged for it before the call. */
  readonly isStaged?: boolean;
  /** The call has put that staged version back on disk. */
  readonly isAsStaged?: boolean;
}

/** The latest changes before an effect, the earliest first. Undefined once the call has had its share of looks. */
export function changesBefore(earlier: History | undefined): History[] | undefined {
  const changes: History[] = [];
  let looks = 0;
  for (let entry = earlier; entry; entry = entry.earlier) {
    const { kind } = entry.event;
    if ((kind === 'commit' || kind === 'push') && ++looks >= MAX_LOOKS) return undefined;
    if (changes.length < MAX_CHANGES && CHANGE_KINDS.includes(kind)) changes.push(entry);
  }
  return changes.reverse();
}

export function stagingsIn(changes: readonly History[]): Staging[] {
  return changes.flatMap(({ event }) => (event.kind === 'git' && stagingOf(event.step)) || []);
}

function stagingOf(step: GitStep): Staging | undefined {
  if (step.does === 'stage') return step;
  return step.does === 'change-index' ? step.mayStage : undefined;
}

/** Follows the files of a repository through the steps of a call, and into a commit. */
export class NextCommit {
  /** The versions that the call stages. */
  readonly staged = new Map<string, ChangedFile>();
  readonly working: Map<string, ChangedFile>;
  /** Each tells whether a step has replaced or dropped what was staged at a path before the call. */
  private readonly overrides: ((path: string) => boolean)[] = [];
  private readonly stashes: ChangedFile[][] = [];

  constructor(
    files: readonly ChangedFile[],
    private readonly machine: Machine,
    /** For a path that is not among the files. */
    private readonly isTracked: (path: string) => boolean,
  ) {
    this.working = new Map(files.map((file) => [file.path, file]));
  }

  /** True if the commit takes what is staged at a path before the call. */
  keepsStaged(path: string): boolean {
    return !this.overrides.some((overrides) => overrides(path));
  }

  follow(changes: readonly History[], { only }: Pick<EffectOf<'commit'>, 'only'> = {}): this {
    for (const change of changes) this.apply(change);
    if (only) {
      this.dropStaged((path) => !this.selects(only, path));
      // It also takes a file that has left the index, and that the last commit has.
      for (const file of this.within(only)) if (!file.isNew) this.working.set(file.path, { ...file, state: 'tracked' });
      this.stage({ paths: only, takes: 'tracked' });
    }
    return this;
  }

  private apply(change: History): void {
    const { event, cause } = change;
    if (event.kind === 'write') this.write(event, copiesFiles(cause.step?.program ?? ''));
    else if (event.kind === 'delete' && !event.partial) this.forget([event.target]);
    else if (event.kind === 'move') this.move(event.target, event.to.path);
    else if (event.kind === 'git') this.applyStep(event.step, change);
    else if (event.kind === 'discard' && event.discard.what === 'edits') this.discard(event.discard);
  }

  private discard({ paths, pathspecs, staged, how, isInexact, stashes, source }: EditsDiscard): void {
    const isWorkedOut = !isInexact && (paths.length > 0 || pathspecs.length === 0);
    if (!isWorkedOut || stashes || !OVERWRITES.includes(how)) return;
    if (staged) this.dropStaged((path) => this.selects(paths, path));
    for (const file of this.within(paths).filter(({ state }) => state === 'tracked')) {
      const inIndex = source ? undefined : this.staged.get(file.path);
      const isStagedBefore = !source && file.isStaged && this.keepsStaged(file.path);
      if (how === 'remove') this.working.set(file.path, { path: file.path, isNew: file.isNew, state: 'untracked' });
      else if (inIndex) this.working.set(file.path, inIndex);
      else if (isStagedBefore)
        this.working.set(file.path, { ...file, written: [], source: file.path, isAsStaged: true });
      else this.working.set(file.path, emptied(file));
    }
  }

  private stash(paths: readonly Target[], takes: Reach): void {
    const taken = this.within(paths).filter((file) => isInReach(file, takes));
    this.dropStaged((path) => this.selects(paths, path));
    this.stashes.push(taken);
    for (const { path, isNew, state } of taken) {
      const untracked = state === 'ignored' ? state : 'untracked';
      this.working.set(path, { path, isNew, state: isNew ? untracked : 'tracked' });
    }
  }

  /** Only new files come back staged. */
  private unstash(): void {
    for (const file of this.stashes.pop() ?? []) {
      this.working.set(file.path, file);
      if (file.isNew && file.state === 'tracked') this.staged.set(file.path, file);
    }
  }

  private applyStep(step: GitStep, change: History): void {
    const staging = stagingOf(step);
    if (staging) this.stage(staging, change);
    else if (step.does === 'unstage') this.unstage(step.paths, ({ isNew }) => isNew);
    else if (step.does === 'change-index' && step.untracks) this.unstage(step.paths, () => true);
    else if (step.does === 'stash' && step.takesAll) this.stash(step.paths, step.takes);
    else if (step.does === 'unstash') this.unstash();
    // What an earlier commit takes is that commit's own finding.
    else if (step.does === 'commit' && step.takesAll) this.dropStaged(() => true);
  }

  private write(write: Write, isCopy: boolean): void {
    const { path, glob } = write.target;
    if (glob || !isKnown(path)) return;
    const old = this.working.get(path) ?? this.unchanged(path);
    const original = isCopy && write.content.text === UNKNOWN ? write.content.origins[0]?.name : undefined;
    if (write.mode !== 'replace') this.working.set(path, { ...old, written: [...(old.written ?? []), write] });
    else this.working.set(path, { ...old, source: original, written: [write], isAsStaged: false });
  }

  private unchanged(path: string): ChangedFile {
    const isTracked = this.isTracked(path);
    return { path, state: isTracked ? 'tracked' : 'untracked', isNew: !isTracked };
  }

  private move(source: Target, destination: string): void {
    for (const file of this.within([source])) {
      this.working.set(file.path, emptied(file));
      const path = destination + file.path.slice(source.path.length);
      if (!source.glob) this.working.set(path, { ...file, ...this.unchanged(path) });
    }
  }

  private forget(paths: readonly Target[]): void {
    for (const file of this.within(paths)) this.working.set(file.path, emptied(file));
  }

  private stage({ paths, takes, except = [] }: Staging, change?: History): void {
    const isTaken = (path: string): boolean =>
      this.selects(paths, path) && !except.some((each) => covers(each, path, this.machine));
    const unchanged = new Set(
      [...this.working.values()].filter(({ isAsStaged }) => isAsStaged).map(({ path }) => path),
    );
    this.dropStaged((path) => isTaken(path) && !unchanged.has(path));
    for (const file of this.working.values()) {
      if (!isInReach(file, takes) || !isTaken(file.path)) continue;
      const staged: ChangedFile = { ...file, state: 'tracked', addedBy: addedByWith(file, takes, change) };
      this.working.set(file.path, staged);
      this.staged.set(file.path, staged);
    }
  }

  private unstage(paths: readonly Target[], untracks: (file: ChangedFile) => boolean): void {
    this.dropStaged((path) => this.selects(paths, path));
    for (const file of this.within(paths)) {
      if (!untracks(file)) this.working.set(file.path, { ...file, state: 'tracked' });
      else if (file.state === 'tracked') this.working.set(file.path, { ...file, state: 'untracked' });
    }
  }

  private dropStaged(isDropped: (path: string) => boolean): void {
    this.overrides.push(isDropped);
    for (const path of this.staged.keys()) if (isDropped(path)) this.staged.delete(path);
  }

  private within(paths: readonly Target[]): ChangedFile[] {
    return [...this.working.values()].filter(({ path }) => this.selects(paths, path));
  }

  /** No paths means all. */
  private selects(paths: readonly Target[], path: string): boolean {
    return paths.length === 0 || paths.some((each) => covers(each, path, this.machine));
  }
}

/** It adds nothing, but git goes on seeing its path as before. */
function emptied(file: ChangedFile): ChangedFile {
  return { ...file, written: [], source: undefined, isAsStaged: false };
}

function addedByWith({ state, addedBy }: ChangedFile, takes: Reach, change?: History): ChangedFile['addedBy'] {
  if (takes === 'ignored') return undefined;
  if (takes === 'tracked' || !change) return addedBy;
  return state === 'tracked' ? addedBy && [...addedBy.slice(-1), change] : [change];
}

function isInReach({ state }: ChangedFile, takes: Reach): boolean {
  return state === 'tracked' || takes === 'ignored' || takes === state;
}
