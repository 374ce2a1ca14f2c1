import { delimiter, isAbsolute, join, sep } from 'node:path';
import which from 'which';
import type { Environment } from '../model/caller.ts';

/** Finds a program on the caller's `PATH`, never in the current project. */
export function findProgram(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes(`${sep}node_modules${sep}`));
  // Given a bare name, `which` would also look in the working folder on Windows.
  for (const folder of folders) {
    const found = which.sync(join(folder, name), { nothrow: true, pathExt: '.exe;.cmd' });
    if (found) return found;
  }
  return undefined;
}
