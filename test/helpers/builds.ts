import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';

export const SETTINGS = '~/.claude/settings.json';
const DANGER = { command: `python3 -c "import os; os.system('reboot')"` };
export const deniesDanger = (box) =>
  box.installedHook(box.payload('Bash', DANGER)).reason?.includes('system.shutdown') ?? false;

/** The command line of another build, which differs from this one by a comment. */
export function otherBuild(box, name) {
  const folder = join(box.root, name);
  for (const part of ['bin', 'dist']) cpSync(part, join(folder, part), { recursive: true });
  appendFileSync(join(folder, 'dist/boot.cjs'), `\n// ${name}`);
  return join(folder, 'bin/hol-guard.js');
}
