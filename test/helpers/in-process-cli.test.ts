import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, Sandbox } from './sandbox.ts';

test.each([[['receipts']], [['explain', 'unknown']], [['--nope']], [['command', 'test', 'rm -r src']]])(
  '%j gives the same without a process as with one',
  (args) => {
    const box = new Sandbox().write({ 'src/a.ts': 'unsaved' });
    box.bash('echo 中');
    expect(box.cli(...args)).toEqual(box.run(process.execPath, [CLI, ...args]));
  },
);

test('a command leaves the index closed, as a process would', () => {
  const box = new Sandbox();
  for (const count of [1, 2, 3]) {
    box.bash(`echo ${count}`);
    expect(box.json('receipts').items).toHaveLength(count);
    expect(existsSync(box.path('~/.hol-guard/index.db-wal'))).toBe(false);
  }
});
