import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { casesIn } from '../helpers/cases.ts';
import { judge, UNIX, WINDOWS } from '../helpers/judge.ts';

/** A file's name starts with its kind. */
const KINDS = [
  { kind: 'bash', dialect: 'bash', machine: UNIX },
  { kind: 'cmd', dialect: 'cmd', machine: WINDOWS },
  { kind: 'git-bash', dialect: 'bash', machine: WINDOWS },
  { kind: 'powershell', dialect: 'powershell', machine: WINDOWS },
];
const FILES = readdirSync('test/cases').map((file) => ({ file, ...KINDS.find(({ kind }) => file.startsWith(kind)) }));

describe.each(FILES)('$file', ({ file, dialect, machine }) => {
  const cases = casesIn(file);

  test('has no case twice', () => {
    expect(new Set(cases.map(({ command }) => command)).size).toBe(cases.length);
  });

  for (const { action, rule, command } of cases) {
    test(`${action}: ${command}`, () => {
      const verdict = judge({ kind: 'shell', dialect, command }, machine);
      expect(verdict.action).toBe(action);
      expect(verdict.rules[0]).toBe(rule);
    });
  }
});
