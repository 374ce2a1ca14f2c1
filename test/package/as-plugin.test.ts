import { symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { packedInto } from '../../scripts/packed.mjs';
import { Sandbox } from '../helpers/sandbox.ts';

test('our own package verifies, and the forwarding script reaches both programs', () => {
  const box = new Sandbox();
  packedInto(box.project);
  box.write({ '~/bin/.keep': '' });
  for (const name of ['hol-guard', 'plugin-scanner']) symlinkSync(resolve(`bin/${name}.js`), box.path(`~/bin/${name}`));
  const forward = (...args) =>
    box.run('sh', ['scripts/hol-guard-plugin', ...args], { env: { PATH: `${box.path('~/bin')}:${box.env.PATH}` } });
  expect(forward('scan')).toMatchObject({ status: 0, stdout: expect.stringContaining('Verification: PASS') });
  for (const args of [
    ['status'],
    ['harnesses'],
    ['protect', 'codex'],
    ['scan-system', 'codex', '.'],
    ['evidence'],
    ['approvals'],
  ])
    expect(forward(...args).status, args[0]).toBe(0);
  expect(forward('protect').status).toBe(2);
});
