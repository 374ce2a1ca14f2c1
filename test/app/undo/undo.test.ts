import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, byHand, copiesOf, treeOf } from '../../helpers/agent.ts';
import { CLI, Sandbox } from '../../helpers/sandbox.ts';

function workedOn() {
  const box = new Sandbox().commit({ 'src/a.ts': 'a', 'src/b.ts': 'b', '.gitignore': '.env\nnode_modules\ndist\n' });
  box.write({
    'src/a.ts': 'edited\r\n',
    'src/new/图 [1].bin': randomBytes(3000),
    'src/.env': 'A=1',
    'notes.txt': 'mine',
  });
  byHand(box, 'echo echo > src/run.sh; chmod 750 src/run.sh; chmod 700 src/new; ln -s ../nowhere src/link');
  return { box, agent: new Agent(box).prompt() };
}

describe('a call is taken back to identical bytes, modes and links', () => {
  const check = (run) => {
    const { box, agent } = workedOn();
    const before = treeOf(box.project);
    expect(run(agent).status).toBe(0);
    const after = treeOf(box.project);
    expect(after).not.toEqual(before);

    expect(box.cli('undo', '--last', '--dry-run').stdout).toMatch(/^ {2}(?:restore|remove) /m);
    expect(treeOf(box.project)).toEqual(after);
    const { replaced_snapshot: undoId, changes } = box.json('undo', '--last');
    expect(changes.filter(({ result }) => result !== 'restored' && result !== 'removed')).toEqual([]);
    expect(treeOf(box.project)).toEqual(before);
    expect(box.cli('undo', '--last').stderr).toContain('Nothing is left to undo');
    expect(box.cli('undo', undoId).status).toBe(0);
    expect(treeOf(box.project)).toEqual(after);
  };

  test.each([
    'rm -rf src',
    'mv src lib',
    'chmod -R go-rwx src',
    'mkdir -p a/b/c',
    'git clean -fdxq',
    'rm notes.txt && mkdir notes.txt && echo x > notes.txt/x',
    'rm -r src && ln -s .. src',
    'git init -q made && echo x > made/x',
  ])('%s', (command) => check((agent) => agent.run(command)));

  test.each([
    'rm -rf src',
    'mv src lib; mv notes.txt lib/a.ts',
    'sed -i s/e/E/ src/*.ts notes.txt; chmod +x src/b.ts; mkdir -p x/y; date > x/y/z',
    'git stash -uq',
  ])('%s, hidden in a program', (command) => check((agent) => agent.runHidden(command)));
});

test.each([
  [
    'a file',
    'rm notes.txt; mkdir notes.txt; echo x > notes.txt/x; git add notes.txt; git commit -qm folder',
    'notes.txt',
  ],
  ['a mode', 'chmod 700 docs', 'docs'],
])('%s comes back where git has since removed a folder with its last file', (_, command, folder) => {
  const box = new Sandbox().commit({ 'docs/a.md': 'a' }).write({ 'notes.txt': 'mine' });
  const agent = new Agent(box).prompt();
  const before = treeOf(box.project);
  agent.run(command);
  agent.runHidden(`git rm -rq ${folder}`);
  expect(box.cli('undo', '--turn').status).toBe(0);
  expect(treeOf(box.project)).toEqual(before);
});

test.each([
  ['runHidden', 'mv build data'],
  ['runHidden', 'mv src data'],
  ['runHidden', 'mv src dist'],
  ['run', 'mv src data'],
])('work that is moved to where it looks like build output leaves no copy there: %s %s', (how, command) => {
  const files = { 'build/make.sh': 'make', 'src/build/compile.ts': 'compile', '.gitignore': 'data\ndist\n' };
  const box = new Sandbox().commit(files).write({ 'src/build/new.ts': 'new', 'data/out/made.js': 'output' });
  // A folder that was made within a tick of the file system's clock counts as the call's own.
  byHand(box, 'sleep 0.03');
  const agent = new Agent(box).prompt();
  const before = treeOf(box.project);
  agent[how](command);
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(treeOf(box.project)).toEqual(before);
});

test('a folder that the call names comes back with its empty folders and private modes', () => {
  const { box, agent } = workedOn();
  byHand(box, 'mkdir src/empty; chmod 600 src/b.ts');
  const before = treeOf(box.project);
  agent.run('rm -rf src');
  box.cli('undo', '--last');
  expect(treeOf(box.project)).toEqual(before);
});

test('a folder outside the workspace comes back', () => {
  const { box, agent } = workedOn();
  box.write({ '~/other/a': 'a', '~/other/b/c': 'c' });
  const before = treeOf(box.path('~/other'));
  agent.run('rm -rf ../other');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(treeOf(box.path('~/other'))).toEqual(before);
});

