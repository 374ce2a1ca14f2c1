import * as z from 'zod/mini';
import type { JournalFiles } from '../journal.ts';
import { applyRecord } from './apply.ts';
import type { Database } from './database.ts';
import { INDEX_VERSION, resetSchema } from './schema.ts';

/** One transaction reads this much of the journal. Less would rewrite the same pages over and over. */
const BYTES_PER_STEP = 12 * 1024 * 1024;

/**
 * Takes one step towards the journal's present state, and returns true if another may be needed. Any number of
 * processes may do so at once.
 */
export function readJournalStep(database: Database, journal: JournalFiles): boolean {
  const progress = progressOf(database);
  const sizes = journal.sizes();
  // A torn line at the end of a file stays unread, and is no reason to take the lock.
  const hasNews = ([file, size]: [string, number]): boolean =>
    journal.hasWholeLine({ file, start: progress?.get(file) ?? 0, end: size });
  if (isPartOf(progress, sizes) && ![...sizes].some(hasNews)) return false;
  return database.step(() => readOn(database, journal));
}

/** Another process may have gone on while this one waited for the lock, so everything is looked at again. */
function readOn(database: Database, journal: JournalFiles): boolean {
  const sizes = journal.sizes();
  if (!isPartOf(progressOf(database), sizes)) resetSchema(database);
  const progress = progressOf(database);
  let bytesRead = 0;
  for (const [file, size] of sizes) {
    let position = progress?.get(file) ?? 0;
    for (const { records, end } of journal.chunks({ file, start: position, end: size })) {
      for (const record of records) applyRecord(database, record);
      database.run('INSERT OR REPLACE INTO progress VALUES (?, ?)', [file, end]);
      bytesRead += end - position;
      position = end;
      if (bytesRead > BYTES_PER_STEP) return true;
    }
  }
  return false;
}

const PositionByFile = z.record(z.string(), z.number());
type Positions = ReadonlyMap<string, number>;

/** False once the journal has lost something that the index holds. */
function isPartOf(progress: Positions | undefined, sizes: Positions): boolean {
  return progress !== undefined && [...progress].every(([file, position]) => position <= (sizes.get(file) ?? -1));
}

function progressOf(database: Database): Positions | undefined {
  const [pragma] = database.rows<{ user_version: number }>('PRAGMA user_version');
  if (pragma?.user_version !== INDEX_VERSION) return undefined;
  // One row is far quicker to fetch than one for each day.
  const [positions] = database.values(PositionByFile, 'SELECT json_group_object(file, position) AS json FROM progress');
  return new Map(Object.entries(positions ?? {}));
}
