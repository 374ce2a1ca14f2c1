import { parseIfJson } from '../../formats/json.ts';
import type { CallKey } from '../../model/checkpoint.ts';
import { callKey } from '../../model/checkpoint.ts';
import { printable } from '../../model/display.ts';
import { lazy } from '../../model/lazy.ts';
import type { Aftermath } from '../../model/review.ts';
import { now } from '../../system/clock.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import type { OpenCall } from './look.ts';
import { lookAfter, openCallAt } from './look.ts';
import { finishAfterAnswer } from './pending-looks.ts';
import { mayHaveLostWork } from './unforeseen-loss.ts';

const keySchema = lazy(callKey);

export interface CallEnd {
  readonly callId: string;
  /** The harness has left the command running in the background. */
  readonly isStillRunning?: boolean;
}

const NOTHING_TO_TELL: Aftermath = { notices: [] };

/** Looks at what a call has changed, and records it. Only the first event that tells of its end counts. */
export function noteCallEnd(guard: Guard, end: CallEnd): Aftermath {
  const finish = (): Aftermath => {
    const key = takeRunning(guard, end.callId);
    const call = key && openCallAt(guard, key);
    return call ? closeCall(guard, call, end) : NOTHING_TO_TELL;
  };
  const { value = NOTHING_TO_TELL, notices } = bestEffort('note what the call changed', finish);
  const shown = (text: string): string => printable(guard.sanitize(text));
  return { loss: value.loss && shown(value.loss), notices: [...value.notices, ...notices].map(shown) };
}

/** Drops the checkpoint of a call that is known not to have run. */
export function noteCallRefused(guard: Guard, callId: string): void {
  const key = takeRunning(guard, callId);
  if (key) guard.stores.checkpoints.remove(key);
}

function takeRunning({ stores }: Guard, callId: string): CallKey | undefined {
  const note = stores.notes.take('running', callId);
  return note ? keySchema().parse(parseIfJson(note)) : undefined;
}

/** Where the process lives on, the answer waits only for a look that is quick, or may find a loss. */
function closeCall(guard: Guard, call: OpenCall, { isStillRunning }: CallEnd): Aftermath {
  if (!guard.options.afterAnswer) {
    const look = lookAfter(guard, call, { isStillRunning });
    look.record();
    return look;
  }
  const canWait = call.open.scope.extent === 'workspace' && !mayHaveLostWork(call.open.checkpoint);
  const laterFrom = canWait ? guard.stores.checkpoints.looks.nextFileTime(call.workspace) : undefined;
  const look = laterFrom === undefined ? lookAfter(guard, call, { isStillRunning }) : undefined;
  const { id, time, workspace } = call;
  finishAfterAnswer(
    guard,
    { id, time, workspace, isStillRunning, endedAt: now(), laterFrom: laterFrom ?? Date.now() },
    look,
  );
  return look ?? NOTHING_TO_TELL;
}
