import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Tree } from '../../src/scanner/tree.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const withEmptyFiles = (paths) => new Sandbox().write(Object.fromEntries(paths.map((path) => [path, ''])));

test('files come depth first and by name, hidden ones too', () => {
  const paths = ['.hidden/a', 'B', 'a/b/c', 'a/z', 'a-b', 'a.txt'];
  expect(new Tree(withEmptyFiles(paths).project).files).toEqual(paths);
});

test('installed files are named as skipped, unless they are the folder to scan', () => {
  const box = withEmptyFiles(['.git/config', 'a/node_modules/b/index.js']);
  const tree = new Tree(box.project);
  expect(tree.files).toEqual([]);
  expect([...tree.skipped]).toEqual([['a/node_modules', 'installed or generated files']]);
  expect(new Tree(box.path('a/node_modules')).files).toEqual(['b/index.js']);
});

describe.runIf(process.platform === 'linux')('odd entries', () => {
  test('no name hides a file', () => {
    const paths = ['\n/\n/\n', '!a', '*', '.\\', '.\\a', '[a]/{b,c}', 'a', 'b\nc/d', 'e\r', 'f\u2028g/h'];
    expect(new Tree(withEmptyFiles(paths).project).files).toEqual(paths);
  });

  test('a link is read only if it leads to a file inside', () => {
    const box = withEmptyFiles(['a', '~/outside/b']);
    symlinkSync('a', box.path('inside'));
    symlinkSync('.', box.path('loop'));
    symlinkSync('../outside', box.path('out'));
    const tree = new Tree(box.project);
    expect(tree.files).toEqual(['a', 'inside']);
    expect([...tree.outwardLinks]).toEqual([['out', '../outside']]);
    expect(tree.text('out/b')).toBeUndefined();
  });

  test('a pipe is named and not opened', () => {
    const box = new Sandbox();
    box.run('mkfifo', ['pipe']);
    const tree = new Tree(box.project);
    expect([...tree.skipped]).toEqual([['pipe', 'not a regular file']]);
    expect(tree.text('pipe')).toBeUndefined();
  });

  test('a folder that cannot be listed is named, and the walk goes on', () => {
    const box = withEmptyFiles(['z/a']);
    // Permissions would not stop root. A name that is not UTF-8 stops everyone.
    mkdirSync(Buffer.concat([Buffer.from(box.path('bad')), Buffer.of(0xff)]));
    const tree = new Tree(box.project);
    expect([...tree.skipped]).toEqual([['bad\ufffd', expect.stringContaining('ENOENT')]]);
    expect(tree.files).toEqual(['z/a']);
  });
});
