import type { Machine } from '../../engine/paths/machine.ts';
import { isWithin } from '../../engine/paths/machine.ts';
import { selectedBy } from '../../engine/write-scope.ts';
import type { FileState, StateOf, WriteScope } from '../../model/checkpoint.ts';
import { LARGE_FILE_BYTES, MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { contentIdOf, statsAt } from '../../system/checkpoints/file-states.ts';
import type { Copier } from './copier.ts';
import type { CleanFile } from './named-paths.ts';
import type { PathSurvey } from './survey.ts';

export interface ContentSources {
  readonly survey: PathSurvey;
  readonly cleanFiles: ReadonlyMap<string, CleanFile>;
  readonly copier: Copier;
  readonly machine: Machine;
  /** When each large file was last copied. It is brought up to date. */
  readonly largeCopies: Record<string, number>;
}

export interface ContentRequest {
  readonly scope: WriteScope;
  /** When the turn began, if a large file that the call does not name may be copied. */
  readonly turnStart?: number;
}

type UnreadFile = readonly [path: string, state: StateOf<'file'>];

const sizeOf = ([, { size = 0 }]: UnreadFile): number => size;

/** The state of each path that a survey found. Files that have changed are copied: small ones first, so that a large one cannot crowd them out. */
export function statesOf(sources: ContentSources, request: ContentRequest): Record<string, FileState | null> {
  const { survey, cleanFiles, copier, machine } = sources;
  const isShredded = selectedBy(
    request.scope.targets.filter(({ use }) => use === 'shred'),
    machine,
  );
  const states: Record<string, FileState | null> = {};
  const changed: UnreadFile[] = [];
  let keptLargeBytes = 0;
  for (const [path, state] of survey.found) {
    const clean = cleanFiles.get(path);
    if (state?.kind !== 'file' || isShredded(path)) states[path] = state;
    else if (clean) states[path] = { ...state, ...clean, kind: 'committed' };
    else {
      const unchanged = copier.unchanged(path, state);
      states[path] = unchanged ?? state;
      if (!unchanged) changed.push([path, state]);
      else if ((state.size ?? 0) > LARGE_FILE_BYTES) keptLargeBytes += state.size ?? 0;
    }
  }
  if (changed.length > 0) Object.assign(states, copiedStates(changed, keptLargeBytes, sources, request));
  return states;
}

function copiedStates(
  changed: readonly UnreadFile[],
  keptLargeBytes: number,
  { survey, copier, machine, largeCopies }: ContentSources,
  { scope, turnStart }: ContentRequest,
): Record<string, FileState | null> {
  const isNamed = selectedBy(scope.targets, machine);
  const isInMadeRepository = (path: string): boolean =>
    survey.madeRepositories.some((top) => isWithin(path, top, machine));
  const states: Record<string, FileState | null> = {};
  const unnamedLarge: UnreadFile[] = [];
  for (const file of changed.toSorted((one, other) => sizeOf(one) - sizeOf(other))) {
    const [path, state] = file;
    if (isInMadeRepository(path)) continue;
    if (sizeOf(file) <= LARGE_FILE_BYTES || isNamed(path)) states[path] = copier.copied(path, state);
    else unnamedLarge.push(file);
  }

  // Without a bound on them all, a folder of videos would fill the store a little more with each turn.
  let largeBytes = keptLargeBytes;
  for (const file of unnamedLarge) {
    const [path, state] = file;
    largeBytes += sizeOf(file);
    const isDue = turnStart !== undefined && (largeCopies[path] ?? 0) < turnStart && largeBytes <= MAX_CALL_BYTES;
    const saved = isDue ? copier.copied(path, state) : copier.uncopied(path, state);
    if (saved.hash) largeCopies[path] = Date.now();
    states[path] = saved;
  }
  // Another program may have removed a file since it was listed.
  for (const [path, state] of Object.entries(states)) {
    if (contentIdOf(state) === undefined && !attempt(() => statsAt(path))) states[path] = null;
  }
  for (const path in largeCopies) if (!survey.found.get(path)) delete largeCopies[path];
  return states;
}
