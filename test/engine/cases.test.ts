import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { casesIn } from '../helpers/cases.ts';
import { judge, UNIX, WINDOWS } from '../helpers/judge.ts';

const ACCEPTED = { allow: ['allow', 'warn'], ask: ['ask'], deny: ['deny'] };

// A file's name gives its shell and platform.
describe.each(readdirSync('test/cases'))('%s', (file) => {
  const dialect = /^(?:powershell|cmd)/.exec(file)?.[0] ?? 'bash';
  const cases = casesIn(file);

  test('has no case twice', () => expect(new Set(cases.map(({ command }) => command)).size).toBe(cases.length));
  test.each(cases.map(({ line, label, command }) => [line, label, command]))('%s', (_line, label, command) => {
    const { action, rules } = judge({ kind: 'shell', dialect, command }, file.startsWith('bash') ? UNIX : WINDOWS);
    expect(ACCEPTED[label], rules.join(', ')).toContain(action);
  });
});
