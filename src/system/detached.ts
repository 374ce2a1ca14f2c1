import { closeSync, openSync, readdirSync } from 'node:fs';
import { attempt } from '../model/errors.ts';
import { childProcess } from './late.ts';

const MAX_DESCRIPTORS = 1024;

/** Starts a Node script that outlives this process, in a session of its own, with nothing of the caller's. */
export function startDetached(script: string, args: readonly string[]): void {
  // A harness may have leaked a pipe or a lock to its hook, which would otherwise stay open for as long as the script runs.
  const open = attempt(() => readdirSync('/dev/fd').map(Number)) ?? [];
  const count = Math.min(Math.max(2, ...open) + 1, MAX_DESCRIPTORS);
  const nothing = openSync('/dev/null', 'r+');
  try {
    const stdio = Array.from({ length: count }, () => nothing);
    const child = childProcess().spawn(process.execPath, [script, ...args], {
      cwd: '/',
      env: {},
      detached: true,
      stdio,
    });
    child.on('error', () => {}).unref();
  } finally {
    closeSync(nothing);
  }
}
