import { expect, test } from 'vitest';
import { packedInto } from '../../scripts/packed.mjs';
import { Sandbox } from '../helpers/sandbox.ts';
import { installed, runIn } from './programs.ts';

test('the package installs as a Claude Code plugin', async () => {
  const box = new Sandbox();
  const claude = (...args) =>
    runIn(box, installed('claude-code', `@anthropic-ai/claude-code-linux-${process.arch}/claude`), ['plugin', ...args]);
  const folder = packedInto(box.path('~/plugin'));
  for (const args of [
    ['validate', folder],
    ['marketplace', 'add', folder],
    ['install', 'hol-guard@hol-guard'],
  ])
    expect(await claude(...args)).toMatchObject({ status: 0 });
  expect((await claude('list')).stdout).toContain('hol-guard@hol-guard');
});
