import { hostname, userInfo } from 'node:os';
import { describe, expect, test } from 'vitest';
import { answerIn, guardIn } from '../helpers/app.ts';
import { Sandbox } from '../helpers/sandbox.ts';

async function receiptOf(box, more) {
  answerIn(box, 'claude-code', box.payload('Bash', { command: 'ls' }, more));
  const [receipt] = await guardIn(box).records().receipts({}, 1);
  return receipt;
}

const repository = () => new Sandbox().commit({ 'a.txt': 'one' });

test('every kind of record names the device and the user', () => {
  const box = repository().write({ '.mcp.json': { mcpServers: { docs: { command: 'docs' } } } });
  box.bash('git push -f', { permission_mode: 'dontAsk' });
  box.cli('run', 'claude-code', '--dry-run');
  const records = box
    .stored()
    .split('\n')
    .filter((line) => line.startsWith('{"v":1,"type"'))
    .map((line) => JSON.parse(line));
  expect(new Set(records.map(({ type }) => type))).toEqual(
    new Set(['receipt', 'outcome', 'event', 'survey', 'acceptance']),
  );
  for (const record of records) expect(record).toMatchObject({ device: hostname(), user: userInfo().username });
  expect(records.find(({ type }) => type === 'survey').repository).toEqual({ branch: 'main' });
});

test('receipts and explain show where a call came from', () => {
  const box = repository();
  box.git('remote', 'add', 'origin', 'https://example.com/team/app.git');
  box.bash('ls');
  const [item] = box.json('receipts').items;
  expect(item).toMatchObject({
    device: hostname(),
    user: userInfo().username,
    repository: { remote: 'https://example.com/team/app.git', branch: 'main' },
    subagent: null,
  });
  expect(box.cli('explain', item.receipt_id).stdout).toMatch(/^Remote +https:\S+app.git\nBranch +main$/m);
});

describe("a receipt's repository", () => {
  test.each([
    ['https://dev:hunter2pass@example.com/team/app.git', 'https://example.com/team/app.git'],
    ['https://hunter2pass@example.com:8443/team/app.git', 'https://example.com:8443/team/app.git'],
    ['https://dev:hunter2@pass@example.com/app.git', 'https://example.com/app.git'],
    ['https://dev:hunter2/pass#?@example.com/app.git', 'https://example.com/app.git'],
    ['https://example.com/app.git?private_token=hunter2pass', 'https://example.com/app.git'],
    ['persistent-https::https://dev:hunter2pass@example.com/app', 'persistent-https::https://example.com/app'],
    ['ssh://git@example.com:2222/team/app.git', 'ssh://example.com:2222/team/app.git'],
    ['git@example.com:team/app.git', 'example.com:team/app.git'],
    ['/srv/git/app@2.git', '/srv/git/app@2.git'],
  ])('has the remote %s as %s', async (url, remote) => {
    const box = repository();
    box.git('remote', 'add', 'origin', url);
    expect((await receiptOf(box)).repository).toEqual({ remote, branch: 'main' });
    expect(box.stored()).not.toContain('hunter2');
  });

  test("has the branch's own remote before origin", async () => {
    const box = repository();
    for (const name of ['first', 'origin', 'fork']) box.git('remote', 'add', name, `https://example.com/${name}`);
    expect((await receiptOf(box)).repository.remote).toBe('https://example.com/origin');
    box.git('switch', '--create', 'release/1.0');
    box.git('config', 'branch.release/1.0.remote', 'fork');
    expect((await receiptOf(box)).repository).toEqual({ remote: 'https://example.com/fork', branch: 'release/1.0' });
  });

  test('is the worktree that the call runs in', async () => {
    const box = repository();
    box.git('remote', 'add', 'origin', 'https://example.com/app');
    box.git('worktree', 'add', '../tree', '-b', 'spike');
    const receipt = await receiptOf(box, { cwd: box.path('../tree') });
    expect(receipt.repository).toEqual({ remote: 'https://example.com/app', branch: 'spike' });
  });

  test('has no branch while HEAD is detached', async () => {
    const box = repository();
    box.git('switch', '--detach');
    expect((await receiptOf(box)).repository).toEqual({});
  });

  test('is absent outside a project, even if the home folder is kept in git', async () => {
    const box = new Sandbox().commit({ '~/.zshrc': '' }, '..');
    expect((await receiptOf(box)).repository).toBeUndefined();
  });
});
