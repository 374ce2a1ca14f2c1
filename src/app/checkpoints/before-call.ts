import type { Effect } from '../../engine/interpreter/effect.ts';
import { isKnown } from '../../engine/paths/resolve.ts';
import type { Verdict } from '../../engine/verdict.ts';
import { isShredder, writeScopeOf } from '../../engine/write-scope.ts';
import type { WriteScope } from '../../model/checkpoint.ts';
import type { Decision } from '../../model/decision.ts';
import { isStop } from '../../model/decision.ts';
import { shortened } from '../../model/display.ts';
import { attempt, messageOf } from '../../model/errors.ts';
import { lazy } from '../../model/lazy.ts';
import type { ReviewRequest } from '../../model/review.ts';
import { HOUR_MS } from '../../model/time.ts';
import type { Guard } from '../guard.ts';
import type { LocalContext } from '../review/local-context.ts';
import { packCommitsAtRisk } from './commits-at-risk.ts';
import { withExpectedContents } from './expected.ts';
import { leftOutNotices, listedPaths } from './messages.ts';
import { awaitLooks, takeUnsaid } from './pending-looks.ts';
import { Coverage, isUndoable } from './promise.ts';
import { dropShredded } from './shredding.ts';
import type { TakenCheckpoint } from './take.ts';
import { takeCheckpoint } from './take.ts';
import { turnStartOf } from './turns.ts';

const MAX_SUMMARY = 500;

/** What stands ready to undo a call. */
export interface Protection {
  readonly state: 'saved' | 'would-save' | 'nothing-to-save' | 'failed';
  /** What was saved, or why nothing could be, for the receipt. */
  readonly text?: string;
  /** How much of what the call was stopped for could be taken back. */
  readonly covers: 'all' | 'part' | 'workspace' | 'none';
  /** What the call is seen to destroy, and no copy holds. */
  readonly unsaved?: string;
  readonly notices: readonly string[];
}

export const UNPROTECTED: Protection = { state: 'nothing-to-save', covers: 'none', notices: [] };

export interface ReviewedCall {
  readonly id: string;
  readonly summary: string;
  /** As the harness is told it. */
  readonly action: Decision;
  readonly request: ReviewRequest;
  readonly verdict: Verdict;
}

/** Takes a checkpoint if the call may change files. For one that is denied, it only works out what that would hold. */
export function checkpointBefore(guard: Guard, context: LocalContext, call: ReviewedCall): Protection {
  const { machine, host } = context;
  const { effects, findings } = call.verdict;
  const site = { machine, topOf: (folder: string): string => host.repositoryOf(folder) ?? folder };
  const scope = guard.settings.checkpoints ? writeScopeOf(call.request.call, effects, site) : undefined;
  const stoppedFor = findings.filter(({ action }) => isStop(action)).map(({ effect }) => effect);
  const isTrial = call.action === 'deny';
  if (!scope || (isTrial && !stoppedFor.some((effect) => effect && isUndoable(effect)))) return UNPROTECTED;

  try {
    if (guard.options.attempt?.isRetry) dropFirstAttempt(guard, call.id);
    awaitLooks(guard, context.workspace);
    if (!isStop(call.action))
      dropShredded(
        guard,
        context,
        scope.targets.filter(({ isInScript }) => !isInScript),
      );
    const prompted = turnStartOf(guard, call.request.session);
    // Where the harness reports no prompts, an hour stands for a turn.
    const turnStart = prompted ? Date.parse(prompted) : Date.now() - HOUR_MS;
    const taken = takeCheckpoint(guard, context, { scope, turnStart, isTrial });
    if (!isTrial) openRecord(guard, context, call, scope, taken);

    const coverage = lazy(() => new Coverage(taken.checkpoint, site));
    const destroying = effects.filter(
      ({ kind, cause }) => ['delete', 'write', 'discard'].includes(kind) && !isShredder(cause),
    );
    const lost = [...new Set(destroying.flatMap((effect) => coverage().unsavedBy(effect) ?? []))];
    const unsaved = lost.length > 0 ? listedPaths(lost, machine) : undefined;
    const cause = taken.copier.failure ? `: ${messageOf(taken.copier.failure)}` : '';
    const warnings =
      unsaved && !isStop(call.action)
        ? [`This call cannot be undone in full, as no copy of ${unsaved} could be saved${cause}.`]
        : [];
    return {
      state: isTrial ? 'would-save' : 'saved',
      text: isTrial ? undefined : `saved a checkpoint${unsaved ? `, without ${unsaved}` : ''}`,
      covers: extentOf(stoppedFor, coverage),
      unsaved,
      notices: [...takeUnsaid(guard, context.workspace), ...leftOutNotices(taken, machine), ...warnings],
    };
  } catch (error) {
    const text = `no checkpoint could be saved: ${messageOf(error)}`;
    const notices = isStop(call.action) ? [] : [`This call cannot be undone, because ${text}.`];
    return { state: 'failed', text, covers: 'none', notices };
  }
}

function dropFirstAttempt({ stores: { checkpoints } }: Guard, id: string): void {
  for (const record of checkpoints.callsWithId(id)) checkpoints.remove(record);
}

/** `stoppedFor` has the effect of each finding that stops the call. */
function extentOf(stoppedFor: readonly (Effect | undefined)[], coverage: () => Coverage): Protection['covers'] {
  const extentFor = (effect: Effect | undefined): Protection['covers'] => {
    if (!effect || !isUndoable(effect)) return 'none';
    const unsaved = coverage().unsavedBy(effect);
    if (!unsaved) return 'target' in effect && !isKnown(effect.target.path) ? 'workspace' : 'none';
    if (unsaved.length === 0) return 'all';
    return coverage().savesNothingOf(effect) ? 'none' : 'part';
  };
  const [only = 'none', another] = new Set(stoppedFor.map(extentFor));
  return another ? 'part' : only;
}

function openRecord(
  guard: Guard,
  context: LocalContext,
  call: ReviewedCall,
  scope: WriteScope,
  taken: TakenCheckpoint,
): void {
  const { id, request, verdict } = call;
  const { checkpoints, notes } = guard.stores;
  const key = { id, time: new Date(taken.checkpoint.takenAt).toISOString(), workspace: context.workspace };
  const checkpoint = { ...taken.checkpoint, packs: packCommitsAtRisk(verdict.effects, taken, context) };
  checkpoints.put({
    ...key,
    summary: shortened(guard.sanitize(call.summary), MAX_SUMMARY),
    session: request.session,
    turn: turnStartOf(guard, request.session),
    wasStopped: isStop(call.action),
    open: {
      checkpoint,
      scope: { ...scope, targets: withExpectedContents(scope.targets, request.call, verdict.effects) },
    },
  });
  if (request.callId) notes.leave('running', request.callId, JSON.stringify(key));
  // The checkpoint is safe by now, whatever becomes of the housekeeping.
  attempt(() => checkpoints.pruneIfDue());
}
