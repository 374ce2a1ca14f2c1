import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

const root = join(import.meta.dirname, '..');

/** Copies what `npm pack` would ship into a folder, and returns that folder. */
export function packedInto(folder) {
  const { stdout } = execaSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: root });
  const [{ files }] = JSON.parse(stdout);
  for (const { path } of files) cpSync(join(root, path), join(folder, path));
  return folder;
}
