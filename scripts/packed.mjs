import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

/** Copies what `npm pack` would ship into a folder, and returns that folder. */
export function packedInto(folder) {
  const listing = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {
    cwd: root,
    encoding: 'utf8',
  });
  for (const { path } of JSON.parse(listing)[0].files) cpSync(join(root, path), join(folder, path));
  return folder;
}
