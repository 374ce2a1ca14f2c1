import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';

/** Copies what `npm pack` would ship into a folder, and returns that folder. */
export function packedInto(folder) {
  const [{ files }] = JSON.parse(
    execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { encoding: 'utf8' }),
  );
  for (const { path } of files) cpSync(path, `${folder}/${path}`);
  return folder;
}
