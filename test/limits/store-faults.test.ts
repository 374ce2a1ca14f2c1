import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recordReceipt } from '../../src/app/recording.ts';
import { guardIn } from '../helpers/app.ts';
import { githubToken } from '../helpers/fake-keys.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

const start = (box, ...args) => spawn(process.execPath, [CLI, ...args], { env: box.env, cwd: box.project });
const exported = (box) =>
  box
    .cli('receipts', '--jsonl')
    .stdout.split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const commandsOf = (box) => exported(box).map((receipt) => receipt.raw_command_text);

function recordAt(box, time, summary) {
  vi.setSystemTime(time);
  recordReceipt(guardIn(box), {
    harness: 'codex',
    workspace: '',
    tool: 'Bash',
    summary,
    action: 'allow',
  });
  vi.useRealTimers();
}

test.runIf(process.platform === 'linux')('on a full disk the verdict stands, and the user is told', () => {
  const box = new Sandbox();
  mkdirSync(box.path('~/.hol-guard/journal'), { recursive: true });
  symlinkSync('/dev/full', box.path(`~/.hol-guard/journal/${new Date().toISOString().slice(0, 10)}.jsonl`));
  const replies = ['ls', 'git push -f', 'reboot'].map((command) => box.bash(command));
  expect(replies.map(({ decision }) => decision)).toEqual([undefined, 'ask', 'deny']);
  for (const { reply } of replies) expect(reply.systemMessage).toContain('no space left');
});

/** Root ignores permissions unless it gives that right up. */
const AS_ORDINARY_USER =
  process.getuid() === 0 ? 'exec setpriv --bounding-set=-dac_override --inh-caps=-dac_override' : 'exec';

test.each([
  ['read-only', AS_ORDINARY_USER, (box) => box.run('chmod', ['-R', 'a-w', box.guardHome])],
  ['unable to take another byte', 'ulimit -f 0; exec', () => undefined],
])(
  'with a guard home that is %s, verdicts and masks stand, and receipts can be read',
  (_state, restriction, restrict) => {
    const box = new Sandbox().write({ 'src/a.ts': 'unsaved' });
    box.cli('install', 'claude-code');
    box.bash('echo indexed');
    exported(box);
    box.bash('echo recorded');
    restrict(box);
    const hook = (input, more) => box.installedHook(box.payload('Bash', input, more), { restriction });
    const replies = ['ls', 'rm -r src', 'reboot'].map((command) => hook({ command }));
    const masked = hook({}, { hook_event_name: 'PostToolUse', tool_response: { stdout: githubToken() } });
    const listing = box.runUnder(restriction, [process.execPath, CLI, 'receipts', '--text', 'echo']);
    box.run('chmod', ['-R', 'u+w', box.guardHome]);

    expect(replies.map(({ decision }) => decision)).toEqual([undefined, 'ask', 'deny']);
    for (const { reply } of replies) expect(reply.systemMessage).toContain('Could not write the receipt');
    expect(masked.stdout).toContain('[REDACTED:github-token:');
    expect(listing).toMatchObject({ stderr: '', stdout: expect.stringMatching(/echo recorded\n.*echo indexed/) });
    expect(commandsOf(box)).toEqual(['echo indexed', 'echo recorded']);
  },
);

test('when the guard home is gone, the installed hook cannot pass a call, and installing again mends it', () => {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  rmSync(box.guardHome, { recursive: true });
  const [hook] = JSON.parse(box.read('~/.claude/settings.json')).hooks.PreToolUse[0].hooks;
  expect(box.installedHook(box.payload('Bash', { command: 'ls' })).status).toBe(127);
  expect(hook.onFailure).toBe('block');
  expect(box.json('status').harnesses[0].protected).toBe(false);
  box.cli('install', 'claude-code');
  expect(box.installedHook(box.payload('Bash', { command: 'reboot' })).decision).toBe('deny');
});

test('a clock that jumps loses no receipt', () => {
  const box = new Sandbox();
  const times = ['2027-01-02', '2031-01-01', '1999-01-01', '2027-01-02'];
  for (const [at, time] of times.entries()) {
    recordAt(box, time, `call ${at}`);
    expect(exported(box)).toHaveLength(at + 1);
  }
});

test('a closed pipe is no error, and a denial still exits 2', async () => {
  const box = new Sandbox();
  for (const [args, status] of [
    [['hook'], 2],
    [['receipts'], 0],
    [['receipts', '--jsonl'], 0],
  ]) {
    const child = start(box, ...args);
    child.stdout.destroy();
    child.stdin.on('error', () => undefined).end(box.payload('Bash', { command: 'reboot' }));
    const [[code], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
    expect(code).toEqual(status);
    expect(stderr).not.toContain('EPIPE');
  }
});

test('a shipper that stopped goes on from its last receipt, with no gap, and gets only what matches', async () => {
  const box = new Sandbox();
  for (const command of ['echo shipped', 'echo missed']) box.bash(command);
  const follower = start(
    box,
    'receipts',
    '--follow',
    '--jsonl',
    '--action',
    'allow',
    '--after',
    exported(box)[0].receipt_id,
  );
  onTestFinished(() => follower.kill());
  const lines = createInterface({ input: follower.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value).raw_command_text;
  expect(await next()).toBe('echo missed');
  box.bash('reboot');
  box.bash('echo new');
  expect(await next()).toBe('echo new');
  expect(box.cli('receipts', '--after', 'unknown').status).toBe(2);
});

test('prune removes old receipts everywhere, and keeps the inventory', () => {
  const box = new Sandbox().write({ '.mcp.json': { docs: { command: 'a' } } });
  box.cli('detect');
  const [today] = readdirSync(box.path('~/.hol-guard/journal'));
  cpSync(box.path(`~/.hol-guard/journal/${today}`), box.path('~/.hol-guard/journal/2020-01-01.jsonl'));
  rmSync(box.path(`~/.hol-guard/journal/${today}`));
  recordAt(box, '2020-01-01', 'ancient call');
  recordAt(box, new Date(), 'recent call');
  expect(box.cli('receipts', 'prune').status).toBe(2);
  expect(commandsOf(box)).toHaveLength(2);
  for (const filter of ['--workspace=.', '--action=allow', '--harness=codex', '--text=a', '--limit=1'])
    expect(box.cli('receipts', 'prune', '--before', '30d', filter).status, filter).toBe(2);
  expect(box.json('receipts', 'prune', '--before', '30d').removed).toBe(1);
  expect(commandsOf(box)).toEqual(['recent call']);
  expect(box.json('inventory').items).toHaveLength(1);
  expect(box.stored()).not.toContain('ancient call');
});
