import { isLockfile } from '../../engine/paths/lockfiles.ts';
import { baseName } from '../../engine/paths/resolve.ts';
import type { CallRecord, FileChange, FileState } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import {
  contentIdOf,
  currentState,
  hasContent,
  isBefore,
  isSameState,
  statsAt,
} from '../../system/checkpoints/file-states.ts';
import type { Git } from '../../system/git.ts';
import type { Guard } from '../guard.ts';
import { isOwnChangeIn } from './changes.ts';
import { callsSince, turnStartOf } from './turns.ts';

/** A larger edit is work that someone may want to keep. */
const MAX_SCRATCH_LINES = 20;

interface Step extends FileChange {
  readonly isOwn: boolean;
}

/** What an agent's calls have done since the user's last prompt. */
export class OwnWork {
  /** Each path's changes, oldest first. */
  private readonly history = new Map<string, Step[]>();
  /** The contents that were there before the turn changed them. */
  private readonly earlierContents = new Set<string | undefined>();
  private readonly installedFolders: string[] = [];
  private readonly callTimes: { start: number; end: number }[] = [];
  /** Where each moved file came from. */
  private readonly moveSources = new Map<string, string>();

  constructor(
    private readonly guard: Guard,
    workspace: string,
    session: string | undefined,
    exceptCall?: string,
  ) {
    const turnStart = turnStartOf(guard, session);
    const records = turnStart === undefined ? [] : callsSince(guard, workspace, turnStart);
    for (const record of records.toReversed())
      if (record.id !== exceptCall) this.add(record, record.session === session);
    for (const [first] of this.history.values()) this.earlierContents.add(contentIdOf(first?.before ?? null));
  }

  /** True when this version of a file was made by the agent in this turn, from nothing. */
  isCreated(path: string, state: FileState | null): boolean {
    const steps = this.ownSteps(path, state);
    return steps?.[0]?.before === null;
  }

  /** True for a file that the agent created, or for its own small edit to a clean one, if the guard has a copy. */
  isScratch(path: string, git: Git, repository: string | undefined): boolean {
    if (this.isInstalledByOwnCall(path)) return true;
    const state = this.history.has(path)
      ? attempt(() => currentState(path, this.history.get(path)?.at(-1)?.after))
      : undefined;
    const [first] = (state && this.ownSteps(path, state)) ?? [];
    if (!state || !first || !this.isSaved(state)) return false;
    return first.before === null || (repository !== undefined && isSmallEdit(first, git, repository));
  }

  /** No checkpoint lists the files of an environment that a call has made, but one that names them saves them. */
  private isInstalledByOwnCall(path: string): boolean {
    const installed = this.installedFolders.some((folder) => path.startsWith(`${folder}/`));
    const changedAt = installed ? attempt(() => statsAt(path))?.ctimeMs : undefined;
    return (
      changedAt !== undefined &&
      this.callTimes.some(({ start, end }) => !isBefore(changedAt, start) && changedAt <= end + 1)
    );
  }

  private add({ changes, time, endedAt = time }: CallRecord, isOfSession: boolean): void {
    if (isOfSession) this.callTimes.push({ start: Date.parse(time), end: Date.parse(endedAt) });
    const files = changes?.files ?? [];
    const isOwnChange = isOwnChangeIn(files);
    for (const change of files) {
      const isOwn = isOfSession && isOwnChange(change);
      const isInstalled =
        !change.before && !change.isMovedIn && change.after?.kind === 'folder' && change.after.unlisted === 'installed';
      if (isOwn && isInstalled) this.installedFolders.push(change.path);
      if (change.movedTo) this.moveSources.set(change.movedTo, change.path);
      this.history.set(change.path, [...(this.history.get(change.path) ?? []), { ...change, isOwn }]);
    }
  }

  /** The changes that led to this version, if all are the agent's, with nobody else's in between and nothing older in them. */
  private ownSteps(path: string, state: FileState | null): readonly Step[] | undefined {
    const steps = this.history.get(path) ?? [];
    const isContinued = ({ after }: Step, at: number): boolean => {
      const next = steps[at + 1];
      return isSameState(after, next ? next.before : state);
    };
    const isOwn = steps.every((step, at) => step.isOwn && isContinued(step, at) && !this.holdsEarlierContent(step));
    return isOwn ? steps : undefined;
  }

  private holdsEarlierContent({ path, after, isMovedIn }: Step): boolean {
    if (isMovedIn && !this.cameFromOwnFile(path)) return true;
    const id = contentIdOf(after);
    const isEmptyFile = hasContent(after) && after.size === 0;
    const isBackAsItWas = id === contentIdOf(this.history.get(path)?.[0]?.before ?? null);
    return id !== undefined && !isEmptyFile && !isBackAsItWas && this.earlierContents.has(id);
  }

  private cameFromOwnFile(path: string, passed: readonly string[] = []): boolean {
    const source = this.moveSources.get(path);
    if (source === undefined || passed.includes(source)) return false;
    const steps = this.history.get(source) ?? [];
    const isOwn = ({ isOwn, isMovedIn }: Step): boolean =>
      isOwn && (!isMovedIn || this.cameFromOwnFile(source, [...passed, path]));
    return steps[0]?.before === null && steps.every(isOwn);
  }

  private isSaved(state: FileState): boolean {
    return (
      state.kind !== 'file' || (state.hash !== undefined && this.guard.stores.checkpoints.copies.renew(state.hash))
    );
  }
}

function isSmallEdit({ path, before }: FileChange, git: Git, repository: string): boolean {
  const name = path.slice(repository.length + 1);
  const committed = git.run(repository, ['rev-parse', '--quiet', '--verify', `HEAD:${name}`])?.output.trim();
  if (!committed || committed !== contentIdOf(before)) return false;
  if (isLockfile(baseName(path))) return true;
  const counts = git.runWithoutFilters(repository, [
    'diff',
    '--numstat',
    '--no-textconv',
    '--no-ext-diff',
    'HEAD',
    '--',
    name,
  ]);
  const [added, removed] = counts?.ok ? counts.output.split('\t', 2).map(Number) : [];
  return Math.max(added ?? Number.NaN, removed ?? Number.NaN) <= MAX_SCRATCH_LINES;
}
