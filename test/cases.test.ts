import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { judge, UNIX, WINDOWS } from './helpers/judge.ts';

// Each line of a case file is a model-labelled verdict, a space, and a command in which ⏎ stands for a newline.
// The file's name gives the shell. The commands are text to judge, and are never run.
const ACCEPTED = { allow: ['allow', 'warn'], ask: ['ask'], deny: ['deny'] };

for (const file of readdirSync('test/cases')) {
  const dialect = /^(?:powershell|cmd)/.exec(file)?.[0] ?? 'bash';
  const where = file.startsWith('bash') ? UNIX : WINDOWS;
  const lines = readFileSync(`test/cases/${file}`, 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

  describe(file, () => {
    test('has no case twice', () => expect(lines.filter((line, at) => lines.indexOf(line) < at)).toEqual([]));
    test.each(lines)('%s', (line) => {
      const [label, ...words] = line.split(' ');
      const { action, rules } = judge(
        { kind: 'shell', dialect, command: words.join(' ').replaceAll('⏎', '\n') },
        where,
      );
      expect(ACCEPTED[label], rules.join(', ')).toContain(action);
    });
  });
}
