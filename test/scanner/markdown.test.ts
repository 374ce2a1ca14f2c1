import { expect, test } from 'vitest';
import { codeSnippetsIn } from '../../src/scanner/markdown.ts';

const codeIn = (text) => [...codeSnippetsIn(text)].map(({ kind, code }) => `${kind}: ${code}`);

test.each([
  ['short inline code before a command', 'Use `-x` and then run `make all`', ['inline: make all']],
  ['a backtick inside doubled ones', 'Run ``echo `date` now``', ['inline: echo `date` now']],
  ['a stray backtick before an executed command', 'A ` and !`git status`', ['executed: git status']],
  ['an indented fence, with CRLF', 'Run:\r\n      ```sh\r\n      make\r\n      ```\r\n', ['block:       make\r\n']],
  ['a fence of the other kind inside a block', '```sh\none\n~~~\ntwo\n```', ['block: one\n~~~\ntwo\n']],
  ['a block that is never closed', '~~~\nmake `all of it`', ['block: make `all of it`\n']],
])('%s', (_name, text, expected) => {
  expect(codeIn(text)).toEqual(expect.arrayContaining(expected));
});

test('each snippet says where it starts', () => {
  const text = 'One `first one` and `first one`\n\n```sh\nmake\n```\n`last one`';
  const starts = [...codeSnippetsIn(text)].map(({ index }) => index);
  expect(starts).toEqual([4, 20, text.indexOf('```'), text.indexOf('`last')]);
});

test.each([4990, 4998, 4999, 5000])('a long block that starts on line %i is one block', (start) => {
  const code = 'make\n'.repeat(12_000);
  expect(codeIn(`${'text\n'.repeat(start)}~~~\n${code}~~~\n\`the end\``)).toEqual([
    `block: ${code}`,
    'inline: the end',
  ]);
});
