import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';

// These run the built CLI on every platform, so they do without Sandbox, which assumes POSIX.

function scratchUser() {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'hol-guard-smoke-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const project = join(home, 'app');
  mkdirSync(project);
  const env = { HOME: home, USERPROFILE: home, PATH: dirname(process.execPath) };
  const options = { cwd: project, env, extendEnv: false, reject: false };
  const cli = (args, input = '') =>
    execa(process.execPath, [resolve('bin/hol-guard.js'), ...args], { ...options, input });
  return { project, cli };
}

test('the CLI starts and gives its version', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await scratchUser().cli(['--version'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(version),
  });
});

test('the hook passes an ordinary call, denies a dangerous one, and leaves a receipt of each', async () => {
  const { project, cli } = scratchUser();
  const review = (command) => {
    const payload = { hook_event_name: 'PreToolUse', cwd: project, tool_name: 'Bash', tool_input: { command } };
    return cli(['hook', '--harness', 'claude-code'], JSON.stringify(payload));
  };
  expect(await review('ls')).toMatchObject({ exitCode: 0, stdout: '' });
  expect(await review('rm -rf ~')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('delete.root-or-home'),
  });

  const { stdout } = await cli(['receipts', '--json']);
  expect(JSON.parse(stdout).items).toMatchObject([{ raw_command_text: 'rm -rf ~' }, { raw_command_text: 'ls' }]);
});
