import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksIn, PAGES } from './helpers/docs.ts';
import { Sandbox } from './helpers/sandbox.ts';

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
