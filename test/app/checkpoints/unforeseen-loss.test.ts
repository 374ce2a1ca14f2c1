import { expect, test } from 'vitest';
import { Agent, byHand } from '../../helpers/agent.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

function project() {
  const box = new Sandbox().commit({
    'src/a.ts': 'let a = 1;\n',
    'src/b.ts': 'let b = 1;\n',
    'src/c.ts': 'let c = 1;\n',
    'clean.sh': 'rm -f notes.md\n',
    '.gitignore': '.env\ndata\nlib\n*.log\n',
  });
  box.write({
    'src/a.ts': 'let a = 2;\n',
    'src/c.ts': 'let c  =  1\n',
    'notes.md': 'mine',
    '.env': 'A=1',
    'data/labels.csv': 'a,b',
    'lib/index.js': 'built',
    'test.log': 'log',
  });
  return { box, agent: new Agent(box).prompt() };
}

test.each([
  ['rm notes.md', 'notes.md'],
  [': > src/a.ts', 'src/a.ts'],
  ['git checkout src/a.ts', 'src/a.ts'],
  ['git clean -fdxq', '.env, data/labels.csv, notes.md'],
  ['rm notes.md; git stash -q', 'notes.md'],
])('a program that runs %s is reported, with the command that undoes it', (command, lost) => {
  const { box, agent } = project();
  const { loss } = agent.runHidden(command);
  expect(loss).toContain(`did not name: ${lost}. `);
  expect(box.cli('undo', /hol-guard undo (\w+)$/.exec(loss)[1]).status).toBe(0);
});

test('a discard names tracked files alone, and a stash names none', () => {
  const lossIn = (announced, hidden) => {
    const { box, agent } = project();
    const call = agent.announce(`${announced}; make`);
    byHand(box, `${announced}; ${hidden}`);
    return call.end().loss;
  };
  expect(lossIn('git reset -q --hard', 'rm notes.md')).toContain('did not name: notes.md. ');
  expect(lossIn('git stash -q', 'rm notes.md')).toContain('did not name: notes.md. ');
});

test('a committed script does not name what it deletes', () => {
  expect(project().agent.run('sh clean.sh').loss).toContain('notes.md');
});

test.each([
  ['a formatter', "sed -i 's/let/const/' src/*.ts; git checkout src/c.ts"],
  ['a build', 'rm -r lib test.log; mkdir lib; echo x > lib/other.js'],
  ['a delete of what git holds', 'rm src/b.ts'],
  ['a move', 'mkdir docs; mv notes.md docs/'],
  ['a stash', 'git stash -uq'],
  ['a commit on another branch', 'git checkout -qb topic; git add -A; git commit -qm work; git checkout -q main'],
])('%s is not', (_, command) => {
  expect(project().agent.runHidden(command)).toMatchObject({ status: 0, loss: undefined });
});

test("nor is what the call names, or the agent's scratch work of this turn", () => {
  const { box, agent } = project();
  expect(agent.run('rm notes.md').loss).toBeUndefined();
  agent.write('try.py', 'one');
  expect(agent.runHidden('rm try.py').loss).toBeUndefined();
  agent.write('keep.py', 'two');
  byHand(box, 'sleep 0.01');
  expect(agent.prompt().runHidden('rm keep.py').loss).toContain('keep.py');
});
