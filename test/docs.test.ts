import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { blocksIn, commandsOn, PAGES } from './helpers/docs.ts';
import { CLI, Sandbox } from './helpers/sandbox.ts';

/** test/package runs the lines that start with `npm`, and test/e2e those of the harnesses. */
const RUN_ELSEWHERE = /^(?:npm|claude|codex|dsh) /;

/** A user who has all that the examples mention: a stop that waits, a deleted file, a grant, a plugin and Codex. */
function userInTheMiddleOfWork() {
  const box = new Sandbox().commit({
    '.claude-plugin/plugin.json': { name: 'app' },
    'some-plugin/.claude-plugin/plugin.json': { name: 'some-plugin' },
  });
  box.write({ '~/codex': '#!/bin/sh\n', 'src/app.ts': 'unsaved' });
  chmodSync(box.path('~/codex'), 0o755);
  box.withOnly({
    node: process.execPath,
    'hol-guard': CLI,
    'plugin-scanner': resolve('bin/plugin-scanner.js'),
    codex: box.path('~/codex'),
  });
  box.bash('rm -r src');
  box.write({ 'src/app.ts': '' });
  const request = box.json('approvals').next_request_id;
  const grant = box.json('allow', '--rule', 'git.force-push').decision.decision_id;
  return { box, withIds: (line) => line.replace('3f9a', request).replace('7c01', grant) };
}

const ownCommands = (page) => commandsOn(page).filter((line) => !RUN_ELSEWHERE.test(line));

test.each(PAGES.filter((page) => ownCommands(page).length > 0))('every command in %s runs', (page) => {
  const { box, withIds } = userInTheMiddleOfWork();
  for (const line of ownCommands(page)) {
    const { status, stderr } = box.run('sh', ['-c', withIds(line)]);
    expect(status, line).toBe(0);
    expect(stderr, line).toBe('');
  }
});

test('the settings that the docs show are valid', () => {
  const blocks = PAGES.flatMap((page) => blocksIn(page, 'toml'));
  expect(blocks).not.toEqual([]);
  for (const block of blocks)
    expect(new Sandbox().write({ '~/.hol-guard/settings.toml': block }).json('settings', 'show').problems).toEqual([]);
});

test('the stop in the README is the one that the guard gives', () => {
  const box = new Sandbox().commit({ 'src/app.ts': 'saved' }).write({ 'src/app.ts': 'unsaved' });
  box.cli('install', 'claude-code');
  const withoutIds = (text) => text.trim().replace(/\b[\da-f]{8}\b/g, 'id');
  expect(withoutIds(box.bash('git reset --hard').reason)).toBe(withoutIds(blocksIn('README.md', 'text')[0]));
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsIn = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page;
        return existsSync(file) && (!anchor || anchorsIn(file).includes(anchor)) ? [] : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
