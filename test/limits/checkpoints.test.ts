import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync, truncateSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Agent, copiesOf, treeOf } from '../helpers/agent.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

const MEGABYTE = 1024 * 1024;

function project() {
  const box = new Sandbox().commit({ 'a.ts': 'a' }).write({ 'notes.txt': 'mine' });
  return { box, agent: new Agent(box).prompt() };
}

test('eleven copies of a 195 MB dump do not evict a small file from a minute ago', { timeout: 180_000 }, () => {
  const { box, agent } = project();
  agent.run('rm notes.txt');
  for (let version = 0; version < 11; version++) {
    truncateSync(box.write({ 'dump.sql': `version ${version}` }).path('dump.sql'), 195 * MEGABYTE);
    agent.run('rm dump.sql');
  }
  const sizes = copiesOf(box).map((copy) => statSync(copy).size);
  expect(sizes.filter((size) => size > MEGABYTE)).toHaveLength(10);
  expect(box.cli('undo', 'notes.txt').status).toBe(0);
  expect(box.read('notes.txt')).toBe('mine');
});

test('killing the hook in the middle of a checkpoint corrupts nothing', async () => {
  const { box, agent } = project();
  agent.run('rm notes.txt');
  box.write(Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`data/${at}`, randomBytes(2000)])));
  const before = treeOf(box.path('data'));
  const hook = spawn(process.execPath, [CLI, 'hook'], { env: box.env, stdio: ['pipe', 'ignore', 'ignore'] });
  hook.stdin.end(box.payload('Bash', { command: 'rm -rf data' }));
  while (copiesOf(box).length < 20 && hook.exitCode === null) await setImmediate();
  hook.kill('SIGKILL');
  expect(await once(hook, 'exit')).toEqual([null, 'SIGKILL']);
  expect(box.json('undo').items).toHaveLength(1);

  agent.run('rm -rf data');
  expect(box.cli('undo', '--turn').status).toBe(0);
  expect(treeOf(box.path('data'))).toEqual(before);
  expect(box.read('notes.txt')).toBe('mine');
});

test('eight agents at once lose nothing', async () => {
  const { box } = project();
  const names = Array.from({ length: 8 }, (_, at) => `file-${at}`);
  box.write(Object.fromEntries(names.map((name) => [name, name])));
  const before = treeOf(box.project);
  const work = async (name) => {
    const send = (event) => {
      const input = box.payload('Bash', { command: 'make' }, { session_id: name, hook_event_name: event });
      return box.runAsync(process.execPath, [CLI, 'hook'], { input });
    };
    await send('PreToolUse');
    await box.runAsync('sh', ['-c', `rm ${name}; echo new > new-${name}`]);
    await send('PostToolUse');
  };
  await Promise.all(names.map(work));
  const { status, stdout } = box.cli('undo', '--since', '5m');
  expect(status, stdout).toBe(0);
  expect(treeOf(box.project)).toEqual(before);
});
