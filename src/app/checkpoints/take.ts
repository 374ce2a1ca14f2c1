import { childOf } from '../../engine/paths/resolve.ts';
import type { Checkout, Checkpoint, WorkspaceMemory, WriteScope } from '../../model/checkpoint.ts';
import { GIT_MODES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { HOUR_MS } from '../../model/time.ts';
import { contentIdOf } from '../../system/checkpoints/file-states.ts';
import { blobOfIndexLine, hasStagedChanges, trackedChangesIn } from '../../system/checkpoints/porcelain.ts';
import type { Guard } from '../guard.ts';
import type { LocalContext } from '../review/local-context.ts';
import type { Keeper } from './copier.ts';
import { Copier, NOT_KEEPING } from './copier.ts';
import { statesOf } from './file-contents.ts';
import { addNamedPaths } from './named-paths.ts';
import { PathSurvey } from './survey.ts';

/** Well within the time that harnesses allow a hook. */
export const CHECKPOINT_MS = 10_000;

export interface CheckpointRequest {
  readonly scope: WriteScope;
  /** For the look after a call, the checkpoint before it. */
  readonly before?: Checkpoint;
  /** When the turn began, if a large file that the call does not name may be copied. */
  readonly turnStart?: number;
  /** Only work out what would be saved. */
  readonly isTrial?: boolean;
}

export interface TakenCheckpoint {
  readonly checkpoint: Checkpoint;
  readonly copier: Copier;
  /** Huge folders that the user has not been told of. */
  readonly newlyLeftOut: readonly string[];
}

/** Notes the state of all that a call may change, and copies whatever git does not hold. */
export function takeCheckpoint(guard: Guard, context: LocalContext, request: CheckpointRequest): TakenCheckpoint {
  const { scope, before, isTrial } = request;
  const { machine, workspace, host } = context;
  const store = guard.stores.checkpoints;
  const takenAt = Date.now();
  const deadline = takenAt + guard.timeFor(CHECKPOINT_MS);
  const isWhole = scope.extent === 'workspace';
  const memory = isWhole ? store.memoryOf(workspace) : undefined;
  const checkedAt = memory?.checkedAt ?? 0;
  const checksCopies = takenAt - checkedAt > HOUR_MS || store.copies.droppedAt() >= checkedAt;
  const earlier = [memory?.latest, before].filter((each) => each !== undefined);
  const keeper = isTrial ? NOT_KEEPING : store.copies;
  const copier = new Copier({ keeper, earlier: earlier.map(({ files }) => files), checksCopies, deadline });

  const earlierCheckouts = (memory?.latest ?? before)?.checkouts.map((each) => withKeptPacks(each, copier)) ?? [];
  const knownHuge = new Set(Object.keys(stillHuge(memory, takenAt)));
  const keepPack = (pack: Buffer): string | undefined => copier.keep(pack);
  const survey = new PathSurvey({ machine, git: host.git, deadline, earlierCheckouts, knownHuge, before, keepPack });
  if (isWhole) survey.addWorkspace(scope.folders);
  const huge = survey.foldersThatAre('huge');
  const cleanFiles = addNamedPaths(survey, scope.targets, machine);
  for (const path in before?.files) survey.addPath(path);

  const largeCopies = { ...memory?.largeCopies };
  const files = statesOf({ survey, cleanFiles, copier, machine, largeCopies }, request);
  for (const checkout of survey.checkouts)
    keepStagedBlobs(checkout, {
      files,
      survey,
      copier,
      keeper,
      isKnown: !checksCopies && earlierCheckouts.some(({ status }) => status === checkout.status),
    });
  const gaps = [...survey.unread, ...survey.foldersThatAre('huge', 'installed')];
  const checkpoint = { takenAt, files, checkouts: survey.checkouts, repositories: [...survey.repositories], gaps };

  if (isWhole && !isTrial) {
    const leftOut = Object.fromEntries(huge.map((folder) => [folder, stillHuge(memory, takenAt)[folder] ?? takenAt]));
    const next = { latest: checkpoint, checkedAt: checksCopies ? takenAt : checkedAt, leftOut, largeCopies };
    if (!memory || !isSameMemory(memory, next)) attempt(() => store.remember(workspace, next));
  }
  return { checkpoint, copier, newlyLeftOut: isTrial ? [] : huge.filter((folder) => !memory?.leftOut[folder]) };
}

/** A huge folder is looked at again after an hour, since it may have shrunk. */
function stillHuge(memory: WorkspaceMemory | undefined, time: number): WorkspaceMemory['leftOut'] {
  return Object.fromEntries(Object.entries(memory?.leftOut ?? {}).filter(([, foundAt]) => time - foundAt < HOUR_MS));
}

/** A stash whose pack has gone must be packed again. */
function withKeptPacks(checkout: Checkout, copier: Copier): Checkout {
  const { refs } = checkout;
  const stashes = refs.stashes.filter(({ pack }) => pack !== undefined && copier.isKept(pack));
  return stashes.length === refs.stashes.length ? checkout : { ...checkout, refs: { tips: refs.tips, stashes } };
}

interface StagedSources {
  readonly files: Checkpoint['files'];
  readonly survey: PathSurvey;
  readonly copier: Copier;
  readonly keeper: Keeper;
  /** The last checkpoint had the same status, and its copies are still there. */
  readonly isKnown: boolean;
}

/** Once the index lets go of a version that is neither committed nor on disk, `git gc` may remove it. */
function keepStagedBlobs(checkout: Checkout, { files, survey, copier, keeper, isKnown }: StagedSources): void {
  if (isKnown || !hasStagedChanges(checkout.status)) return;
  const missing = [...trackedChangesIn(checkout.status).values()].flatMap(({ path, committed, index }) => {
    const onDisk = contentIdOf(files[childOf(checkout.top, path)] ?? null);
    const blobs = index.map(blobOfIndexLine).filter(({ gitMode }) => gitMode !== GIT_MODES.submodule);
    const isHeld = (blob: string, gitMode: string): boolean =>
      blob === committed?.blob || (blob === onDisk && gitMode !== GIT_MODES.link) || keeper.renew(blob);
    return blobs.filter(({ blob, gitMode }) => !isHeld(blob, gitMode)).map(({ blob }) => blob);
  });
  if (missing.length === 0) return;
  for (const [id, content] of survey.readerOf(checkout).blobs(missing)) copier.keep(content, id);
}

function isSameMemory(memory: WorkspaceMemory, next: WorkspaceMemory): boolean {
  const [files, filesBefore] = [next.latest.files, memory.latest.files];
  const paths = Object.keys(files);
  // An unchanged file is the very object of the last checkpoint.
  const isSame = (path: string): boolean =>
    files[path] === filesBefore[path] || JSON.stringify(files[path]) === JSON.stringify(filesBefore[path]);
  const restOf = ({ latest, checkedAt, leftOut, largeCopies }: WorkspaceMemory): string =>
    JSON.stringify([latest.checkouts, checkedAt, leftOut, largeCopies]);
  return paths.length === Object.keys(filesBefore).length && paths.every(isSame) && restOf(next) === restOf(memory);
}
