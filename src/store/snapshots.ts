import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../model/errors.ts';
import { copiesIn, MAX_AGE_DAYS, MAX_STORE_BYTES, Snapshot } from '../model/snapshot.ts';
import type { SnapshotStore } from '../model/stores.ts';
import { DAY_MS, HOUR_MS, newestFirst } from '../model/time.ts';
import { placeAtomically } from '../system/atomic-write.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../system/files.ts';
import { gitBlobId } from '../system/hash.ts';
import { Documents } from './documents.ts';

/** No snapshot takes this long, so an older copy that none lists belongs to none. */
const SAVING_TAKES_MS = 60_000;
const LARGE_SNAPSHOT_BYTES = 10 * 1024 * 1024;

/**
 * Copies are named by their content, so each is kept once. A snapshot's list is written last and in one step: a process
 * that is killed midway leaves only unlisted copies, which a later pruning removes.
 */
export class SnapshotFiles implements SnapshotStore {
  private readonly lists: Documents<Snapshot>;
  private readonly copies: string;
  private readonly prunedStamp: string;

  constructor(private readonly folder: string) {
    this.lists = new Documents(join(folder, 'lists'), Snapshot);
    this.copies = join(folder, 'copies');
    this.prunedStamp = join(folder, 'pruned');
  }

  all(): Snapshot[] {
    return this.lists.all().sort(newestFirst);
  }

  keep(hash: string, content: Uint8Array): void {
    const path = join(this.copies, hash);
    if (statSync(path, { throwIfNoEntry: false })?.size === content.length) {
      utimesSync(path, new Date(), new Date());
      return;
    }
    if (!existsSync(this.copies)) makePrivateFolder(this.copies);
    // It is not flushed, which would be slow for many files. A damaged copy is noticed by its hash.
    placeAtomically(path, (draft) => writeFileSync(draft, content, { mode: PRIVATE_FILE }));
  }

  content(hash: string): Buffer | undefined {
    const content = attempt(() => readFileSync(join(this.copies, hash)));
    return content && gitBlobId(content) === hash ? content : undefined;
  }

  add(snapshot: Snapshot): void {
    this.lists.put(snapshot.id, snapshot);
    const prunedAt = statSync(this.prunedStamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const size = copiesIn(snapshot).reduce((sum, file) => sum + file.size, 0);
    // The snapshot is safe by now, whatever becomes of the housekeeping.
    if (Date.now() - prunedAt > HOUR_MS || size > LARGE_SNAPSHOT_BYTES) attempt(() => this.prune());
  }

  prune(maxBytes = MAX_STORE_BYTES): void {
    if (!existsSync(this.folder)) return;
    writeFileSync(this.prunedStamp, '', { mode: PRIVATE_FILE });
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
    for (const name of namesIn(this.copies)) {
      const path = join(this.copies, name);
      const isIdle = (): boolean => Date.now() - (attempt(() => statSync(path).mtimeMs) ?? 0) > SAVING_TAKES_MS;
      if (!kept.has(name) && isIdle()) rmSync(path, { force: true });
    }
  }

  clear(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
