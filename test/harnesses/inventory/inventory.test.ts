import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { discover } from '../../../src/harnesses/discover.ts';
import { HARNESSES } from '../../../src/harnesses/index.ts';
import { Sandbox } from '../../helpers/sandbox.ts';
import { writeSampleHome } from './sample-home.ts';

/** What version 0.1.0 found in the sample home. Users' approvals are stored by these ids and hashes. */
const APPROVED = JSON.parse(readFileSync('test/fixtures/inventory-hashes.json', 'utf8'));

const found = (box, name, env = {}) => discover(HARNESSES[name], { home: box.home, workspace: box.project, env });

test('artifacts keep the ids and hashes by which they were approved', () => {
  const box = writeSampleHome(new Sandbox());
  expect(Object.keys(APPROVED)).toHaveLength(10);
  for (const [name, hashes] of Object.entries(APPROVED)) {
    const { artifacts, warnings } = found(box, name);
    expect(Object.fromEntries(artifacts.map(({ id, hash }) => [id, hash]))).toEqual(hashes);
    expect(warnings).toEqual([]);
  }
});

test("a harness's folder is where the given variables put it", () => {
  const box = new Sandbox().write({ '~/moved/.gemini/GEMINI.md': 'a', '~/.gemini/skills/unused/SKILL.md': 'b' });
  const { artifacts } = found(box, 'gemini', { GEMINI_CLI_HOME: box.path('~/moved') });
  expect(artifacts).toMatchObject([{ id: 'gemini:global:instructions:GEMINI.md' }]);
});

test('a config that cannot be parsed is a warning, and the rest is still found', () => {
  const box = new Sandbox().write({ '.cursor/mcp.json': '{\n"a" 1}', 'AGENTS.md': 'a' });
  expect(found(box, 'cursor')).toMatchObject({
    warnings: [expect.stringContaining('mcp.json, line 2')],
    artifacts: [{ name: 'AGENTS.md' }],
  });
});
