import { displayPath } from '../../engine/paths/machine.ts';
import { UserError } from '../../model/errors.ts';
import { byIdPrefix } from '../../model/ids.ts';
import type { Redacted } from '../../model/redacted.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { Guard } from '../guard.ts';
import { recordEvent } from '../recording.ts';
import type { LocalContext } from '../review/local-context.ts';
import { localContext } from '../review/local-context.ts';
import { currentWorkspace, namedWorkspace } from '../workspace.ts';
import type { Restoration } from './restorer.ts';
import { SnapshotRestorer } from './restorer.ts';

export interface SnapshotSummary extends Pick<Snapshot, 'id' | 'time' | 'summary'> {
  readonly workspace: Redacted;
  readonly fileCount: number;
  readonly refCount: number;
}

export interface UndoRequest {
  /** Without an id, the latest call in the workspace that left something to restore. */
  readonly idPrefix?: string;
  readonly workspace?: string;
  readonly dryRun?: boolean;
  /** Replace newer content too. */
  readonly force?: boolean;
}

export interface UndoResult extends Pick<Snapshot, 'id' | 'summary'> {
  readonly changes: readonly Restoration[];
  /** The snapshot that holds what this undo overwrote. */
  readonly replaced?: string;
}

/** Drops the snapshots that are too old, or that no longer fit. */
export function pruneSnapshots({ stores }: Guard): void {
  stores.snapshots.prune();
}

/** Newest first. */
export function listSnapshots(guard: Guard, named: string | undefined): SnapshotSummary[] {
  const wanted = namedWorkspace(guard, named);
  return guard.stores.snapshots
    .all()
    .filter(({ workspace }) => wanted === undefined || workspace === wanted)
    .map(({ id, time, summary, workspace, entries, refs }) => ({
      id,
      time,
      summary,
      workspace: guard.sanitize(workspace),
      fileCount: entries.filter(({ kind }) => kind !== 'folder').length,
      refCount: refs.length,
    }));
}

/** Removes every snapshot, and counts them. */
export function clearSnapshots(guard: Guard, { dryRun }: Pick<UndoRequest, 'dryRun'>): number {
  const { length } = guard.stores.snapshots.all();
  if (!dryRun) guard.stores.snapshots.clear();
  return length;
}

export function undo(guard: Guard, request: UndoRequest): UndoResult {
  const { idPrefix, dryRun, force = false } = request;
  const snapshots = guard.stores.snapshots.all();
  const snapshot =
    idPrefix === undefined ? lastToUndo(guard, snapshots, request) : byIdPrefix(snapshots, idPrefix, 'snapshot');
  const { host, machine } = contextOf(guard, snapshot);
  const restorer = new SnapshotRestorer(snapshot, guard, host, force);
  const done = dryRun ? { changes: restorer.plan() } : restorer.run();
  if (!dryRun) recordUndo(guard, snapshot, done.changes);

  const changes = done.changes.map((change) => ({
    ...change,
    name: guard.sanitize(displayPath(change.name, machine)),
    cause: guard.sanitizeIfGiven(change.cause),
  }));
  return { ...done, id: snapshot.id, summary: snapshot.summary, changes };
}

function contextOf(guard: Guard, { workspace }: Snapshot): LocalContext {
  return localContext(guard, { cwd: workspace, masksOutput: false });
}

/** A call that was asked about and never ran, or one that has been undone, leaves nothing to restore. */
function lastToUndo(guard: Guard, snapshots: readonly Snapshot[], request: UndoRequest): Snapshot {
  const workspace = currentWorkspace(guard, request.workspace);
  const hasWork = (snapshot: Snapshot): boolean =>
    new SnapshotRestorer(snapshot, guard, contextOf(guard, snapshot).host, false).plan().length > 0;
  const last = snapshots.find((each) => each.workspace === workspace && !each.madeByUndo && hasWork(each));
  if (last) return last;
  throw new UserError(
    `Nothing is left to undo in ${guard.sanitize(workspace)}. "hol-guard undo" lists every snapshot.`,
  );
}

function recordUndo(guard: Guard, { id }: Snapshot, changes: readonly Restoration[]): void {
  const count = (wanted: Restoration['result']): number => changes.filter(({ result }) => result === wanted).length;
  recordEvent(guard, 'undo', 'cli', {
    receipt: id,
    restored: count('restored'),
    kept_newer: count('kept-newer'),
    failed: count('failed'),
  });
}
