import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { githubToken } from '../helpers/fake-keys.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const PUSH = 'git push -f origin spike';
const tested = (box, command, ...flags) => box.json('command', 'test', command, ...flags).action;
const hooked = (box, command) => box.bash(command).decision ?? 'allow';

test.each([
  [['allow', '--rule', 'git.force-push'], PUSH, 'allow'],
  [['allow', '--rule', 'git.force-push', '--command', 'git push -f origin other'], PUSH, 'ask'],
  [['deny', '--rule', 'git.force-push'], PUSH, 'deny'],
  [['deny', '--artifact-id', 'claude-code:tool:Bash'], 'ls', 'deny'],
  [
    ['allow', '--rule', 'git.force-push', '--command', `GH_TOKEN=${githubToken()} ${PUSH}`],
    `GH_TOKEN=${githubToken()} ${PUSH}`,
    'allow',
  ],
])('it agrees with the hook under a grant (%#)', (grant, command, action) => {
  const box = new Sandbox();
  box.cli(...grant);
  expect(tested(box, command)).toBe(action);
  expect(hooked(box, command)).toBe(action);
});

test("another harness's grant counts only when that harness is named", () => {
  const box = new Sandbox();
  box.cli('deny', '--artifact-id', 'gemini:tool:run_shell_command');
  expect(tested(box, 'ls')).toBe('allow');
  expect(tested(box, 'ls', '--harness', 'gemini')).toBe('deny');
});

test('it sees an approval, and leaves it for the retry', () => {
  const box = new Sandbox();
  box.bash(PUSH);
  box.cli('approvals', 'approve', box.json('approvals').next_request_id);
  expect(box.cli('command', 'test', PUSH).stdout).toMatch(/^allow\n.*^Approved by: /ms);
  expect(hooked(box, PUSH)).toBe('allow');
  expect(tested(box, PUSH)).toBe('ask');
});

test('it creates nothing, even for a stopped command that holds a secret', () => {
  const box = new Sandbox();
  expect(box.cli('command', 'test', `GH_TOKEN=${githubToken()} ${PUSH}`).stdout).toContain('[REDACTED:github-token:');
  expect(existsSync(box.guardHome)).toBe(false);
});
