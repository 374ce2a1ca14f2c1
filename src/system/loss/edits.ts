import type { EditsDiscard } from '../../engine/interpreter/git-effects.ts';
import { isKnown, parentOf } from '../../engine/paths/resolve.ts';
import { covers } from '../../engine/paths/target.ts';
import { lazy } from '../../model/lazy.ts';
import { QUOTED_PATHS } from './repository.ts';
import type { Version } from './saved-versions.ts';
import type { RepositoryState } from './state.ts';
import { allOf, type UnsavedWork } from './unsaved-work.ts';
import type { WorkEntry } from './work.ts';

const SEQUENCE_MARKS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];
/** Before this, `switch --discard-changes` wrote over untracked files as `--force` does. */
const SPARES_UNTRACKED_SINCE = 'git version 2.34';

/** Works out what a command that writes over tracked files would take: a reset, checkout, restore, `rm` or `mv`. */
export class Overwrite {
  /** The commit that the files come from. Undefined for the index, and for one that cannot be seen. */
  private readonly source: string | undefined;
  /** The files that the pathspecs match, by git's own account. Undefined if one of them matches none. */
  private readonly matched = lazy(() => ({ paths: this.matchPathspecs() }));

  constructor(
    private readonly discard: EditsDiscard,
    private readonly folder: string,
    private readonly state: RepositoryState,
    private readonly loss: UnsavedWork,
  ) {
    const { source } = discard;
    this.source = source && isKnown(source) ? state.refs.tipToCheckOut(source)?.commits[0] : undefined;
  }

  addLoss(): void {
    const { discard, state, loss } = this;
    if (this.isRefused()) return;
    const entries = state.work().entries(discard.paths);
    const tracked = entries.filter((entry) => entry.state === 'tracked');
    const versions = this.written(tracked).flatMap((entry) => this.versionsTaken(entry));
    loss.addVersions(versions, state, this.source);

    const isHit = (entry: WorkEntry): boolean => entry.isUncertain || discard.how === 'move-over';
    const loose = entries.filter((entry) => entry.state !== 'tracked' && isHit(entry));
    if (discard.how !== 'untrack')
      loss.addRemoved([...loose, ...this.inTheWay()], state, allOf(state.repository.top), this.source);
    this.addSubmodules();
  }

  /** True when git would stop with an error before it changes anything. */
  isRefused(): boolean {
    const { discard, state } = this;
    const [first] = discard.pathspecs;
    if (discard.mayBeRevision && first && state.refs.tipOf(first)) return true;
    if (!state.isFirstCommand) return false;
    const { source = 'HEAD' } = discard;
    if (source !== 'HEAD' && isKnown(source) && !this.source) return true;
    const entries = state.work().entries();
    if (discard.how === 'merge' || discard.how === 'keep') return this.wouldLoseLocalChanges(entries);
    if (discard.switches && this.refusesSwitch()) return true;
    if (discard.how === 'hard') return this.changesAny(entries.filter(({ overlookedAs }) => overlookedAs));
    if (discard.how === 'move-over' || entries.length === 0) return false;
    if (this.hasExactPathspecs && !this.matched().paths) return true;
    const comesFromIndex = !discard.source && !discard.staged;
    const needsMerged = comesFromIndex ? !discard.conflicts : !discard.staged && !this.source;
    return needsMerged && entries.some(({ path, isConflicted }) => isConflicted && this.selects(path));
  }

  private refusesSwitch(): boolean {
    const { repository } = this.state;
    if (SEQUENCE_MARKS.some((name) => repository.hasGitFile(name))) return true;
    if (this.discard.switches === 'forced' || !this.hasUntrackedInTheWay()) return false;
    const [version = ''] = repository.lines(['version']);
    return version.localeCompare(SPARES_UNTRACKED_SINCE, 'en', { numeric: true }) >= 0;
  }

  private hasUntrackedInTheWay(): boolean {
    return this.inTheWay().some(({ state }) => state === 'untracked');
  }

  /** `reset --merge` and `--keep` stop rather than write over an edit or an untracked file. */
  private wouldLoseLocalChanges(entries: readonly WorkEntry[]): boolean {
    const { source, state } = this;
    if (this.hasUntrackedInTheWay()) return true;
    if (this.discard.how === 'merge')
      return this.changesAny(entries.filter((each) => each.isEdited && !each.isConflicted));
    if (entries.some(({ isConflicted }) => isConflicted) || state.repository.hasGitFile('MERGE_HEAD')) return true;
    const changed = new Set(source ? state.repository.changedBetween('HEAD', source) : []);
    return entries.some(({ path, isEdited, isStaged }) => (isEdited || isStaged) && changed.has(path));
  }

  /** True when the source differs from the index for one of the entries. */
  private changesAny(entries: readonly WorkEntry[]): boolean {
    if (entries.length === 0) return false;
    const changed = new Set(this.differFromIndex('ADMT'));
    return entries.some(({ path }) => changed.has(path));
  }

  /** `D` is a path that only the source has. */
  private differFromIndex(filter: string): string[] {
    const flags = ['--cached', '--name-only', '--no-renames', `--diff-filter=${filter}`];
    return this.source ? this.state.repository.paths(['diff-index', ...flags, this.source, '--']) : [];
  }

