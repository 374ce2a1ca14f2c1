import { spawn } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, Sandbox } from '../../helpers/sandbox.ts';

const SETTINGS = '~/.claude/settings.json';
/** Its reader is a file of its own in the runtime, which is loaded late. */
const DANGER = { command: `python3 -c "import os; os.system('reboot')"` };
const isGuarded = (box) => box.installedHook(box.payload('Bash', DANGER)).reason?.includes('system.shutdown') ?? false;
const runtimes = (box) => readdirSync(join(box.guardHome, 'runtime'));

/** The command line of another build, which differs from this one by a comment. */
function otherBuild(box, name) {
  const folder = join(box.root, name);
  for (const part of ['bin', 'dist']) cpSync(part, join(folder, part), { recursive: true });
  appendFileSync(join(folder, 'dist/boot.cjs'), `\n// ${name}`);
  return join(folder, 'bin/hol-guard.js');
}

function installed() {
  const box = new Sandbox();
  for (const harness of ['claude-code', 'codex']) box.cli('install', harness);
  return box;
}

test('status tells of a newer package, and every call during the upgrade is reviewed', async () => {
  const box = installed();
  const [[first], settings] = [runtimes(box), box.read(SETTINGS)];
  expect(box.cli('status').stderr).toBe('');
  for (const name of ['second', 'third']) {
    const program = otherBuild(box, name);
    const previous = box.read('~/.hol-guard/bin/runtime');
    expect(box.run(process.execPath, [program, 'status']).stderr).toContain('doctor --repair');
    const upgrade = spawn(process.execPath, [program, 'doctor', '--repair'], { env: box.env, cwd: box.project });
    const answers = [];
    while (upgrade.exitCode === null) {
      answers.push(isGuarded(box));
      await new Promise(setImmediate);
    }
    expect([upgrade.exitCode, new Set(answers), box.read(SETTINGS)]).toEqual([0, new Set([true]), settings]);
    expect(runtimes(box).sort()).toEqual([previous, box.read('~/.hol-guard/bin/runtime')].sort());
    expect(box.run(process.execPath, [program, 'status']).stderr).not.toContain('doctor --repair');
  }
  expect(runtimes(box)).not.toContain(first);
});

test('a new build that does not deny never takes the place of the old', () => {
  const box = installed();
  const program = otherBuild(box, 'broken');
  writeFileSync(join(program, '../../dist/hook.cjs'), '(function (module) { module.exports = { main() {} }; })');
  rmSync(join(program, '../../dist/cache'), { recursive: true, force: true });
  expect(box.run(process.execPath, [program, 'doctor', '--repair'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did not deny a test call'),
  });
  expect(isGuarded(box)).toBe(true);
});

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
  (kind) => {
    const original = '{ "model": "opus" }';
    let step = 0;
    for (; ; step++) {
      const box = new Sandbox().write({ [SETTINGS]: original });
      if (kind === 'upgrade') box.cli('install', 'claude-code');
      const program = kind === 'upgrade' ? otherBuild(box, 'newer') : CLI;
      if (!installKilledAt(box, program, step)) break;
      if (kind === 'upgrade' || box.read(SETTINGS) !== original) expect(isGuarded(box), `step ${step}`).toBe(true);
      expect(box.run(process.execPath, [program, 'install', 'claude-code']).status).toBe(0);
      expect(isGuarded(box)).toBe(true);
      box.cli('uninstall', 'claude-code');
      expect([box.read(SETTINGS), existsSync(box.path('~/.claude/skills'))], `step ${step}`).toEqual([original, false]);
    }
    expect(step).toBeGreaterThan(6);
  },
);
