import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join, sep } from 'node:path';
import { attempt } from '../model/errors.ts';

/** Finds a program on the user's `PATH`, never in the current project. */
export function findProgram(name: string): string | undefined {
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes(`${sep}node_modules${sep}`));
  const candidates = folders.flatMap((folder) => names.map((each) => join(folder, each)));
  return candidates.find((path) => attempt(() => statSync(path).isFile()));
}
