import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../model/errors.ts';
import { copiesIn, hashOf, MAX_AGE_DAYS, MAX_STORE_BYTES, type Snapshot } from '../model/snapshot.ts';
import { DAY_MS, HOUR_MS } from '../model/time.ts';
import { makePrivateFolder } from '../system/files.ts';
import { Documents } from './documents.ts';
import type { GuardHome } from './guard-home.ts';

/** No snapshot takes this long, so an older copy that none lists belongs to none. */
const SAVING_TAKES_MS = 60_000;
const LARGE_SNAPSHOT_BYTES = 10 * 1024 * 1024;

/**
 * Copies are named by their content, so each is kept once. A snapshot's list is written last and in one step: a process
 * that is killed midway leaves only unlisted copies, which a later pruning removes.
 */
export class SnapshotStore {
  private readonly lists: Documents<Snapshot>;
  private readonly copies: string;
  private readonly prunedStamp: string;

  constructor(home: GuardHome) {
    this.lists = new Documents(home.path('snapshots', 'lists'));
    this.copies = home.path('snapshots', 'copies');
    this.prunedStamp = home.path('snapshots', 'pruned');
  }

  /** Newest first. */
  all(): Snapshot[] {
    return this.lists.all().sort((one, other) => (one.time < other.time ? 1 : -1));
  }

  keep(hash: string, content: Uint8Array): void {
    const path = join(this.copies, hash);
    if (statSync(path, { throwIfNoEntry: false })?.size === content.length) {
      utimesSync(path, new Date(), new Date());
      return;
    }
    if (!existsSync(this.copies)) makePrivateFolder(this.copies);
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, path);
  }

  /** Undefined if the copy is missing or damaged. */
  content(hash: string): Buffer | undefined {
    const content = attempt(() => readFileSync(join(this.copies, hash)));
    return content && hashOf(content) === hash ? content : undefined;
  }

  add(snapshot: Snapshot): void {
    this.lists.put(snapshot.id, snapshot);
    const prunedAt = statSync(this.prunedStamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const size = copiesIn(snapshot).reduce((sum, file) => sum + file.size, 0);
    // The snapshot is safe by now, whatever becomes of the housekeeping.
    if (Date.now() - prunedAt > HOUR_MS || size > LARGE_SNAPSHOT_BYTES) attempt(() => this.prune());
  }

  /** Drops the snapshots that are too old, or that no longer fit, and every copy that none of the rest lists. */
  prune(maxBytes = MAX_STORE_BYTES): void {
    if (!existsSync(join(this.copies, '..'))) return;
    writeFileSync(this.prunedStamp, '', { mode: 0o600 });
    const oldest = Date.now() - MAX_AGE_DAYS * DAY_MS;
    const kept = new Set<string>();
    let total = 0;
    for (const snapshot of this.all()) {
      const added = new Map(
        copiesIn(snapshot).flatMap(({ hash, size }) => (kept.has(hash) ? [] : [[hash, size] as const])),
      );
      for (const size of added.values()) total += size;
      if (total > maxBytes || Date.parse(snapshot.time) < oldest) this.lists.remove(snapshot.id);
      else for (const hash of added.keys()) kept.add(hash);
    }
    for (const name of attempt(() => readdirSync(this.copies)) ?? []) {
      const path = join(this.copies, name);
      const isIdle = (): boolean => Date.now() - (attempt(() => statSync(path).mtimeMs) ?? 0) > SAVING_TAKES_MS;
      if (!kept.has(name) && isIdle()) rmSync(path, { force: true });
    }
  }

  /** Removes every snapshot and copy. */
  clear(): void {
    rmSync(join(this.copies, '..'), { recursive: true, force: true });
  }
}
