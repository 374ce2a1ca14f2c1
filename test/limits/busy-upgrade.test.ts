import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deniesDanger, otherBuild, SETTINGS } from '../helpers/builds.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const runtimes = (box) => readdirSync(join(box.guardHome, 'runtime'));

test('status tells of a newer package, and every call during the upgrade is reviewed', async () => {
  const box = new Sandbox();
  for (const harness of ['claude-code', 'codex']) box.cli('install', harness);
  const [[first], settings] = [runtimes(box), box.read(SETTINGS)];
  expect(box.cli('status').stderr).toBe('');
  for (const name of ['second', 'third']) {
    const program = otherBuild(box, name);
    const previous = box.read('~/.hol-guard/bin/runtime');
    expect(box.run(process.execPath, [program, 'status']).stderr).toContain('doctor --repair');
    const upgrade = spawn(process.execPath, [program, 'doctor', '--repair'], { env: box.env, cwd: box.project });
    const answers = [];
    while (upgrade.exitCode === null) {
      answers.push(deniesDanger(box));
      await new Promise(setImmediate);
    }
    expect(upgrade.exitCode).toBe(0);
    expect(new Set(answers)).toEqual(new Set([true]));
    expect(box.read(SETTINGS)).toEqual(settings);
    expect(runtimes(box).sort()).toEqual([previous, box.read('~/.hol-guard/bin/runtime')].sort());
    expect(box.run(process.execPath, [program, 'status']).stderr).not.toContain('doctor --repair');
  }
  expect(runtimes(box)).not.toContain(first);
});
