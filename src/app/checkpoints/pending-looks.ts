import { isWithin } from '../../engine/paths/machine.ts';
import { linesOf } from '../../formats/lines.ts';
import type { PendingLook } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { pause } from '../../system/clock.ts';
import { sha256 } from '../../system/hash.ts';
import { isRunning } from '../../system/other-processes.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import type { Look } from './look.ts';
import { lookAfter, openCallAt } from './look.ts';

// The resident records what a call changed after it has answered. Until then the look is pending, on disk, so that any
// process which is about to change or to restore files can wait for it.

/** After this the owner may be stopped or stuck, and whoever waits makes the look as well. */
const PATIENCE_MS = 3000;
const POLL_MS = 1;

/** `made` is the look, if it has been made already and only has to be recorded. */
export function finishAfterAnswer(guard: Guard, pending: PendingLook, made: Look | undefined): void {
  guard.stores.checkpoints.looks.add(pending);
  guard.options.afterAnswer?.(() => finish(guard, pending, made && { ...made, notices: [] }));
}

/** Returns once the looks that are pending in, above or below a workspace are recorded; without one, all of them. */
export function awaitLooks(guard: Guard, workspace?: string): void {
  const { looks } = guard.stores.checkpoints;
  const pendingNow = (): ReturnType<typeof looks.all> =>
    looks.all().filter(({ look }) => workspace === undefined || areNested(look.workspace, workspace));
  let pending = pendingNow();
  const awaited = new Set(pending.map(({ look }) => look.id));
  const deadline = Date.now() + guard.timeFor(PATIENCE_MS);
  while (pending.length > 0) {
    const isLate = Date.now() > deadline;
    for (const { look, owner } of pending)
      if ((isLate || !isRunning(owner)) && attempt(() => looks.takeOver(look, owner))) finish(guard, look);
    if (isLate) return;
    pause(POLL_MS);
    pending = pendingNow().filter(({ look }) => awaited.has(look.id));
  }
}

/** What looks in the background have had no answer to tell the user in. */
export function takeUnsaid({ stores }: Guard, workspace: string): string[] {
  return stores.notes.take('unsaid', sha256(workspace))?.split('\n').filter(Boolean) ?? [];
}

function finish(guard: Guard, pending: PendingLook, made?: Look): void {
  const { checkpoints, notes } = guard.stores;
  const { value: told = [], notices } = bestEffort('note what the last call changed', () => {
    const call = made ? undefined : openCallAt(guard, pending);
    const look = call ? lookAfter(guard, call, pending) : made;
    if (checkpoints.looks.isOwn(pending)) look?.record();
    return look?.notices;
  });
  const unsaid = [...told, ...notices].map(guard.sanitize);
  if (unsaid.length > 0) attempt(() => notes.append('unsaid', sha256(pending.workspace), linesOf(unsaid)));
  attempt(() => checkpoints.looks.remove(pending));
}

function areNested(one: string, other: string): boolean {
  return isWithin(one, other, { ignoresCase: false }) || isWithin(other, one, { ignoresCase: false });
}
