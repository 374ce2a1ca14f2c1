import * as z from 'zod/mini';
import { parseIfJson } from '../../formats/json.ts';
import type { CallRecord, Changes, FileChange } from '../../model/checkpoint.ts';
import { printable } from '../../model/display.ts';
import { attempt } from '../../model/errors.ts';
import { shortId } from '../../model/ids.ts';
import { lazy } from '../../model/lazy.ts';
import type { Aftermath } from '../../model/review.ts';
import { contentIdOf } from '../../system/checkpoints/file-states.ts';
import { now } from '../../system/clock.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import { guardCommand } from '../guard-command.ts';
import { recordChanges } from '../recording.ts';
import type { LocalContext } from '../review/local-context.ts';
import { localContext } from '../review/local-context.ts';
import { isEmpty, isWorkFile } from './changes.ts';
import { changesBetween } from './compare.ts';
import { leftOutNotices, listedPaths, shownPath } from './messages.ts';
import { OverlappingCalls } from './overlapping.ts';
import { OwnWork } from './own-work.ts';
import { dropShredded } from './shredding.ts';
import { takeCheckpoint } from './take.ts';
import { unforeseenLosses } from './unforeseen-loss.ts';

const LOST_FILES_NAMED = 10;

const RunningCall = lazy(() => z.object({ id: z.string(), time: z.string(), workspace: z.string() }));

export interface CallEnd {
  readonly callId: string;
  /** The harness has left the command running in the background. */
  readonly isStillRunning?: boolean;
}

const NOTHING_TO_TELL: Aftermath = { notices: [] };

/** Looks at what a call has changed, and records it. Only the first event that tells of its end counts. */
export function noteCallEnd(guard: Guard, end: CallEnd): Aftermath {
  const finish = (): Aftermath => {
    const record = takeRunning(guard, end.callId);
    return record?.open ? closeRecord(guard, record, record.open, end) : NOTHING_TO_TELL;
  };
  const { value = NOTHING_TO_TELL, notices } = bestEffort('note what the call changed', finish);
  const shown = (text: string): string => printable(guard.sanitize(text));
  return { loss: value.loss && shown(value.loss), notices: [...value.notices, ...notices].map(shown) };
}

/** Drops the checkpoint of a call that is known not to have run. */
export function noteCallRefused(guard: Guard, callId: string): void {
  const record = takeRunning(guard, callId);
  if (record) guard.stores.checkpoints.remove(record);
}

function takeRunning({ stores }: Guard, callId: string): CallRecord | undefined {
  const note = stores.notes.take('running', callId);
  return note ? stores.checkpoints.get(RunningCall().parse(parseIfJson(note))) : undefined;
}

function closeRecord(guard: Guard, record: CallRecord, open: NonNullable<CallRecord['open']>, end: CallEnd): Aftermath {
  const { checkpoint: before, scope } = open;
  const store = guard.stores.checkpoints;
  const context = localContext(guard, { cwd: record.workspace, masksOutput: false });
  const taken = takeCheckpoint(guard, context, { scope, before });
  const seen = changesBetween(before, taken, scope, context);
  const others = lazy(() => new OverlappingCalls(guard, record, context.machine));
  const changes = { ...seen, files: seen.files.filter((change) => change.isNamed || !others().haveMade(change)) };
  // What a program does after its call has returned can still be restored, as if that call had not ended.
  const goesOn = end.isStillRunning || scope.outlivesCall;
  const ended = {
    ...record,
    wasStopped: false,
    endedAt: now(),
    open: goesOn ? { scope, checkpoint: taken.checkpoint } : undefined,
  };
  if (!isEmpty(changes)) store.put({ ...ended, changes });
  else if (goesOn) store.put(ended);
  else store.remove(record);

  if (changes.files.length > 0) {
    dropShredded(guard, context, scope.targets);
    recordChanges(guard, record.id, listedChanges(changes, context));
  }
  attempt(() => store.pruneIfDue());
  const sources = {
    before,
    after: taken.checkpoint,
    machine: context.machine,
    copies: store.copies,
    git: context.host.git,
  };
  const lost = unforeseenLosses(changes, sources).filter(({ path }) => !others().isNamedByRunningCall(path));
  return { loss: lossReport(guard, context, record, lost, changes), notices: leftOutNotices(taken, context.machine) };
}

function listedChanges({ files }: Changes, { machine }: LocalContext): Parameters<typeof recordChanges>[2] {
  const kindOf = ({ before, after }: FileChange): 'created' | 'changed' | 'deleted' => {
    if (!before) return 'created';
    return after ? 'changed' : 'deleted';
  };
  return files.filter(isWorkFile).map((change) => ({ path: shownPath(change.path, machine), change: kindOf(change) }));
}

function lossReport(
  guard: Guard,
  context: LocalContext,
  record: CallRecord,
  losses: readonly FileChange[],
  changes: Changes,
): string | undefined {
  const { machine, workspace } = context;
  const ownWork = lazy(() => new OwnWork(guard, workspace, record.session, record.id));
  const lost = losses.filter(({ path, before }) => !ownWork().isCreated(path, before));
  const repositories = changes.lostRepositories.map(
    (top) =>
      `The repository in ${top === workspace ? 'the workspace' : shownPath(top, machine)} is gone, and its history cannot be restored.`,
  );
  if (lost.length === 0) return repositories.length > 0 ? repositories.join(' ') : undefined;

  const paths = lost.map(({ path }) => path);
  const unsaved = lost.filter(({ before }) => contentIdOf(before) === undefined).map(({ path }) => path);
  return [
    `This call destroyed unsaved work that it did not name: ${listedPaths(paths, machine, LOST_FILES_NAMED)}.`,
    ...(unsaved.length > 0 ? [`No current copy was saved of ${listedPaths(unsaved, machine)}.`] : []),
    ...repositories,
    `To get it back: ${guardCommand(guard)} undo ${shortId(record.id)}`,
  ].join(' ');
}
