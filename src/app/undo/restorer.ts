import { chmodSync } from 'node:fs';
import { messageOf } from '../../model/errors.ts';
import { shortId } from '../../model/ids.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { now } from '../../system/clock.ts';
import { newId } from '../../system/ids.ts';
import type { LocalHost } from '../../system/local-host.ts';
import type { Guard } from '../guard.ts';
import { type PlannedEntry, planRestore, restoreEntry } from './restore.ts';
import { type PlannedRef, planRefs, restoreRef } from './restore-refs.ts';
import { checkSize, saveFiles } from './save.ts';

/** What an undo does, or would do, with one path or ref. */
export interface Restoration {
  readonly kind: 'file' | 'folder' | 'link' | 'branch' | 'stash';
  readonly name: string;
  readonly result: 'restored' | 'kept-newer' | 'failed';
  readonly cause?: string;
}

/** The restoring of one snapshot. Nothing changes until `run`. */
export class SnapshotRestorer {
  private readonly entries: PlannedEntry[];
  private readonly refs: PlannedRef[];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly guard: Guard,
    private readonly host: LocalHost,
    private readonly replacesNewer: boolean,
  ) {
    this.entries = planRestore(snapshot.entries, host).filter(({ step }) => step !== 'unchanged');
    this.refs = planRefs(snapshot.refs, host).filter(({ as }) => as !== undefined);
  }

  plan(): Restoration[] {
    return [...this.entries.map((planned) => this.changeOf(planned)), ...this.refs.map(changeOfRef)];
  }

  /** `replaced` is the id of the snapshot that holds what this undo overwrote. */
  run(): { changes: Restoration[]; replaced?: string } {
    const replaced = this.saveReplaced();
    const entries = this.entries.map((planned) =>
      tried(this.changeOf(planned), () => restoreEntry(planned.entry, this.guard.stores.snapshots, this.host)),
    );
    for (const { entry, step } of this.entries.toReversed()) {
      if (entry.kind === 'folder' && step === 'create') chmodSync(entry.path, entry.mode);
    }
    const refs = this.refs.map((planned) =>
      tried(changeOfRef(planned), () => restoreRef(planned.ref, planned.as ?? '', this.host)),
    );
    return { changes: [...entries, ...refs], replaced };
  }

  private changeOf({ entry: { kind, path: name }, step }: PlannedEntry): Restoration {
    if (step === 'blocked')
      return { kind, name, result: 'failed', cause: 'something else stands in its place, or in that of its folder' };
    return { kind, name, result: step === 'newer' && !this.replacesNewer ? 'kept-newer' : 'restored' };
  }

  /** An undo can be undone too. */
  private saveReplaced(): string | undefined {
    const files = new Map(
      this.entries.flatMap((planned) => {
        const { entry, present } = planned;
        const replacedBy = entry.kind === 'file' ? entry.hash : undefined;
        return present && this.changeOf(planned).result === 'restored'
          ? [[entry.path, { stats: present, replacedBy }] as const]
          : [];
      }),
    );
    if (files.size === 0) return undefined;
    checkSize(files);
    const { id, workspace } = this.snapshot;
    const entries = saveFiles(files, this.guard.stores.snapshots, this.host);
    const saved = {
      id: newId(),
      time: now(),
      workspace,
      summary: this.guard.sanitize(`undo ${shortId(id)}`),
      madeByUndo: true,
      entries,
      refs: [],
    };
    this.guard.stores.snapshots.add(saved);
    return saved.id;
  }
}

function changeOfRef({ ref, as = ref.name }: PlannedRef): Restoration {
  return { kind: ref.kind, name: ref.kind === 'stash' ? ref.name : as, result: 'restored' };
}

function tried(change: Restoration, restore: () => void): Restoration {
  try {
    if (change.result === 'restored') restore();
    return change;
  } catch (error) {
    return { ...change, result: 'failed', cause: messageOf(error) };
  }
}
