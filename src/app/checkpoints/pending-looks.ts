import { isWithin } from '../../engine/paths/machine.ts';
import { linesOf } from '../../formats/lines.ts';
import type { PendingLook } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { now, pause } from '../../system/clock.ts';
import { sha256 } from '../../system/hash.ts';
import { isRunning } from '../../system/other-processes.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import type { Look, OpenCall } from './look.ts';
import { lookAfter, openCallAt } from './look.ts';
import { CHECKPOINT_MS } from './take.ts';

// The resident records what a call changed after it has answered. Until then the look is pending, on disk, so that any
// process which is about to change or to restore files can wait for it.

/** A look and its comparison each have a checkpoint's time. One that ends later could take others' changes for the call's. */
const LONGEST_LOOK_MS = 2 * CHECKPOINT_MS;
const POLL_MS = 1;

/** `taken` is the look, if it has been made already. */
export function finishAfterAnswer(
  guard: Guard,
  call: OpenCall,
  isStillRunning: boolean | undefined,
  taken: Look | undefined,
): void {
  const { id, time, workspace } = call;
  const pending = { id, time, workspace, isStillRunning, endedAt: now() };
  guard.stores.checkpoints.looks.add(pending);
  guard.options.afterAnswer?.(() =>
    finish(guard, pending, () => (taken ? { ...taken, notices: [] } : lookAfter(guard, call, isStillRunning))),
  );
}

/** Returns once no look is pending in, above or below a workspace; without one, anywhere. */
export function awaitLooks(guard: Guard, workspace?: string): void {
  const { looks } = guard.stores.checkpoints;
  const deadline = Date.now() + guard.timeFor(CHECKPOINT_MS);
  for (;;) {
    const pending = looks.all().filter(({ look }) => workspace === undefined || areNested(look.workspace, workspace));
    if (pending.length === 0) return;
    for (const { look, owner } of pending) {
      // Its call then counts as one whose end was never told, of which undo restores what is safe to.
      if (isTooLate(look) || Date.now() > deadline) looks.remove(look, owner);
      else if (!isRunning(owner) && looks.takeOver(look, owner)) finish(guard, look, () => lookAgain(guard, look));
    }
    if (Date.now() > deadline) return;
    pause(POLL_MS);
  }
}

/** What looks in the background have had no answer to tell the user in. */
export function takeUnsaid({ stores }: Guard, workspace: string): string[] {
  return stores.notes.take('unsaid', sha256(workspace))?.split('\n').filter(Boolean) ?? [];
}

function finish(guard: Guard, pending: PendingLook, makeLook: () => Look | undefined): void {
  const { checkpoints, notes } = guard.stores;
  const { value: told = [], notices } = bestEffort('note what the last call changed', () => {
    const look = makeLook();
    if (checkpoints.looks.isOwn(pending) && !isTooLate(pending)) look?.record();
    return look?.notices;
  });
  const unsaid = [...told, ...notices].map(guard.sanitize);
  if (unsaid.length > 0) attempt(() => notes.append('unsaid', sha256(pending.workspace), linesOf(unsaid)));
  attempt(() => checkpoints.looks.remove(pending));
}

function lookAgain(guard: Guard, pending: PendingLook): Look | undefined {
  const call = openCallAt(guard, pending);
  return call && lookAfter(guard, call, pending.isStillRunning);
}

function isTooLate({ endedAt }: PendingLook): boolean {
  return Math.abs(Date.now() - Date.parse(endedAt)) > LONGEST_LOOK_MS;
}

function areNested(one: string, other: string): boolean {
  return isWithin(one, other, { ignoresCase: false }) || isWithin(other, one, { ignoresCase: false });
}
