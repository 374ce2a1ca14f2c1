import { expect, test } from 'vitest';
import { Agent, byHand, treeOf } from '../../helpers/agent.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

const PRUNE = 'git reflog expire --expire=now --all; git gc -q --prune=now';

/** Two commits on `main`, one more on `spike`, two stashes, and a file that is staged and edited again. */
function repository(settings = '') {
  const box = new Sandbox();
  const agent = new Agent(box).prompt();
  byHand(
    box,
    `git init -q; ${settings}
     save() { printf '%s\\n' "$2" > $1; git add $1; git commit -qm "$2"; }
     save a one; save b two; git checkout -qb spike; save c three; git checkout -q main
     for name in first second; do echo $name > a; git stash -qm $name; done
     echo staged > a; git add a; echo edited > a`,
  );
  return { box, agent };
}

const stateOf = (box) => ({
  files: treeOf(box.project),
  git: byHand(box, 'git status --porcelain=v2 --branch; git rev-parse main spike; git stash list --format="%H %gs"'),
});

test.each([
  'git reset -q --hard HEAD~1',
  'git commit -qam more',
  'git commit -q --amend -m other',
  'git checkout -qf spike',
  'git checkout -qf --detach HEAD~1',
  'git checkout -qb topic; git commit -qam more',
  'git branch -D spike',
  'git stash clear',
  'git reset -q --hard; git stash pop',
  'git add a; git rm -q b',
])('%s is taken back, even after its objects have been pruned', (command) => {
  const { box, agent } = repository();
  const before = stateOf(box);
  expect(agent.runHidden(command).status).toBe(0);
  // Expiring a reflog also empties the list of stashes.
  byHand(box, command.includes('stash clear') ? PRUNE : PRUNE.replace('--all', 'HEAD refs/heads/main'));
  expect(box.cli('undo', '--last')).toMatchObject({ status: 0 });
  expect(stateOf(box)).toEqual(before);
  byHand(box, 'git fsck --no-dangling');
});

test('commits that the call itself prunes come back', () => {
  const { box, agent } = repository();
  const before = stateOf(box);
  agent.run(`git branch -D spike; git stash clear; ${PRUNE}`);
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(stateOf(box)).toEqual(before);
});

test('a commit that is taken back keeps a branch, and taking that back returns it', () => {
  const { box, agent } = repository();
  agent.run('git commit -qam more');
  const after = stateOf(box);
  const commit = box.git('rev-parse', 'HEAD').trim();
  const { replaced_snapshot: undoId } = box.json('undo', '--last');
  expect(box.git('rev-parse', `main-undone-${commit.slice(0, 7)}`).trim()).toBe(commit);
  expect(box.cli('undo', undoId).status).toBe(0);
  expect(stateOf(box)).toEqual(after);
});

test('a branch that has moved on since stays, and its old commit gets a branch beside it', () => {
  const { box, agent } = repository();
  byHand(box, 'git branch -qD spike');
  const tip = box.git('rev-parse', 'HEAD').trim();
  agent.run('git reset -q --hard HEAD~1');
  byHand(box, 'echo new > d; git add d; git commit -qm later');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(box.git('log', '-1', '--format=%s')).toBe('later\n');
  expect(box.git('rev-parse', `main-restored-${tip.slice(0, 7)}`).trim()).toBe(tip);
  expect(box.git('status', '--short')).toBe('MM a\n');
});

test('a commit that another has been built on is not taken back', () => {
  const { box, agent } = repository();
  agent.run('git commit -qam more');
  byHand(box, 'git commit -q --allow-empty -m later');
  expect(box.cli('undo', '--last')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('kept the newer branch main'),
  });
  expect(box.git('log', '-1', '--format=%s')).toBe('later\n');
});

test('an aborted merge is under way again, with its resolution', () => {
  const { box, agent } = repository();
  byHand(
    box,
    'git reset -q --hard; echo ours > c; git add c; git commit -qm ours; git merge -q spike || echo resolved > c',
  );
  const before = stateOf(box);
  agent.run('git merge --abort');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(stateOf(box)).toEqual(before);
  byHand(box, 'git commit -qam merged; git merge-base --is-ancestor spike HEAD');
});

