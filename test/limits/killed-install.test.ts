import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deniesDanger, otherBuild, SETTINGS } from '../helpers/builds.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

/** Kills an install just before its nth rename, by which it puts each file and folder in place. */
function installKilledAt(box, program, step) {
  box.write({
    '~/kill.cjs': `const fs = require('node:fs'); const { renameSync } = fs; let left = ${step};
      fs.renameSync = (...paths) => (left-- === 0 ? process.kill(process.pid, 'SIGKILL') : renameSync(...paths));`,
  });
  return (
    box.run(process.execPath, ['--require', box.path('~/kill.cjs'), program, 'install', 'claude-code']).signal ===
    'SIGKILL'
  );
}

test.each(['first install', 'upgrade'])(
  'the %s that is killed at any step breaks nothing, and can be run again',
  { timeout: 5 * 60_000 },
  (kind) => {
    const original = '{ "model": "opus" }';
    let step = 0;
    for (; ; step++) {
      const box = new Sandbox().write({ [SETTINGS]: original });
      if (kind === 'upgrade') box.cli('install', 'claude-code');
      const program = kind === 'upgrade' ? otherBuild(box, 'newer') : CLI;
      if (!installKilledAt(box, program, step)) break;
      if (kind === 'upgrade' || box.read(SETTINGS) !== original) expect(deniesDanger(box), `step ${step}`).toBe(true);
      expect(box.run(process.execPath, [program, 'install', 'claude-code']).status).toBe(0);
      expect(deniesDanger(box)).toBe(true);
      box.cli('uninstall', 'claude-code');
      expect(box.read(SETTINGS), `step ${step}`).toEqual(original);
      expect(existsSync(box.path('~/.claude/skills')), `step ${step}`).toBe(false);
    }
    expect(step).toBeGreaterThan(6);
  },
);
