import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { answerHookText } from '../../../src/app/answer-hook.ts';
import { openGuard } from '../../../src/app/guard.ts';
import { guardIn } from '../../helpers/app.ts';
import { CLI, Sandbox } from '../../helpers/sandbox.ts';
import { LOSS_REPORT, withWiper } from '../../helpers/wiper.ts';

const recordsIn = (box) => [...guardIn(box).stores.checkpoints.calls(box.project)];
const changedBy = (record) => record.changes?.files.map(({ path }) => path.split('/').at(-1));

/** Tells of a call's end as the resident hears of it, and returns the reply and the work that is left. */
function endInResident(box) {
  const later = [];
  const options = { home: box.home, afterAnswer: (work) => later.push(work) };
  const payload = box.payload('Bash', {}, { hook_event_name: 'PostToolUse', tool_response: { stdout: '' } });
  const reply = answerHookText(openGuard({ cwd: box.project, env: box.env }, options), {}, () => payload);
  expect(later).toHaveLength(1);
  return { reply: JSON.stringify(reply), finish: later[0] };
}

/** A call has made a file, and the resident has answered without looking. */
function afterQuietCall() {
  const box = new Sandbox().commit({ 'a.txt': 'a' }).write({ 'draft.md': 'unsaved' });
  box.bash('make');
  box.write({ 'made.txt': 'new' });
  return { box, ...endInResident(box) };
}

function killOwner(box) {
  const folder = box.path('~/.hol-guard/snapshots/looks');
  const endedProcess = box.run('sh', ['-c', 'echo $$']).stdout.trim();
  for (const name of readdirSync(folder))
    renameSync(join(folder, name), join(folder, name.replace(/^\d+/, endedProcess)));
}

test('the look after a call that has lost nothing is made once the answer is out', () => {
  const { box, finish } = afterQuietCall();
  expect(recordsIn(box).map(changedBy)).toEqual([undefined]);
  finish();
  expect(recordsIn(box).map(changedBy)).toEqual([['made.txt']]);
});

test.each([
  ['an unsaved file', (box) => box.run(process.execPath, ['tidy.cjs', '0']), `${LOSS_REPORT}: draft.md`],
  ['the repository', (box) => renameSync(box.path('.git'), box.path('../moved')), 'its history cannot be restored'],
])('the loss of %s is in the answer itself', (_what, destroy, report) => {
  const box = withWiper(new Sandbox(), ['draft.md']);
  box.bash('node tidy.cjs 0');
  destroy(box);
  expect(endInResident(box).reply).toContain(report);
});

test('the next call that may write makes the look of a resident that has died, and one that reads does not wait', () => {
  const { box } = afterQuietCall();
  box.bash('ls', { tool_use_id: 'call_2' });
  expect(recordsIn(box).map(changedBy)).toEqual([undefined]);
  killOwner(box);
  box.bash('make again', { tool_use_id: 'call_3' });
  expect(recordsIn(box).map(changedBy)).toEqual([undefined, ['made.txt']]);
});

test('so does undo', () => {
  const { box } = afterQuietCall();
  killOwner(box);
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(existsSync(box.path('made.txt'))).toBe(false);
});

test('undo waits for a resident that is still looking', async () => {
  const { box, finish } = afterQuietCall();
  const undoing = box.runAsync(process.execPath, [CLI, 'undo', '--last']);
  expect(await Promise.race([undoing, delay(700, 'waiting')])).toBe('waiting');
  finish();
  expect((await undoing).status).toBe(0);
  expect(existsSync(box.path('made.txt'))).toBe(false);
});

test.each([
  ['the resident', (_box, finish) => finish()],
  ['undo, after the resident has died', killOwner],
  ['undo, while the resident is stuck', () => {}],
])("a look made by %s never takes a later change for the call's", (_maker, settle) => {
  const box = new Sandbox().commit({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });
  box.bash('make');
  box.write({ 'made.txt': 'new', 'a.txt': 'by the call', 'c.txt': 'by the call' });
  const { finish } = endInResident(box);
  box.write({ 'mine/new.txt': 'mine', 'b.txt': 'mine', 'c.txt': 'formatted' });
  box.git('add', 'b.txt');
  settle(box, finish);
  box.cli('undo', '--last');
  expect(['a.txt', 'b.txt', 'c.txt', 'mine/new.txt'].map((name) => box.read(name))).toEqual([
    'a',
    'mine',
    'formatted',
    'mine',
  ]);
  expect(existsSync(box.path('made.txt'))).toBe(false);
  expect(box.git('diff', '--cached', '--name-only')).toBe('b.txt\n');
  box.cli('undo', '--last', '--force', 'c.txt');
  expect(box.read('c.txt')).toBe('c');
});

test('nor a later commit', () => {
  const { box } = afterQuietCall();
  box.commit({ 'mine.txt': 'mine' });
  const head = box.git('rev-parse', 'HEAD');
  killOwner(box);
  box.cli('undo', '--last');
  expect([box.git('rev-parse', 'HEAD'), box.read('mine.txt')]).toEqual([head, 'mine']);
});