test.each([
  ['converted line ends', 'git config core.autocrlf true'],
  [
    'a filter',
    "git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'b filter=up' > .git/info/attributes",
  ],
  ['SHA-256 ids', 'rm -rf .git; git init -q --object-format=sha256'],
])('with %s, files come back as they were on disk', (_, settings) => {
  const { box, agent } = repository(settings);
  // Git reads a file again while it is as new as the index.
  byHand(box, 'rm b; git checkout -q b; touch -t 202001010000 b; git status');
  const before = stateOf(box);
  agent.runHidden('rm b');
  agent.runHidden('git checkout -qf spike');
  expect(box.cli('undo', '--turn').status).toBe(0);
  expect(stateOf(box)).toEqual(before);
});

test('a nested checkout that a call names comes back with its history; one that a program destroys is owned up to', () => {
  const box = new Sandbox().commit({ 'top.txt': 't' }).commit({ 'lib/a.ts': 'a' }, 'lib');
  const agent = new Agent(box);
  agent.run('rm -rf lib');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(box.git('-C', 'lib', 'log', '--format=%s', '--name-only')).toBe('Work\n\na.ts\n');
  expect(box.read('lib/a.ts')).toBe('a');

  expect(agent.runHidden('rm -rf lib').loss).toContain('The repository in lib is gone');
  expect(box.cli('undo', '--last')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('could not restore repository lib'),
  });
});

test('another worktree counts only when the call names it', () => {
  const { box, agent } = repository();
  byHand(box, 'git worktree add -q trees/spike spike; echo theirs > trees/spike/c');
  agent.runHidden('echo more > trees/spike/c; git -C trees/spike commit -qam more');
  expect(box.json('undo').items).toEqual([]);

  box.write({ 'trees/spike/c': 'unsaved' });
  agent.run('git worktree remove --force trees/spike');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(box.git('-C', 'trees/spike', 'status', '--short', '--branch')).toBe('## spike\n M c\n');
});

test('taking a checkpoint writes nothing into the repository', () => {
  const { box, agent } = repository();
  const listing = () => byHand(box, 'find .git -type f -exec cksum {} +');
  const before = listing();
  agent.announce('git branch -D spike; git stash clear; git reset --hard').end();
  expect(listing()).toBe(before);
});

test('a branch or an annotated tag that the call moves by force is moved back', () => {
  const { box, agent } = repository();
  byHand(box, 'git tag -a v1 -m notes HEAD~1; git branch old HEAD~1');
  const before = box.git('for-each-ref');
  agent.run('git tag -f v1; git branch -f old main');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(box.git('for-each-ref')).toBe(before);
});

test("a switch is not taken back over an edit to one of the other branch's files", () => {
  const { box, agent } = repository();
  agent.run('git checkout -q spike');
  box.write({ c: 'edited' });
  expect(box.cli('undo', '--last').status).toBe(1);
  expect(box.git('branch', '--show-current')).toBe('spike\n');
});

test('an undo that a lock got in the way of is what --last tries again', () => {
  const { box, agent } = repository();
  const before = stateOf(box);
  agent.run('git restore -SW a');
  box.write({ '.git/index.lock': '' });
  expect(box.cli('undo', '--last').status).toBe(1);
  byHand(box, 'rm .git/index.lock');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(stateOf(box)).toEqual(before);
});

test.each([
  ['a person', (box) => byHand(box, 'git add .; git commit -qm first'), 1],
  ['the agent', (_, agent) => agent.run('git add .; git commit -qm first'), 0],
])('a repository that a call made stays whole once %s has committed to it', (_, commit, status) => {
  const box = new Sandbox().write({ a: 'a' });
  const agent = new Agent(box).prompt();
  agent.run('git init -q');
  commit(box, agent);
  expect(box.cli('undo', '--turn').status).toBe(status);
  expect(box.git('log', '--all', '--format=%s')).toBe('first\n');
});

test('a submodule comes back after a file has taken its place', () => {
  const { box, agent } = repository();
  byHand(box, 'git clone -q . ../lib; git submodule add -q ../lib lib');
  const before = stateOf(box);
  agent.runHidden('rm -rf lib; echo instead > lib');
  expect(box.cli('undo', '--last').status).toBe(0);
  expect(stateOf(box)).toEqual(before);
});
