import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A problem that the user can mend; it is shown without a stack trace. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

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
