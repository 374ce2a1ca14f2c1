import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALL_KEYWORDS } from '../../src/engine/redact/keywords.precomputed.ts';
import { Sandbox } from '../helpers/sandbox.ts';

/** Installs the guard, and gives the folder of its bundles. */
function installed(homeName) {
  const box = new Sandbox(homeName).commit({ 'a.ts': 'a' });
  box.cli('install', 'claude-code');
  const runtime = join(box.guardHome, 'runtime', box.read('~/.hol-guard/bin/runtime'));
  const bash = (command) => box.installedHook(box.payload('Bash', { command }));
  return { project: box.project, runtime, bash };
}

const partsIn = (folder) => readdirSync(folder).filter((name) => /^hook\.\w+\./.test(name));

test('a command that only reads loads no part, and a part keeps its cache once it has one', () => {
  const { project, runtime, bash } = installed();
  const cache = join(runtime, 'cache');
  // The install's own probe has left caches.
  rmSync(cache, { recursive: true });
  bash('git log --oneline -5 && cat a.ts | tail -n 3');
  // The scratch folder's name is random, and may spell the start of a secret.
  const spellsKeyword = ALL_KEYWORDS.some((keyword) => project.toLowerCase().includes(keyword));
  expect(partsIn(cache)).toEqual(spellsKeyword ? [expect.stringContaining('hook.detectors.')] : []);

  bash('pwsh -c Get-Date');
  expect(partsIn(cache)).toContainEqual(expect.stringContaining('hook.powershell.'));
  const names = readdirSync(cache);
  const inodes = () => names.map((name) => statSync(join(cache, name)).ino);
  const before = inodes();
  bash('pwsh -c Get-Date');
  expect(inodes(), 'V8 accepted every cache').toEqual(before);
});

// Masking a path with such a word in it needs a part too.
test.each(['home', 'password'])('a call whose review needs a missing part is denied, in a home named %s', (name) => {
  const { runtime, bash } = installed(name);
  for (const part of partsIn(runtime)) rmSync(join(runtime, part));
  for (const command of ['pwsh -c Get-Date', 'cmd /c dir', 'python3 -c "print(1)"', 'git reset --hard'])
    expect(bash(command), command).toMatchObject({ decision: 'deny', reason: expect.stringContaining('did not load') });
});
