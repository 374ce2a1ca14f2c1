import { chmodSync, existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';

const FILES = {
  'src/a.ts': 'a',
  'src/b.ts': 'b',
  'build/make.sh': 'make',
  '.gitignore': 'dist\ngenerated\n.env\n*.db\nvendor\n',
};
const repository = () => new Sandbox().commit(FILES);
const ALLOWED = { action: 'allow' };

test.each([
  'git reset --hard',
  'git reset --hard origin/gone',
  'git checkout -- .',
  'git switch -f main',
  'git restore src',
  'git clean -fdx',
  'git stash drop',
  'git branch -D gone',
  'git worktree remove --force ../gone',
  'rm -rf src build generated missing',
  'rm -f .env app.db',
  'find . -name "*.ts" -delete',
  'rm -rf ./*',
])('in a clean repository, %s passes', (command) => {
  expect(repository().write({ 'dist/out.js': '', 'generated/a.ts': '' }).judge(command)).toMatchObject(ALLOWED);
});

describe('with unsaved work', () => {
  const dirty = () => {
    const box = repository().write({ 'src/b.ts': 'staged' });
    box.git('add', '.');
    return box.write({
      'src/a.ts': 'edited',
      'src/new/c.ts': '',
      'src/c.pyc': '',
      'notes.md': '',
      '.env': 'A=1',
      'dist/app.db': '',
      'dist/out.js': '',
    });
  };

  test.each([
    ['git reset --hard', ['src/a.ts', 'src/b.ts']],
    ['git checkout -- src', ['src/a.ts']],
    ['git checkout HEAD -- "*.ts"', ['src/a.ts', 'src/b.ts']],
    ['git clean -f', ['notes.md']],
    ['git clean -fd -e notes.md', ['src/new/c.ts']],
    ['git clean -fdX', ['.env', 'dist/app.db']],
    ['cd src && git clean -fdx', ['src/new/c.ts']],
    ['rm -rf src', ['src/a.ts', 'src/b.ts', 'src/new/c.ts']],
    ['rm -rf src/new', ['src/new/c.ts']],
    ['rm -rf dist', ['dist/app.db']],
    ['find . -name "*.md" -delete', ['notes.md']],
    ['rm .env', ['.env']],
    ['mv src/new /tmp/a && rm -rf /tmp/a', ['src/new/c.ts']],
  ])('%s asks and names the files', (command, lost) =>
    expect(dirty().judge(command)).toMatchObject({ action: 'ask', lost }),
  );

  test.each([
    'git checkout -- build',
    'git restore src/b.ts',
    'rm -rf build',
    'rm -rf notes.md',
    'find . -name "*.pyc" -delete',
  ])('%s loses none of it', (command) => expect(dirty().judge(command)).toMatchObject(ALLOWED));
});

test('a folder named build is looked at like any other', () => {
  const box = repository().write({ 'build/make.sh': 'edited', 'build/new.sh': '' });
  expect(box.judge('rm -rf build').lost).toEqual(['build/make.sh', 'build/new.sh']);
});

test('outside a repository, everything but build output is unsaved', () => {
  const box = new Sandbox().write({ 'src/a.ts': '', 'node_modules/a/index.js': '' });
  expect(box.judge('rm -rf src').lost).toEqual(['src/a.ts']);
  expect(box.judge('rm -rf node_modules')).toMatchObject(ALLOWED);
});

test('commits count as lost only when no other ref holds them', () => {
  const box = repository();
  box.git('branch', 'merged');
  box.git('switch', '-c', 'spike');
  box.commit({ 'spike.ts': '' });
  expect(box.judge('git branch -D merged')).toMatchObject(ALLOWED);
  expect(box.judge('git branch -D spike'), 'git refuses the current branch').toMatchObject(ALLOWED);
  for (const command of [
    'git switch main && git branch -D spike',
    'git reset --hard HEAD~1',
    'git checkout -B spike main',
    'git switch main && git branch -f spike main',
  ]) {
    expect(box.judge(command).lost, command).toEqual([expect.stringMatching(/^commit \w+ Work$/)]);
  }
  box.git('tag', 'kept');
  expect(box.judge('git reset --hard HEAD~1')).toMatchObject(ALLOWED);
});

test('a stash is named, and so is the work in one that the call makes', () => {
  const box = repository().write({ 'src/a.ts': 'edited' });
  expect(box.judge('git stash && git stash drop')).toMatchObject({ action: 'ask', lost: ['src/a.ts'] });
  box.git('stash', 'push', '-m', 'idea');
  expect(box.judge('git stash clear').lost).toEqual(['stash@{0}: On main: idea']);
  expect(box.judge('git stash drop 1')).toMatchObject(ALLOWED);
});

test('a nested checkout is lost only with work of its own', () => {
  const box = repository();
  box.git('clone', '--quiet', '.', 'vendor/lib');
  expect(box.judge('rm -rf vendor')).toMatchObject(ALLOWED);
  box.write({ 'vendor/lib/src/a.ts': 'edited' });
  expect(box.judge('rm -rf vendor').lost).toEqual(['vendor/lib/src/a.ts']);
  expect(box.judge('git clean -fdx')).toMatchObject(ALLOWED);
  expect(box.judge('git clean -ffdx').lost).toEqual(['vendor/lib/src/a.ts']);
  box.git('-C', 'vendor/lib', 'commit', '-qam', 'Local');
  expect(box.judge('rm -rf vendor').lost).toEqual(['1 unpushed commit in vendor/lib']);
});

test('edits in a submodule and in a linked worktree are found', () => {
  const box = repository().commit({ '../lib/l.ts': '' }, '../lib');
  box.git('submodule', 'add', '../lib', 'src/lib');
  box.git('commit', '-qm', 'Add lib');
  box.git('worktree', 'add', '../tree');
  expect(box.judge('rm -rf src; git worktree remove -f ../tree')).toMatchObject(ALLOWED);
  box.write({ 'src/lib/l.ts': 'edited', '../tree/new.ts': '' });
  expect(box.judge('rm -rf src').lost).toEqual(['src/lib/l.ts']);
  expect(box.judge('git worktree remove -f ../tree').lost).toEqual(['~/tree/new.ts']);
});

test('a link is judged where it leads, unless only the link goes', () => {
  const box = repository().write({ '~/Documents/a.txt': '', '~/dotfiles/zshrc': '', '~/.ssh/id_rsa': '' });
  symlinkSync(box.path('~/Documents'), box.path('dist'));
  symlinkSync(box.path('~/dotfiles/zshrc'), box.path('~/.zshrc'));
  symlinkSync('../.ssh/id_rsa', box.path('notes.txt'));
  expect(box.judge('rm -rf dist')).toMatchObject(ALLOWED);
  expect(box.judge('rm -rf dist/').rule).toBe('delete.project-or-personal');
  expect(box.judge('echo a >> ~/.zshrc').rule).toBe('write.start-up');
  expect(box.judge({ kind: 'read', path: 'notes.txt' }).rule).toBe('secret.private-key');
});

test('an ignored folder with too many files to save is a loss', () => {
  const box = repository();
  mkdirSync(box.path('generated'));
  for (let file = 0; file <= 20_000; file++) writeFileSync(box.path(`generated/${file}`), '');
  expect(box.judge('rm -rf generated').lost).toEqual([expect.stringMatching(/^over 20000 files/)]);
});

test('a repository that git cannot read is assumed to hold a loss', () => {
  const box = repository().write({ '.git/index': 'damaged' });
  expect(box.judge('git reset --hard')).toMatchObject({ action: 'ask', assumesLoss: true });
});

test('looking at a repository runs none of its code', () => {
  const box = new Sandbox().commit({ ...FILES, '.gitattributes': '*.ts filter=a.b\n' });
  const marker = box.path('~/marker');
  const script = `#!/bin/sh\ntouch '${marker}'\ncat\n`;
  box.write({ '~/run.sh': script, '.git/hooks/post-index-change': script, git: script });
  for (const file of ['~/run.sh', '.git/hooks/post-index-change', 'git']) chmodSync(box.path(file), 0o755);
  for (const key of ['filter.a.b.clean', 'core.pager', 'diff.external']) box.git('config', key, box.path('~/run.sh'));
  box.git('config', 'core.fsmonitor', `touch '${marker}'; false`);
  utimesSync(box.path('src/a.ts'), 1, 1);

  const payload = box.payload('Bash', {
    command:
      'git reset --hard; rm -rf src; git stash drop; git branch -D a; git clean -fdx -e git; git checkout -f main; git stash',
  });
  expect(box.hook(payload, { env: { PATH: `${box.project}:${box.env.PATH}` } })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(existsSync(marker)).toBe(false);
  box.git('-c', 'core.fsmonitor=false', 'status');
  expect(existsSync(marker), 'a plain status runs the filter').toBe(true);
});

test('a lease push is stopped when the current branch is the default one', () => {
  const box = repository();
  expect(box.judge('git push --force-with-lease').rule).toBe('git.force-push');
  box.git('switch', '-c', 'trunk');
  expect(box.judge('git push --force-with-lease').action).toBe('warn');
  box.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
  expect(box.judge('git push --force-with-lease origin trunk').rule).toBe('git.force-push');
});

test('a folder whose name reads as a pattern is looked at', () => {
  expect(repository().write({ 'src/[id]/page.ts': '' }).judge('rm -rf src/[id]').lost).toEqual(['src/[id]/page.ts']);
});
