import type { Machine } from '../../engine/paths/machine.ts';
import { selectedBy } from '../../engine/write-scope.ts';
import type { CallRecord, FileChange, ScopeTarget } from '../../model/checkpoint.ts';
import { MINUTE_MS } from '../../model/time.ts';
import { isSameState } from '../../system/checkpoints/file-states.ts';
import type { Guard } from '../guard.ts';

/** How many calls back to look. */
const MAX_CALLS = 50;
/** A call that has been open for longer has more likely lost its last event. */
const MAX_RUNNING_MS = 10 * MINUTE_MS;

/** The calls, of any agent, that ran in a workspace while one call did. */
export class OverlappingCalls {
  /** What those that have ended did to each path, oldest first. */
  private readonly changes = new Map<string, FileChange[]>();
  /** True for a path that one of those still running names. */
  readonly isNamedByRunningCall: (path: string) => boolean;

  constructor(guard: Guard, { id, time, workspace }: CallRecord, machine: Machine) {
    const running: ScopeTarget[] = [];
    let count = 0;
    for (const other of guard.stores.checkpoints.calls(workspace)) {
      if (++count > MAX_CALLS) break;
      if (other.id === id) continue;
      if (isRunning(other)) running.push(...(other.open?.scope.targets ?? []));
      const files = other.endedAt !== undefined && other.endedAt >= time ? (other.changes?.files ?? []) : [];
      for (const change of files) this.changes.set(change.path, [change, ...(this.changes.get(change.path) ?? [])]);
    }
    this.isNamedByRunningCall = selectedBy(
      running.filter(({ isInScript }) => !isInScript),
      machine,
    );
  }

  /** True when they named this very change, and so have it in their own records. */
  haveMade({ path, before, after }: FileChange): boolean {
    const theirs = this.changes.get(path) ?? [];
    const [first, last] = [theirs[0], theirs.at(-1)];
    if (!first || !last || !theirs.every(({ isNamed }) => isNamed)) return false;
    return isSameState(first.before, before) && isSameState(last.after, after);
  }
}

function isRunning({ time, endedAt, wasStopped }: CallRecord): boolean {
  return endedAt === undefined && !wasStopped && Date.now() - Date.parse(time) < MAX_RUNNING_MS;
}
