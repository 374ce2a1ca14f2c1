import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGitConfig } from '../../src/formats/git-config.ts';
import { Sandbox } from '../helpers/sandbox.ts';

function asGitReads(text) {
  const listing = new Sandbox().write({ config: text }).git('config', '--file', 'config', '--null', '--list');
  const entries = listing.split('\0').filter(Boolean);
  return entries.map((entry) => ({ name: entry.split('\n', 1)[0], value: entry.slice(entry.indexOf('\n') + 1) }));
}

test.each([
  ['a BOM and CRLF', '\uFEFF[remote "origin"]\r\n\turl = https://example.com/a\r\n'],
  ['other letter case', '[Remote "Origin"]\n URL=a\n[Branch.Main]\nREMOTE = b'],
  ['comments', '# [a]\n[remote "o"] ; note\nurl = a # note\n; url = b\nurl = "c # d" ; note\n'],
  ['a setting beside its header', '[remote "a]\\"b"] url = a\n'],
  ['a continued line', '[a]\nb = one\\\ntwo\nc = 3\n'],
])('%s reads as in git', (_name, text) => {
  expect(parseGitConfig(text)).toEqual(asGitReads(text));
});

test('random values read as in git', () => {
  const piece = fc.constantFrom('a', 'b/c', '中', ' ', '=', '[', '" a;#  "', '""', '\\"', '\\\\x', '\\t', '\\n');
  const value = fc.tuple(fc.constantFrom('a', ' "b"'), fc.array(piece), fc.constantFrom('', ' ', ' # c', ';c'));
  const lines = fc.sample(value, { seed: 1, numRuns: 500 }).map((parts) => `key =${parts.flat().join('')}`);
  const text = ['[section]', ...lines, ''].join('\n');
  expect(parseGitConfig(text)).toEqual(asGitReads(text));
});
