import { chmodSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { dismissResidents } from '../../src/app/resident/lifetime.ts';
import { isRunning } from '../../src/system/other-processes.ts';
import { guardIn } from '../helpers/app.ts';
import { otherBuild } from '../helpers/builds.ts';
import { githubToken } from '../helpers/fake-keys.ts';
import {
  journalReceipts,
  mailboxOf,
  nodeOnly,
  residentOf,
  residentOnly,
  runFolderOf,
  startResident,
  until,
  withResident,
} from '../helpers/resident.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

const NODE_WAS_NEEDED = 'hol-guard cannot start';
const command = (box, text, more) => box.payload('Bash', { command: text }, more);
const output = (box, stdout) => box.payload('Bash', {}, { hook_event_name: 'PostToolUse', tool_response: { stdout } });
const askResident = (box, input, { restriction = 'exec', ...options } = {}) =>
  box.runUnder(restriction, residentOnly(box), { input, ...options });

/** Makes every git command of the guard's wait for as long as the file `~/slow` is there. */
function withSlowGit(box) {
  box.write({
    '~/git': `#!/bin/sh\nwhile [ -e '${box.path('~/slow')}' ]; do /bin/sleep 0.05; done\nexec /usr/bin/git "$@"\n`,
  });
  chmodSync(box.path('~/git'), 0o700);
  const record = JSON.parse(box.read('~/.hol-guard/machine.json'));
  return box.write({ '~/.hol-guard/machine.json': { ...record, git: box.path('~/git') }, '~/slow': '' });
}

describe('its life', () => {
  test('the launcher starts it, and neither install, status nor a bare hook does', async () => {
    const box = new Sandbox();
    box.cli('install', 'claude-code');
    expect(box.cli('status').stdout).toContain('answered by the resident, which starts with the next call');
    box.bash('ls');
    await delay(1000);
    expect(readdirSync(runFolderOf(box).path)).toEqual([]);

    await Promise.all(
      Array.from({ length: 8 }, () =>
        box.runAsync(box.hookCommand[0], box.hookCommand.slice(1), { input: command(box, 'ls') }),
      ),
    );
    await until(() => residentOf(box));
    await delay(500);
    expect(runFolderOf(box).generations()).toHaveLength(1);
    expect(box.json('doctor').hook_path).toEqual({ kind: 'resident', pid: residentOf(box) });
    expect(statSync(mailboxOf(box)).mode & 0o777).toBe(0o700);
  });

  test("it holds neither the harness's variables nor its descriptors, and opens no debugger", async () => {
    const box = new Sandbox();
    box.cli('install', 'claude-code');
    const options = { input: command(box, 'ls'), env: { API_TOKEN: 'private' } };
    box.runUnder('exec 9>leaked; exec', box.hookCommand, options);
    await until(() => residentOf(box));
    const pid = residentOf(box);
    process.kill(pid, 'SIGUSR1');
    await delay(300);
    const held = readdirSync(`/proc/${pid}/fd`).map((number) => readlinkSync(`/proc/${pid}/fd/${number}`));
    expect(held.filter((path) => /leaked|socket/.test(path))).toEqual([]);
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8').replace(/MALLOC_\w+=\d+\0/g, '')).toBe('');
  });

  test.each([
    ['uninstall', (box) => box.cli('uninstall', '--all')],
    ['the setting', (box) => box.cli('settings', 'set', 'resident', 'false')],
    ['an upgrade', (box) => box.run(process.execPath, [otherBuild(box, 'next'), 'install', 'claude-code'])],
  ])('it has ended when %s returns, even if it was stopped', async (_cause, end) => {
    const box = await withResident();
    const pid = residentOf(box);
    process.kill(pid, 'SIGSTOP');
    expect(end(box).status).toBe(0);
    expect(isRunning(pid)).toBe(false);
  });

  test('it ends when its folder goes, and the next call starts another', async () => {
    const box = await withResident();
    const pid = residentOf(box);
    rmSync(box.path('~/.hol-guard/run'), { recursive: true });
    await until(() => !isRunning(pid));
    expect(await startResident(box)).not.toBe(pid);
  });

  test('an edit that switches it off counts from the next call', async () => {
    const box = await withResident();
    const pid = residentOf(box);
    box.write({ '~/.hol-guard/settings.toml': 'resident = false\n' });
    expect(askResident(box, command(box, 'ls')).stderr).toContain(NODE_WAS_NEEDED);
    await until(() => !isRunning(pid));
    expect(box.installedHook(command(box, 'reboot')).decision).toBe('deny');
    await delay(1000);
    expect(residentOf(box)).toBeUndefined();
    expect(box.cli('status').stdout).toContain('each starts Node, because the setting "resident" is false');
  });

  test.each([
    ['run', (box) => box.write({ '~/.hol-guard/run': 'a file' })],
    ['current', (box) => box.write({ [join(runFolderOf(box).path, 'current/inner')]: 'in a folder' })],
  ])('where something else has taken the place of %s, a repair brings it back', async (_name, damage) => {
    const box = await withResident();
    dismissResidents(guardIn(box));
    rmSync(box.path('~/.hol-guard/run'), { recursive: true });
    damage(box);
    expect(box.installedHook(command(box, 'reboot')).decision).toBe('deny');
    expect(box.cli('status').status).toBe(0);
    expect(box.cli('doctor', '--repair').status).toBe(0);
    await startResident(box);
    expect(box.cli('uninstall', '--all').status).toBe(0);
  });

  test('status says so where the resident does not serve the caller, or none can start', async () => {
    const box = await withResident();
    const hookPath = (restriction) =>
      JSON.parse(box.runUnder(restriction, [process.execPath, CLI, 'status', '--json']).stdout).hook_path;
    expect(hookPath('exec nice')).toMatchObject({ kind: 'node', because: expect.stringContaining('other rights') });
    dismissResidents(guardIn(box));
    box.write({ [join(runFolderOf(box).path, 'current')]: '7-0123abcd\nanother-machine\n' });
    expect(hookPath('exec')).toMatchObject({ kind: 'node', because: expect.stringContaining('another machine') });
  });

  test('it ends when its runtime goes, as when an older version uninstalls', async () => {
    const box = await withResident();
    const pid = residentOf(box);
    rmSync(box.path('~/.hol-guard/runtime'), { recursive: true });
    await until(() => !isRunning(pid));
  });

  test('install leaves it off where its trial fails, and says so', async () => {
    const box = new Sandbox();
    const program = otherBuild(box, 'deaf');
    const script = join(box.root, 'deaf/dist/resident.cjs');
    box.write({ [script]: readFileSync(script, 'utf8').replaceAll('.call', '.other') });
    const installed = box.run(process.execPath, [program, 'install', 'claude-code']);
    expect(installed).toMatchObject({ status: 0, stderr: expect.stringContaining('did not answer the launcher') });
    expect(box.installedHook(command(box, 'reboot')).decision).toBe('deny');
    await delay(1000);
    expect(readdirSync(runFolderOf(box).path)).toEqual([]);
    expect(box.json('status').hook_path.kind).toBe('node');
  });
});

describe('its answers', () => {
  test('settings, grants and secret files count from the next call', async () => {
    const box = await withResident();
    const push = () => askResident(box, command(box, 'git push --force')).stdout;
    expect(push()).toContain('"ask"');
    box.write({ '~/.hol-guard/settings.toml': 'security_level = "paranoid"\n' });
    expect(push()).toContain('"deny"');
    expect(box.cli('allow', '--rule', 'git.force-push').status).toBe(0);
    expect(push()).toBe('');

    const value = 'plum7harbour9quill';
    expect(askResident(box, output(box, value))).toMatchObject({ status: 0, stdout: '' });
    box.write({ '.env': `DB_PASSWORD=${value}\n` });
    expect(askResident(box, output(box, value)).stdout).toContain('[REDACTED:');
    rmSync(box.path('.env'));
    expect(askResident(box, output(box, value)).stdout).toBe('');
    expect(readdirSync(mailboxOf(box))).toEqual([]);
  });

  test("the caller's folder and variables travel with the call, and no other variable counts", async () => {
    const box = (await withResident()).write({ 'odd\nname/sub/a': '' });
    const hostile = ['outcome', 'woken', 'timer', 'line', 'piece', 'payload', 'attempt', 'has_payload', 'IFS', 'naps'];
    const env = {
      ...Object.fromEntries(hostile.map((name) => [name, 'silent 0'])),
      CLAUDE_PROJECT_DIR: box.path('odd\nname'),
    };
    const input = command(box, 'rm -rf ../sub/..', { cwd: undefined });
    const options = { input, env, cwd: box.path('odd\nname/sub') };
    for (const shell of [['dash'], ['bash', '--posix', '-p']])
      expect(box.runUnder('exec', residentOnly(box, shell), options).stdout).toContain('(~/app/odd');
  });

  test.each([
    ['just under the limit', 110_000],
    ['at it', 131_072],
    ['far over it', 3_000_000],
  ])('a payload %s is read whole', async (_size, length) => {
    const box = await withResident();
    const text = `${'héllo wörld 你好\n'.repeat(length / 22)} ${githubToken()}`;
    for (const shell of [['dash'], ['bash', '--posix', '-p']]) {
      const options = { input: output(box, text), env: { LANG: 'C.UTF-8' } };
      const { stdout } = box.runUnder('exec', [...shell, ...box.hookCommand], options);
      const masked = JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout;
      expect(masked.replace(/\[REDACTED:.*\]$/, githubToken()) === text).toBe(true);
      expect(masked).not.toContain(githubToken());
    }
  });

  test.each(['', '{"tool_name":', '{"tool_name":"Bash"} junk'])(
    'the payload %j is refused as by Node',
    async (input) => {
      const box = await withResident();
      const [viaResident, viaNode] = [box.hookCommand, nodeOnly(box)].map((hook) =>
        box.runUnder('exec', hook, { input }),
      );
      expect(viaResident).toEqual(viaNode);
      expect(viaResident.status).toBe(2);
      expect(journalReceipts(box)).toHaveLength(2);
    },
  );

  test.each([
    ['in another mount namespace', 'exec unshare --map-root-user --mount'],
    ['with other rights', 'exec setpriv --no-new-privs --groups 12345'],
    ['that has the signal blocked', 'exec env --block-signal=URG'],
    ['that has the signal ignored', 'exec env --ignore-signal=URG'],
  ])('a launcher %s gets a right answer, and leaves the resident running', async (_state, restriction) => {
    const box = await withResident();
    const pid = residentOf(box);
    if (restriction.includes('unshare') || restriction.includes('setpriv'))
      expect(askResident(box, command(box, 'ls'), { restriction }).stderr).toContain(NODE_WAS_NEEDED);
    expect(box.installedHook(command(box, 'reboot'), { restriction }).decision).toBe('deny');
    expect(residentOf(box)).toBe(pid);
  });

  test("a call is answered when the harness's folder has been deleted", async () => {
    const box = await withResident();
    const restriction = 'mkdir gone; cd gone; rmdir ../gone; exec';
    expect(box.installedHook(command(box, 'ls'), { restriction })).toMatchObject({ status: 0, stdout: '' });
  });

  test('a slow call is waited for, and holds up no other; with every worker busy, Node answers', async () => {
    const box = withSlowGit(await withResident(new Sandbox().commit({ 'a.txt': 'a' })));
    const [shell, ...args] = residentOnly(box);
    const slowCall = (id) => box.runAsync(shell, args, { input: command(box, 'make', { tool_use_id: id }) });
    const first = slowCall('first');
    await delay(1500);
    expect(askResident(box, command(box, 'reboot')).stdout).toContain('"deny"');
    const second = slowCall('second');
    await delay(500);
    expect(askResident(box, command(box, 'ls')).stderr).toContain(NODE_WAS_NEEDED);
    expect(box.installedHook(command(box, 'ls')).status).toBe(0);
    rmSync(box.path('~/slow'));
    expect(await Promise.all([first, second])).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(
      journalReceipts(box)
        .map(({ summary }) => summary)
        .sort(),
    ).toEqual(['ls', 'make', 'make', 'reboot']);
  });

  test("a stale file that names another program's process harms nothing, and keeps no resident from starting", async () => {
    const box = await withResident();
    const { path } = runFolderOf(box);
    const [, place] = box.read(join(path, 'current')).split('\n');
    dismissResidents(guardIn(box));
    const generation = `${process.pid}-0123abcd`;
    box.write({ [join(path, 'current')]: `${generation}\n${place}\n`, [join(path, generation, 'junk')]: '' });
    expect(box.installedHook(command(box, 'reboot')).decision).toBe('deny');
    await until(() => residentOf(box));
    expect(residentOf(box)).not.toBe(process.pid);
  });
});
