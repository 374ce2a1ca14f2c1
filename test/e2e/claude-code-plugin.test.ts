import { expect, test } from 'vitest';
import { packedInto } from '../../scripts/packed.mjs';
import { Sandbox } from '../helpers/sandbox.ts';
import { CLAUDE } from './claude.ts';
import { runIn } from './programs.ts';

test('the package installs as a Claude Code plugin', async () => {
  const box = new Sandbox();
  const plugin = (...args) => runIn(box, CLAUDE, ['plugin', ...args]);
  const folder = packedInto(box.path('~/plugin'));
  expect(await plugin('validate', folder)).toMatchObject({ status: 0 });
  expect(await plugin('marketplace', 'add', folder)).toMatchObject({ status: 0 });
  expect(await plugin('install', 'hol-guard@hol-guard')).toMatchObject({ status: 0 });
  expect((await plugin('list')).stdout).toContain('hol-guard@hol-guard');
});