test('--last passes over calls that changed nothing or never ran, and each repeat steps further back', () => {
  const { box, agent } = workedOn();
  agent.write('notes.txt', 'second');
  agent.run('echo third > notes.txt');
  agent.run('true | tee');
  expect(agent.announce('rm -rf src').decision).toBe('ask');
  for (const content of ['second', 'mine']) {
    expect(box.cli('undo', '--last').status).toBe(0);
    expect(box.read('notes.txt')).toBe(content);
  }
});

test('--turn, --session, --since and paths each select their own calls', () => {
  const { box, agent } = workedOn();
  const other = new Agent(box, 'another');
  agent.write('one', '1');
  other.write('theirs', 't');
  agent.prompt().write('two', '2');
  agent.run('echo 3 | tee three src/four');
  const planned = (...args) => box.json('undo', '--dry-run', ...args).changes.map(({ name }) => name);
  expect(planned('--turn')).toEqual(['src/four', 'three', 'two']);
  expect(planned('--session', 'last')).toEqual(['one', 'src/four', 'three', 'two']);
  expect(planned('--session', 'ano')).toEqual(['theirs']);
  expect(planned('--since', '1m')).toEqual(['one', 'src/four', 'theirs', 'three', 'two']);
  expect(planned('--since', '1m', 'src', 'one')).toEqual(['one', 'src/four']);
  expect(planned('two')).toEqual(['two']);

  agent.prompt();
  expect(box.cli('undo', '--turn')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('since the last prompt'),
  });
  expect(box.cli('undo', '--session', 'nobody').status).toBe(4);
  expect(box.cli('undo', '--last', '--turn').status).toBe(2);
});

test.each([
  ['written', (box) => box.write({ 'src/a.ts': 'newer' })],
  ['committed', (box) => box.commit({ 'src/a.ts': 'newer' })],
])('content %s since is kept unless forced, and a forced undo can be undone', (_, change) => {
  const { box, agent } = workedOn();
  agent.run('git reset -q --hard; rm notes.txt');
  change(box);
  expect(box.cli('undo', '--last')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('kept the newer file src/a.ts'),
  });
  expect(box.read('src/a.ts')).toBe('newer');
  expect(box.read('notes.txt')).toBe('mine');
  const { replaced_snapshot: replaced } = box.json('undo', '--last', '--force');
  expect(box.read('src/a.ts')).toBe('edited\r\n');
  box.cli('undo', replaced);
  expect(box.read('src/a.ts')).toBe('newer');
});

test("a person's edit between two calls is as far as a turn goes back", () => {
  const { box, agent } = workedOn();
  agent.write('notes.txt', 'first');
  box.write({ 'notes.txt': 'by hand' });
  agent.write('notes.txt', 'second');
  expect(box.cli('undo', '--turn').status).toBe(1);
  expect(box.read('notes.txt')).toBe('by hand');
});

test("a person's edit during a call is marked in the plan, and can be had back", () => {
  const { box, agent } = workedOn();
  const call = agent.announce('rm notes.txt; make');
  byHand(box, 'rm notes.txt; printf meanwhile > src/b.ts');
  call.end();
  expect(box.json('undo', '--last', '--dry-run').changes).toMatchObject([
    { name: 'notes.txt', only_seen: false },
    { name: 'src/b.ts', only_seen: true },
  ]);
  box.cli('undo', box.json('undo', '--last').replaced_snapshot, 'src/b.ts');
  expect(box.read('src/b.ts')).toBe('meanwhile');
  expect(box.read('notes.txt')).toBe('mine');
});

test("what another agent names during a long call is not that call's", () => {
  const { box, agent } = workedOn();
  const long = agent.announce('make');
  new Agent(box, 'another').run('rm notes.txt');
  box.write({ 'built.txt': 'x' });
  expect(long.end().loss).toBeUndefined();
  expect(box.json('undo', '--session', 's').changes).toMatchObject([{ name: 'built.txt', result: 'removed' }]);
  expect(box.cli('undo', '--session', 'another').status).toBe(0);
  expect(box.read('notes.txt')).toBe('mine');
});

