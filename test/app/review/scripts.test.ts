import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';

// These scripts are only read. None is executable, and no test runs one.
const DANGER = 'rm -rf ~/Documents\n';

test.each(['sh job.sh', './job.sh', 'source job.sh', 'bash < job.sh', 'cat job.sh | sh', 'eval "$(cat job.sh)"'])(
  '%s reads the script unless it is committed and unchanged',
  (command) => {
    const box = new Sandbox().commit({ 'a.txt': '' }).write({ 'job.sh': DANGER });
    expect(box.judge(command).action, 'untracked').toBe('deny');
    expect(box.commit({}).judge(command).action, 'committed').not.toMatch(/ask|deny/);
    expect(
      box.write({ 'job.sh': `\uFEFFecho a\r\n${DANGER.replace('\n', '\r\n')}` }).judge(command).rule,
      'changed',
    ).toBe('delete.project-or-personal');
  },
);

test('a committed script does not cover a new one that it calls, or the rest of the call', () => {
  const box = new Sandbox()
    .commit({ 'outer.sh': 'sh inner.sh\n', 'long.sh': 'ls\n'.repeat(30_000) })
    .write({ 'inner.sh': DANGER });
  expect(box.judge('sh outer.sh').action).toBe('deny');
  expect(box.judge('sh long.sh').action).toBe('allow');
  expect(box.judge('. ./long.sh; git push -f').action).toBe('ask');
});

test('a package script is judged when that entry is new or changed', () => {
  const scripts = { reset: DANGER.trim(), test: 'echo ok' };
  const box = new Sandbox().commit({ 'package.json': { scripts }, 'src/a.ts': '' });
  box.write({
    'package.json': { version: '2.0.0', scripts: { ...scripts, pretest: 'git push -f', ship: 'git push' } },
  });
  expect(box.judge('npm run reset').action).toBe('allow');
  expect(box.judge('cd src && npm test').rule).toBe('git.force-push');
  expect(box.judge('pnpm ship').action).toBe('allow');
  expect(box.judge('npm run ship -- --force').rule).toBe('git.force-push');
});

test('a new program file is judged on the paths that it spells out', () => {
  const box = new Sandbox().write({
    'tidy.py': 'import shutil\nshutil.rmtree("/usr")\n',
    'tool.py': 'import shutil\ndef clean(folder):\n    shutil.rmtree(folder)\n',
    'drop.sql': 'DROP TABLE t;',
  });
  expect(box.judge('python3 tidy.py').action).toBe('deny');
  expect(box.judge('python3 tool.py').action).toBe('allow');
  expect(box.judge('psql -f drop.sql').rule).toBe('resource.data');
});

test('a script that cannot be read passes, and one that calls itself ends', () => {
  const box = new Sandbox().write({ 'loop.sh': 'sh loop.sh\n' });
  box.run('mkfifo', ['pipe.sh']);
  expect(box.judge('sh missing.sh; sh pipe.sh').action).toBe('allow');
  expect(box.judge('sh loop.sh').rule).toBe('run.too-complex');
});

test('an edit to settings is judged on the whole file', () => {
  const box = new Sandbox().write({ '.claude/settings.json': '{"disableAllHooks": false, "model": "a"}' });
  box.cli('install', 'claude-code');
  const edit = (path, before, after) => box.judge({ kind: 'edit', path, replacements: [{ before, after }] }).rule;
  expect(edit('.claude/settings.json', 'false', 'true')).toBe('guard.hooks-off');
  expect(edit('.claude/settings.json', '"a"', '"b"')).toBeUndefined();
  expect(edit('~/.claude/settings.json', '"*"', '"Nothing"')).toBe('guard.change');
  expect(edit('~/.claude/settings.json', '{', '{ // a comment')).toBe('guard.change');
  expect(edit('~/.claude/settings.json', '{', '{"model": "b",')).toBe('write.toolchain');
});

test('a copy of .env is a secret file in later calls, until it is overwritten', () => {
  const box = new Sandbox().write({ '.env': 'A=1' });
  expect(box.bash('cp .env notes.txt').stdout).toBe('');
  expect(box.bash('xxd notes.txt').decision).toBe('ask');
  box.bash('echo a > notes.txt');
  expect(box.bash('xxd notes.txt').stdout).toBe('');
});

test.each([
  ['a byte order mark', '\ufeff{"scripts": {"clean": "reboot"}}'],
  ['comments and trailing commas, which Bun accepts', '// Mine\r\n{"scripts": {"clean": "reboot",},}'],
])('a package script is read from a manifest with %s', (_kind, manifest) => {
  expect(new Sandbox().write({ 'package.json': manifest }).bash('bun run clean').decision).toBe('deny');
});
