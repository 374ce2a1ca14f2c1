import { expect, test } from 'vitest';
import { Agent, byHand } from '../../helpers/agent.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

function project() {
  const box = new Sandbox().commit({ 'src/a.ts': 'one\n', 'package-lock.json': '{}\n' });
  return { box: box.write({ 'notes.md': 'mine' }), agent: new Agent(box).prompt() };
}

test.each([
  [['mkdir try', 'echo x > try/a.py'], 'rm -rf try'],
  [['mkdir try && cd try && seq 3 | split -l 1'], 'rm -rf try'],
  [['echo a > t1.py', 'echo b >> t1.py', 'mkdir try', 'mv t1.py try/'], 'rm -r try'],
  [['cp -r src src.bak'], 'rm -rf src.bak'],
  [['mkdir env && touch env/pyvenv.cfg && date > env/lib.py'], 'rm -rf env'],
  [['echo rows > test.db'], 'rm test.db'],
  [['echo x > try.py'], 'git clean -f try.py'],
  [['echo debug >> src/a.ts'], 'git checkout -- src/a.ts'],
  [['seq 100 > package-lock.json'], 'git restore package-lock.json'],
])('after %j, %s goes without a prompt and can be undone', (work, cleanUp) => {
  const { box, agent } = project();
  for (const command of work) agent.run(command);
  expect(agent.run(cleanUp)).toMatchObject({ decision: undefined, status: 0 });
  expect(box.cli('undo', '--last').status).toBe(0);
});

test("a package manager's edit to its lockfile is the agent's own", () => {
  const { box, agent } = project();
  const call = agent.announce('npm install left-pad');
  byHand(box, 'seq 100 > package-lock.json');
  call.end();
  expect(agent.announce('git checkout package-lock.json').decision).toBeUndefined();
});

test.each([
  ["the user's file, moved", ['mkdir try', 'mv notes.md try/'], 'rm -rf try'],
  ['the same, and then edited', ['mkdir try', 'mv notes.md try/', 'echo x >> try/notes.md'], 'rm -rf try'],
  ['the same, in one call', ['mkdir try && mv notes.md try/ && echo x >> try/notes.md'], 'rm -rf try'],
  ["the last copy of the user's file", ['mkdir try', 'cp notes.md try/', 'rm notes.md'], 'rm -rf try'],
  ['a long edit', ['seq 21 >> src/a.ts'], 'git checkout -- src/a.ts'],
  ['a whole-tree reset', ['echo debug >> src/a.ts'], 'git reset --hard'],
  [
    'a commit',
    ['git checkout -qb try', 'git commit -q --allow-empty -m x', 'git checkout -q main'],
    'git branch -D try',
  ],
])('%s is no scratch work', (_, work, cleanUp) => {
  const { agent } = project();
  for (const command of work) agent.run(command);
  expect(agent.announce(cleanUp).decision).toBe('ask');
});

test.each([
  ['a person has edited it', ({ box }) => box.write({ 'try/a.py': 'by hand' })],
  ['a person has put a file beside it', ({ box }) => box.write({ 'try/b.py': 'by hand' })],
  ['a file was only seen to appear beside it', ({ agent }) => agent.runHidden('echo y > try/b.py')],
  ['the user has prompted since', ({ agent }) => agent.prompt()],
  ['its copy is gone', ({ box }) => byHand(box, 'rm -r ../.hol-guard/snapshots/contents')],
])('scratch work asks once %s', (_, change) => {
  const { box, agent } = project();
  agent.run('mkdir try; echo x > try/a.py');
  change({ box, agent });
  expect(agent.announce('rm -rf try').decision).toBe('ask');
});

test("another session's work asks, and so does all work where no prompts are reported", () => {
  const { box, agent } = project();
  const silent = new Agent(box, 'no-prompts');
  silent.run('mkdir try; echo x > try/a.py');
  expect(agent.announce('rm -rf try').decision).toBe('ask');
  expect(silent.announce('rm -rf try').decision).toBe('ask');
});

test('an edit to a file that had edits before the turn asks', () => {
  const { box, agent } = project();
  box.write({ 'src/a.ts': 'by hand\n' });
  agent.run('echo debug >> src/a.ts');
  expect(agent.announce('git checkout -- src/a.ts').decision).toBe('ask');
});