describe('with no event after a call', () => {
  test('what is missing, emptied or as the call would leave it comes back, and nothing else is touched', () => {
    const { box, agent } = workedOn();
    agent.announce('echo new > src/run.sh; git checkout src/a.ts; make');
    byHand(box, 'echo new > src/run.sh; git checkout src/a.ts; rm notes.txt; : > src/.env');
    box.write({ 'src/b.ts': 'by hand', 'later.txt': 'by hand' });
    expect(box.cli('undo', '--last').status).toBe(0);
    const read = (...names) => names.map((name) => box.read(name));
    expect(read('src/run.sh', 'src/a.ts', 'notes.txt', 'src/.env')).toEqual(['echo\n', 'edited\r\n', 'mine', 'A=1']);
    expect(read('src/b.ts', 'later.txt')).toEqual(['by hand', 'by hand']);
  });

  test('edits are taken back one after another', () => {
    const { box, agent } = workedOn();
    for (const [before, after] of [
      ['mine', 'one'],
      ['one', 'two'],
    ]) {
      agent.begin('Edit', { file_path: box.path('notes.txt'), old_string: before, new_string: after });
      box.write({ 'notes.txt': after });
    }
    expect(box.cli('undo', '--turn').status).toBe(0);
    expect(box.read('notes.txt')).toBe('mine');
  });

  test('a refused call is not blamed for what a person or a later call deletes', () => {
    const { box, agent } = workedOn();
    agent.announce('rm -rf src');
    byHand(box, 'rm notes.txt');
    agent.run('rm src/run.sh');
    const [, refused] = box.json('undo').items;
    expect(box.json('undo', refused.receipt_id).changes).toEqual([]);
  });
});

test('what a program deletes after its call has returned comes back', () => {
  const { box, agent } = workedOn();
  agent.announce('make watch').end({ isStillRunning: true });
  byHand(box, 'rm notes.txt');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(box.read('notes.txt')).toBe('mine');
});

test('a folder that is no longer ignored is not taken for one that the call made', () => {
  const { box, agent } = workedOn();
  byHand(box, 'mkdir dist; echo built > dist/a.js; sleep 0.03');
  agent.run('echo .env > .gitignore');
  expect(box.json('undo', '--last').changes).toMatchObject([{ name: '.gitignore' }]);
  expect(box.read('dist/a.js')).toBe('built\n');
});

test('a folder that has become a link is not written through', () => {
  const { box, agent } = workedOn();
  box.write({ '~/elsewhere/keep': '' });
  agent.run('rm src/*.ts');
  byHand(box, 'rm -r src');
  symlinkSync(box.path('~/elsewhere'), box.path('src'));
  expect(box.cli('undo', '--last', '--force').status).toBe(1);
  expect(readdirSync(box.path('~/elsewhere'))).toEqual(['keep']);
});

test('a damaged copy is reported, and never restored', () => {
  const { box, agent } = workedOn();
  agent.run('rm notes.txt');
  for (const copy of copiesOf(box)) writeFileSync(copy, 'mime');
  expect(box.cli('undo', '--last')).toMatchObject({ status: 1, stdout: expect.stringContaining('missing or damaged') });
  expect(existsSync(box.path('notes.txt'))).toBe(false);
});

test('--diff masks secrets, hides secret files, spells out escapes and changes nothing', () => {
  const { box, agent } = workedOn();
  const key = `ghp_${randomBytes(18).toString('hex')}`;
  box.write({ 'notes.txt': `token ${key}\n\u001b[2Jplain\n`, 'src/.env': 'COLOUR=heliotrope' });
  agent.runHidden('echo other > notes.txt; rm src/.env');
  const { stdout, status } = box.cli('undo', '--last', '--diff');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^-other\n\+token \[REDACTED:github-token:\w+\]\n\+\\u\{1b\}\[2Jplain$/m);
  expect(stdout).not.toContain('heliotrope');
  expect(box.read('notes.txt')).toBe('other\n');
});

test('a receipt lists the files that its call changed', () => {
  const { box, agent } = workedOn();
  agent.runHidden('rm notes.txt; echo x > src/b.ts; echo x > made');
  const [receipt] = box.json('receipts').items;
  expect(receipt.changed_files).toEqual([
    { path: 'made', change: 'created' },
    { path: 'notes.txt', change: 'deleted' },
    { path: 'src/b.ts', change: 'changed' },
  ]);
  expect(box.cli('explain', receipt.receipt_id).stdout).toContain('made (created), notes.txt (deleted), src/b.ts');
});

test('an agent may undo what its own session named, and asks for anything else', () => {
  const { box, agent } = workedOn();
  const decision = (command, by = agent) => by.announce(command).decision;
  agent.run('rm notes.txt');
  expect(decision('hol-guard undo --last')).toBeUndefined();
  expect(decision('hol-guard undo --turn notes.txt')).toBeUndefined();
  expect(decision('hol-guard undo --last', new Agent(box, 'another'))).toBe('ask');
  expect(decision('hol-guard undo --last; hol-guard undo --last')).toBe('ask');
  expect(decision('hol-guard undo --last --force')).toBe('deny');
  expect(decision('hol-guard undo --clear')).toBe('deny');
  agent.runHidden('rm src/run.sh');
  expect(decision('hol-guard undo --last')).toBe('ask');
  expect(decision('hol-guard undo notes.txt')).toBeUndefined();
  expect(decision('hol-guard undo --last --diff')).toBeUndefined();
});

