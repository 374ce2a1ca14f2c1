import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';

// These scripts are only read. None is executable, and no test runs one.
const littleEndian = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const bigEndian = (text) => littleEndian(text).swap16();
const LARGE = '# padding\n'.repeat(60_000);

test.each([
  ['little', littleEndian],
  ['big', bigEndian],
])('a script in %s-endian UTF-16 is read like any other', (_order, encode) => {
  const box = new Sandbox().commit({ 'a.txt': '' });
  writeFileSync(join(box.project, 'job.ps1'), encode('Remove-Item -Recurse -Force ~/Documents # 文档\r\n'));
  writeFileSync(join(box.project, 'drop.sql'), encode('DROP TABLE orders\r\nGO\r\n'));
  writeFileSync(join(box.project, 'look.sql'), encode('SELECT 1\r\n'));
  expect(box.judge('pwsh -File job.ps1').action).toBe('deny');
  expect(box.judge('sqlcmd -i drop.sql').rule).toBe('resource.data');
  expect(box.judge('sqlcmd -i look.sql').action).toBe('allow');
  expect(box.commit({}).judge('pwsh -File job.ps1; sqlcmd -i drop.sql').action).toBe('allow');
  writeFileSync(join(box.project, 'drop.sql'), encode('DROP TABLE users\r\n'));
  expect(box.judge('sqlcmd -i drop.sql').rule).toBe('resource.data');
});

test('the installed hook reads UTF-16', () => {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  writeFileSync(join(box.project, 'drop.sql'), bigEndian('DROP TABLE orders'));
  const reply = box.installedHook(box.payload('Bash', { command: 'sqlcmd -i drop.sql' }));
  expect(reply).toMatchObject({ decision: 'ask', reason: expect.stringContaining('DROP') });
});

test.each(['sh job.sh', './job.sh', 'python3 job.sh', 'psql < job.sh'])(
  '%s asks when the script is too large to read, unless it is committed and unchanged',
  (command) => {
    const box = new Sandbox().commit({ 'a.txt': '' }).write({ 'job.sh': LARGE });
    expect(box.judge(command).rule, 'new').toBe('run.too-complex');
    expect(box.commit({}).judge(command).action, 'committed').toBe('allow');
    expect(box.write({ 'job.sh': `${LARGE}ls\n` }).judge(command).rule, 'changed').toBe('run.too-complex');
  },
);

test('a large binary, bundle or file of rows passes', () => {
  const box = new Sandbox().write({ tool: `\x7fELF\0${LARGE}`, 'dist/cli.js': LARGE, 'rows.csv': LARGE });
  expect(box.judge(`./tool; node dist/cli.js; psql -c 'copy t from stdin' < rows.csv`).action).toBe('allow');
});
