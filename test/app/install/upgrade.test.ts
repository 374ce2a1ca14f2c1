import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deniesDanger, otherBuild } from '../../helpers/builds.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

function installed() {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  return box;
}

test('status tells of a newer package until doctor --repair has installed it', () => {
  const box = installed();
  const program = otherBuild(box, 'newer');
  const newer = (...args) => box.run(process.execPath, [program, ...args]);
  expect(newer('status').stderr).toContain('doctor --repair');
  expect(newer('doctor', '--repair').status).toBe(0);
  expect(newer('status').stderr).not.toContain('doctor --repair');
  expect(deniesDanger(box)).toBe(true);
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
  expect(deniesDanger(box)).toBe(true);
});
