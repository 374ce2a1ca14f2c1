import { expect } from 'vitest';
import { Sandbox } from './sandbox.ts';

const FILES = {
  '~/.gitconfig':
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
  'src/a.txt': 'a\n',
  'src/b.txt': 'b\n',
  '.env.example': 'KEY=\nPORT=80\n',
  '.gitignore': 'dist/\ndata/\n.env\n',
};

/** A small repository with one commit, after a line of Bash has run in it. */
export function repositoryAfter(setup) {
  const box = new Sandbox().write(FILES);
  const script = `set -e; git init -q; git add .; git commit -qm Start; ${setup}`;
  expect(box.run('bash', ['-c', script]), setup).toMatchObject({ status: 0 });
  return box;
}

/** Each row is a call, which is never run, and what it would lose. It must ask if and only if that is something. */
export function expectLosses(setup, rows) {
  const box = typeof setup === 'string' ? repositoryAfter(setup) : setup;
  for (const [call, lost] of rows) {
    const expected = lost.length > 0 ? { action: 'ask', lost } : { action: 'allow' };
    expect.soft(box.judge(call), JSON.stringify(call)).toMatchObject(expected);
  }
}

export const commit = (subject) => expect.stringMatching(new RegExp(`^commit \\w+ ${subject}$`));
