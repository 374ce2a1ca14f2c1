import type { CleanDiscard } from '../../engine/interpreter/git-effects.ts';
import { resolvedFrom } from '../../engine/paths/git-layout.ts';
import { isWithin, type Machine } from '../../engine/paths/machine.ts';
import { parentOf } from '../../engine/paths/resolve.ts';
import { covers, fixedPart, type Target } from '../../engine/paths/target.ts';
import { QUOTED_PATHS, unquoted } from './repository.ts';
import type { RepositoryState } from './state.ts';
import { allOf, type UnsavedWork } from './unsaved-work.ts';
import type { WorkEntry } from './work.ts';

const WOULD_REMOVE = 'Would remove ';
const IGNORED_FLAGS = { keep: [], also: ['-x'], only: ['-X'] };

/** What `git clean` takes. Its own dry run says so best, since it can take a whole folder for one path in it. */
export function addCleaned(discard: CleanDiscard, folder: string, state: RepositoryState, loss: UnsavedWork): void {
  const { repository } = state;
  const { force } = discard.options;
  if (force === 0 && state.isFirstCommand && repository.isOn('clean.requireForce') !== false) return;
  const removed = dryRun(discard, folder, state);
  if (removed.size === 0 && !state.isChanged && !state.ignores.more) return;

  const work = state.work();
  const isRemoved = (path: string): boolean =>
    removed.has(path) || (path.length > repository.top.length && isRemoved(parentOf(path)));
  const unchanged = new Set<WorkEntry>(state.status().entries);
  const isTaken = (entry: WorkEntry): boolean => {
    if (entry.state === 'tracked' && !entry.isUncertain) return false;
    const isAsNow = unchanged.has(entry) && !rulesMayChangeFor(entry, discard, state);
    const isSelected = (isAsNow && !discard.isInexact) || isReached(entry, discard, loss.survey.machine);
    return isSelected && (isAsNow ? isRemoved(entry.path) : mayBeCleaned(entry, discard, state));
  };
  const entersCheckouts = force > 1;
  loss.addRemoved(work.entries().filter(isTaken), state, allOf(repository.top, entersCheckouts));
  for (const path of removed) {
    const around = work.entryAround(path);
    if (around?.isFolder && around.path !== path) loss.addRemoved([around], state, allOf(path, entersCheckouts));
  }
}

/** The paths that git would remove, as the repository is now. */
function dryRun(
  { options, pathspecs, isInexact }: CleanDiscard,
  folder: string,
  { repository }: RepositoryState,
): Set<string> {
  const flags = [
    ...(options.force > 1 ? ['-ff'] : []),
    ...(options.folders ? ['-d'] : []),
    ...IGNORED_FLAGS[options.ignored],
    ...options.excluded.map((pattern) => `--exclude=${pattern}`),
  ];
  const command = ['--no-literal-pathspecs', ...QUOTED_PATHS, 'clean', '--dry-run', ...flags, '--'];
  const lines = repository.lines([...command, ...(isInexact ? [':/'] : pathspecs)], folder);
  const printed = lines.filter((line) => line.startsWith(WOULD_REMOVE)).map((line) => line.slice(WOULD_REMOVE.length));
  return new Set(printed.map((path) => resolvedFrom(folder, unquoted(path))));
}

function rulesMayChangeFor(entry: WorkEntry, { options }: CleanDiscard, { ignores }: RepositoryState): boolean {
  if (options.ignored === 'keep') return entry.state === 'ignored' && ignores.fewer;
  return options.ignored === 'only' && entry.state === 'untracked' && ignores.more;
}

function isReached({ path }: WorkEntry, { paths }: CleanDiscard, machine: Machine): boolean {
  const reaches = (target: Target): boolean =>
    covers(target, path, machine) || isWithin(fixedPart(target), path, machine);
  return paths.length === 0 || paths.some(reaches);
}

/** For an entry that an earlier step changes, which the dry run does not know of. */
function mayBeCleaned(entry: WorkEntry, discard: CleanDiscard, state: RepositoryState): boolean {
  const { ignored } = discard.options;
  if (ignored === 'also' || entry.isUncertain || rulesMayChangeFor(entry, discard, state)) return true;
  return (entry.state === 'ignored') === (ignored === 'only');
}