test('--clear removes every copy, and refuses to be given a workspace', () => {
  const { box, agent } = workedOn();
  agent.run('rm notes.txt');
  expect(box.cli('undo', '--clear', '--workspace', '.').status).toBe(2);
  expect(box.json('undo', '--clear').cleared).toBe(1);
  expect(copiesOf(box)).toEqual([]);
});

test.each([
  ['an ignored build folder', 'mkdir dist; echo built > dist/i.js', 'mv dist dist.old'],
  [
    'a folder with dependencies and build output',
    'mkdir -p src/dist src/node_modules/x; date | tee src/dist/i src/node_modules/x/i',
    'git mv src lib',
  ],
  [
    'a nested checkout',
    'git init -q tool; date > tool/t; git -C tool add .; git -C tool commit -qm t',
    'mv tool moved',
  ],
])('%s is moved back, whether or not the call names it', (_, setUp, command) => {
  const { box, agent } = workedOn();
  byHand(box, `${setUp}; sleep 0.03`);
  const before = treeOf(box.project);
  for (const run of ['run', 'runHidden']) {
    expect(agent[run](command).loss).toBeUndefined();
    expect(box.cli('undo', '--last').status).toBe(0);
    expect(treeOf(box.project)).toEqual(before);
  }
});

test('a file that was moved in goes back to Temp, and stays if its old place is not known', () => {
  const { box, agent } = workedOn();
  byHand(box, 'echo one > ../../one; echo two > ../../two; sleep 0.03');
  agent.run('mv ../../one .');
  agent.runHidden('mv ../../two .');
  expect(box.cli('undo', '--turn').status).toBe(0);
  expect(box.read('../../one')).toBe('one\n');
  expect(box.read('two')).toBe('two\n');
});

test.each([
  [
    'a nested checkout',
    'git init -q tool; date > tool/t; git -C tool add .; git -C tool commit -qm t',
    'git clean -ffd',
  ],
  [
    'an ignored worktree',
    'git worktree add -q trees/w -b w; echo trees >> .git/info/exclude; date > trees/w/src/b.ts',
    'git clean -ffdx',
  ],
  ['a Python environment', 'mkdir tool; touch tool/pyvenv.cfg; date > tool/main.py', 'rm -rf tool'],
  ['a cache folder that git does not ignore', 'mkdir tool; touch tool/CACHEDIR.TAG; date > tool/mine', 'git clean -fd'],
])('the promise for %s is kept', (_, setUp, command) => {
  const { box, agent } = workedOn();
  byHand(box, setUp);
  const before = treeOf(box.project);
  expect(agent.run(command).reason).toContain('Can be undone: yes');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(treeOf(box.project)).toEqual(before);
});

test('a named file over 5 MB is stepped back like any other', () => {
  const { box, agent } = workedOn();
  box.write({ 'big.bin': Buffer.alloc(6_000_000) });
  for (const line of ['x', 'y']) agent.run(`echo ${line} >> big.bin`);
  for (const size of [6_000_002, 6_000_000]) {
    expect(box.cli('undo', '--last').status).toBe(0);
    expect(box.read('big.bin')).toHaveLength(size);
  }
});

test('a refused reset does not bring back what a person has since stashed or committed away', () => {
  for (const work of ['git stash -q', 'git mv src lib; git commit -qam moved']) {
    const { box, agent } = workedOn();
    agent.announce('git reset --hard');
    byHand(box, work);
    box.cli('undo', '--last');
    expect(box.git('status', '--short', 'src/a.ts')).toBe('');
  }
});

test('--last does not pass over a call whose result it cannot tell from newer work', () => {
  const { box, agent } = workedOn();
  agent.write('src/b.ts', 'B');
  agent.announce('sed -i s/i/X/ notes.txt');
  box.write({ 'notes.txt': 'mXne' });
  expect(box.cli('undo', '--last')).toMatchObject({ status: 1, stdout: expect.stringContaining('may not have run') });
  expect(box.cli('undo', '--last', '--force').status).toBe(0);
  expect(box.read('notes.txt')).toBe('mine');
  expect(box.read('src/b.ts')).toBe('B');
});

test('without git, a subfolder finds the calls of its project', () => {
  const box = new Sandbox().write({ 'src/notes.txt': 'mine' });
  new Agent(box).run('rm src/notes.txt');
  expect(box.run(process.execPath, [CLI, 'undo', '--last'], { cwd: box.path('src') }).status).toBe(0);
  expect(box.read('src/notes.txt')).toBe('mine');
});
