import { chmodSync, existsSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';

// Git before 2.31 ignores settings in the environment. OLD_GIT is the path of such a program.
const { OLD_GIT } = process.env;

function guardedWithOldGit() {
  if (!OLD_GIT) throw new Error('Set OLD_GIT to the path of a git before 2.31.');
  const box = new Sandbox().commit({ 'src/a.ts': 'saved', 'src/b.ts': 'saved', '.gitattributes': '* filter=probe\n' });
  box.withOnly({ node: process.execPath, git: OLD_GIT });
  expect(box.git('--version')).toMatch(/ 2\.(?:[12]\d|30)\./);
  box.cli('install', 'claude-code');
  return box.write({ 'src/a.ts': 'unsaved' });
}

test.each(['core.fsmonitor', 'filter.probe.clean'])("a look does not run the repository's %s", (key) => {
  const box = guardedWithOldGit();
  const marker = box.path('~/ran');
  box.write({ '~/probe.sh': `#!/bin/sh\n: > '${marker}'\nexit 1\n` });
  chmodSync(box.path('~/probe.sh'), 0o755);
  box.git('config', key, box.path('~/probe.sh'));
  utimesSync(box.path('src/b.ts'), 1, 1);

  expect(box.bash('git reset --hard').reason).toContain('Would be lost: src/a.ts.');
  expect(existsSync(marker)).toBe(false);
  box.git('status');
  expect(existsSync(marker), 'a plain status runs it').toBe(true);
});