  /** The tracked entries that the command reaches. */
  private written(entries: readonly WorkEntry[]): WorkEntry[] {
    const { discard, source } = this;
    const isSkipped = ({ overlookedAs }: WorkEntry): boolean =>
      overlookedAs === 'skip-worktree' && discard.how !== 'move-over';
    const reached = entries.filter((entry) => !isSkipped(entry) && this.selects(entry.path));
    if (discard.how !== 'overlay' || !source || reached.length === 0) return reached;
    const paths = reached.map(({ path }) => path);
    const inSource = this.state.repository.versionsAt(source, paths);
    return reached.filter(({ path }) => inSource.has(path));
  }

  private versionsTaken(entry: WorkEntry): Version[] {
    const { how, staged, source, conflicts } = this.discard;
    const disk: Version[] = entry.isMissing ? [] : [{ entry, place: 'disk' }];
    const index: Version[] = entry.isStaged ? [{ entry, place: 'index' }] : [];
    if (how === 'keep' || how === 'untrack') return entry.isEdited || entry.isMissing ? index : [];
    if (entry.isUncertain) return [...disk, ...index];
    if (how === 'merge' && !entry.isStaged && !entry.isConflicted) return [];
    if (staged) return [...disk, ...index];
    if (source) return disk;
    return entry.isEdited && !(entry.isConflicted && conflicts === 'skip') ? disk : [];
  }

  /** Untracked and ignored entries that lie where the command puts a file or a folder. */
  private inTheWay(): WorkEntry[] {
    const { state, discard } = this;
    const entries = state.work().entries();
    const loose = entries.filter((entry) => entry.state !== 'tracked');
    if (loose.length === 0 || discard.how === 'remove' || discard.how === 'move-over') return [];
    const missing = entries.filter(({ isMissing }) => isMissing).map(({ path }) => path);
    const files = new Set([...this.differFromIndex('D'), ...missing].filter((path) => this.selects(path)));
    const { top, disk } = state.repository;
    const folders = new Set([...files].flatMap((path) => foldersAbove(path, top)));
    return loose.flatMap((entry) => {
      if ([entry.path, ...foldersAbove(entry.path, top)].some((path) => files.has(path))) return [entry];
      if (!folders.has(entry.path)) return [];
      if (!entry.isFolder) return [entry];
      const inside = [...files].filter((path) => path.startsWith(`${entry.path}/`) && disk.kindOf(path) !== 'missing');
      return inside.map((path) => ({ ...entry, path, isFolder: disk.kindOf(path) === 'folder' }));
    });
  }

  private addSubmodules(): void {
    const { discard, state, loss } = this;
    const submodules = state.status().submodules.filter((path) => this.selects(path));
    if (submodules.length === 0) return;
    if (discard.how === 'remove') {
      for (const submodule of submodules) loss.addCheckout(submodule, allOf(submodule));
      return;
    }
    const isForced = discard.how === 'hard' || discard.how === 'overlay' || discard.how === 'restore';
    if (!isForced || !(discard.entersSubmodules ?? state.repository.isOn('submodule.recurse'))) return;
    for (const submodule of submodules)
      addSubmoduleReset(submodule, state, loss, { source: this.source, isRecursive: true });
  }

  private get hasExactPathspecs(): boolean {
    return this.discard.pathspecs.length > 0 && !this.discard.isInexact;
  }

  private selects(path: string): boolean {
    const { discard, state } = this;
    const { machine } = this.loss.survey;
    const isCovered = discard.paths.length === 0 || discard.paths.some((target) => covers(target, path, machine));
    if (!this.hasExactPathspecs || state.isChanged || discard.how === 'move-over') return isCovered;
    return this.matched().paths?.has(path) ?? isCovered;
  }

  private matchPathspecs(): Set<string> | undefined {
    const { repository } = this.state;
    const withSource = this.source ? [`--with-tree=${this.source}`] : [];
    const command = [
      '--no-literal-pathspecs',
      ...QUOTED_PATHS,
      'ls-files',
      '--full-name',
      '--error-unmatch',
      ...withSource,
    ];
    const lines = repository.tryLines([...command, '--', ...this.discard.pathspecs], this.folder);
    return lines && new Set(lines.map((line) => repository.pathOf(line)));
  }
}

/** A submodule is forced to the commit that its parent has for it, in `source` or else in the index. */
export function addSubmoduleReset(
  submodule: string,
  parent: RepositoryState,
  loss: UnsavedWork,
  { source = '', isRecursive }: { readonly source?: string; readonly isRecursive: boolean },
): void {
  const state = loss.survey.stateOf(submodule, loss.history);
  const recorded = parent.repository.resolve(`${source}:${parent.repository.relative(submodule)}`);
  // Git fetches a commit that the submodule lacks.
  const commit = recorded && state.repository.resolve(`${recorded}^{commit}`);
  const reset = { what: 'edits', paths: [], pathspecs: [], staged: true, how: 'hard' } as const;
  new Overwrite(
    { ...reset, source: commit ?? 'HEAD', entersSubmodules: isRecursive },
    submodule,
    state,
    loss,
  ).addLoss();
  if (state.refs.current === 'HEAD')
    loss.addOrphans(state.refs.orphanedBy('HEAD', commit ? state.refs.tipOf(commit) : undefined));
}

function foldersAbove(path: string, top: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(path); folder.length > top.length; folder = parentOf(folder)) folders.push(folder);
  return folders;
}
