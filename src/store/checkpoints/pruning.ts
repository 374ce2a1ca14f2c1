import { rmSync, statSync } from 'node:fs';
import { LARGE_FILE_BYTES, MAX_AGE_DAYS } from '../../model/checkpoint.ts';
import { DAY_MS, HOUR_MS } from '../../model/time.ts';
import { namesIn } from '../../system/files.ts';

/** A copy's time lags its last use by up to an hour, and it must outlast the call that names it. */
const GRACE_MS = 2 * HOUR_MS;

interface StoredFile {
  readonly path: string;
  readonly size: number;
  readonly usedAt: number;
}

/** Removes the files in these folders that are too old, and then more until the rest fit. True if it came to that. */
export function pruneFiles(folders: readonly string[], maxBytes: number): boolean {
  const oldest = Date.now() - MAX_AGE_DAYS * DAY_MS - GRACE_MS;
  const files = folders.flatMap(filesIn);
  const recent = files.filter(({ usedAt }) => usedAt >= oldest);
  for (const { path, usedAt } of files) if (usedAt < oldest) rmSync(path, { force: true });

  let total = recent.reduce((sum, { size }) => sum + size, 0);
  if (total <= maxBytes) return false;
  for (const { path, size } of recent.sort(firstToEvict)) {
    if (total <= maxBytes) break;
    rmSync(path, { force: true });
    total -= size;
  }
  return true;
}

function filesIn(folder: string): StoredFile[] {
  return namesIn(folder).flatMap((name) => {
    const path = `${folder}/${name}`;
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, size: stats.size, usedAt: stats.mtimeMs } : [];
  });
}

function firstToEvict(one: StoredFile, other: StoredFile): number {
  const isLarge = ({ size }: StoredFile): number => Number(size > LARGE_FILE_BYTES);
  return isLarge(other) - isLarge(one) || one.usedAt - other.usedAt;
}
