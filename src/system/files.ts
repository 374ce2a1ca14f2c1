import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { errorCodeOf } from '../model/errors.ts';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_PROGRAM = 0o700;
export const PRIVATE_FOLDER = 0o700;

export function readIfPresent(path: string): string | undefined {
  // Asking first is quicker than catching the error.
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Undefined if the file is not there, as when another process has just removed it. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The same for work that has no result: false if the file is not there. */
export function doneUnlessMissing(work: () => void): boolean {
  const done = unlessMissing(() => {
    work();
    return true;
  });
  return done ?? false;
}

/** What a folder holds; nothing, if it is not there. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? (unlessMissing(() => readdirSync(folder)) ?? []) : [];
}
