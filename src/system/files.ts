import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

export function readIfPresent(path: string): string | undefined {
  // Asking first is quicker than catching the error.
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step, so that no reader sees half of it. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): void {
  makePrivateFolder(dirname(path));
  const draft = `${path}.${process.pid}.draft`;
  try {
    writeFileSync(draft, content, { mode, flush: true });
    chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Removes what a process that was killed in `writeAtomically` left beside a file. */
export function removeDraftsOf(path: string): void {
  const isDraft = (name: string): boolean => /^(.*)\.\d+\.draft$/.exec(name)?.[1] === basename(path);
  for (const name of unlessMissing(() => readdirSync(dirname(path)))?.filter(isDraft) ?? [])
    rmSync(join(dirname(path), name));
}

/** Undefined if the file is not there, as when another process has just removed it. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
