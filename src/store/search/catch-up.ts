import { setImmediate } from 'node:timers/promises';
import * as z from 'zod/mini';
import type { MaskAgain, Remasking } from '../../model/stores.ts';
import type { JournalFiles } from '../journal.ts';
import { applyRecord } from './apply.ts';
import type { Database } from './database.ts';
import { INDEX_VERSION, resetSchema, versionOfIndex } from './schema.ts';

/** One transaction reads this much of the journal. Less would rewrite the same pages over and over. */
const BYTES_PER_STEP = 12 * 1024 * 1024;

/** Comes before reading, since the index is built again after it. */
export async function rewriteIfDue(remasking: Remasking, goesOn: () => boolean): Promise<void> {
  try {
    for (const _step of remasking.rewrite()) {
      if (!goesOn()) return;
      await setImmediate();
    }
  } catch {
    // On a full or read-only disk the files stay as they are, and their records are masked as they are read.
  }
}

/**
 * Takes one step towards the journal's present state, and returns true if another may be needed. Any number of
 * processes may do so at once.
 */
export function readJournalStep(database: Database, journal: JournalFiles, mask: MaskAgain): boolean {
  const progress = progressOf(database);
  const sizes = journal.sizes();
  // A torn line at the end of a file stays unread, and is no reason to take the lock.
  const hasNews = ([file, size]: [string, number]): boolean =>
    journal.hasWholeLine({ file, start: progress?.get(file)?.position ?? 0, end: size });
  if (isPartOf(progress, sizes, journal) && ![...sizes].some(hasNews)) return false;
  return database.step(() => readOn(database, journal, mask));
}

/** Another process may have gone on while this one waited for the lock, so everything is looked at again. */
function readOn(database: Database, journal: JournalFiles, mask: MaskAgain): boolean {
  const sizes = journal.sizes();
  if (!isPartOf(progressOf(database), sizes, journal)) resetSchema(database);
  const progress = progressOf(database);
  let bytesRead = 0;
  for (const [file, size] of sizes) {
    const earlier = progress?.get(file);
    const identity = earlier?.identity ?? journal.identityOf(file);
    let position = earlier?.position ?? 0;
    for (const { records, end } of journal.chunks({ file, start: position, end: size }, mask)) {
      for (const record of records) applyRecord(database, record);
      database.run('INSERT OR REPLACE INTO progress VALUES (?, ?, ?)', [file, end, identity]);
      bytesRead += end - position;
      position = end;
      if (bytesRead > BYTES_PER_STEP) return true;
    }
  }
  return false;
}

const Place = z.object({ position: z.number(), identity: z.string() });
const PlaceByFile = z.record(z.string(), Place);
type Progress = ReadonlyMap<string, z.infer<typeof Place>>;

/** False once the journal has lost something that the index holds, or a file of it has been rewritten. */
function isPartOf(progress: Progress | undefined, sizes: ReadonlyMap<string, number>, journal: JournalFiles): boolean {
  if (!progress) return false;
  return [...progress].every(
    ([file, { position, identity }]) => position <= (sizes.get(file) ?? -1) && identity === journal.identityOf(file),
  );
}

function progressOf(database: Database): Progress | undefined {
  if (versionOfIndex(database) !== INDEX_VERSION) return undefined;
  // One row is far quicker to fetch than one for each day.
  const place = "json_object('position', position, 'identity', identity)";
  const [places] = database.values(PlaceByFile, `SELECT json_group_object(file, ${place}) AS json FROM progress`);
  return new Map(Object.entries(places ?? {}));
}
