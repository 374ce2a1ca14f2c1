import { describe, expect, test } from 'vitest';
import { Agent, byHand, treeOf } from '../../helpers/agent.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

function repository(setup = '') {
  const box = new Sandbox();
  const agent = new Agent(box).prompt();
  byHand(
    box,
    `git init -q; mkdir src docs; echo a > src/a; echo b > src/b; echo d > docs/d; : > empty; echo .env > .gitignore
     git add .; git commit -qm start; ${setup}`,
  );
  return { box, agent };
}

const stateOf = (box) => ({
  files: treeOf(box.project),
  git: byHand(box, 'git status --porcelain=v2 --branch; git ls-files -t --stage; git sparse-checkout list || true'),
});

/** The calls are taken back together, and so is that undo. */
function expectRoundTrip(setup, commands) {
  const { box, agent } = repository(setup);
  const before = stateOf(box);
  for (const command of commands) expect(agent.runHidden(command).status).toBe(0);
  const after = stateOf(box);
  expect(after).not.toEqual(before);
  const { status, stdout } = box.cli('undo', '--turn');
  expect(status, stdout).toBe(0);
  expect(stateOf(box)).toEqual(before);
  expect(box.cli('undo', /undo (\w+)\n$/.exec(stdout)[1]).status).toBe(0);
  expect(stateOf(box)).toEqual(after);
}

describe('the mark of git add -N comes back', () => {
  const MARKED = `echo new > 'src/n*'; echo x > run; chmod +x run; ln -s src link; echo gone > gone; git rm -q --cached src/b
    git add -N .; rm gone`;

  test.each([[['git reset -q --hard']], [['git add -A; git commit -qm all']], [['rm run', 'git add -A']]])(
    'after %j',
    (commands) => expectRoundTrip(MARKED, commands),
  );

  test('with SHA-256 ids', () =>
    expectRoundTrip(`rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm start; ${MARKED}`, [
      'git reset -q',
    ]));

  test('and goes if the call set it', () => expectRoundTrip('echo new > new', ['git add -N new']));
});

describe('a sparse checkout', () => {
  const SECOND_COMMIT = 'echo second | tee src/a src/c; git add .; git commit -qm second';

  test.each([
    ['echo A=1 > src/.env', ['git sparse-checkout set docs']],
    ['echo edited > src/a; echo staged > src/b; git add src/b', ['git sparse-checkout set --no-cone /docs']],
    ['git sparse-checkout set --sparse-index src', ['git sparse-checkout set docs']],
    ['git sparse-checkout set docs', ['git sparse-checkout disable', 'echo edited > src/a']],
    ['echo mine > src/b', ['echo edited > src/a; git commit -qam work', 'git sparse-checkout set docs']],
  ])('is as it was: %s, then %j', (setup, commands) => expectRoundTrip(setup, commands));

  test.each([
    ['rm src/a', ['git sparse-checkout set docs']],
    ['rm src/a', ['git restore .', 'git sparse-checkout set docs']],
    ['echo mine > src/a', ['rm src/a', 'git sparse-checkout set docs']],
    [SECOND_COMMIT, ['git sparse-checkout set docs', 'git reset -q --hard HEAD~1']],
    [`${SECOND_COMMIT}; git sparse-checkout set docs`, ['git reset -q --hard HEAD~1']],
    [SECOND_COMMIT, ['git reset -q --hard HEAD~1; git sparse-checkout set docs']],
  ])('hides nothing else that was done: %s, then %j', (setup, commands) => {
    const { box, agent } = repository(setup);
    const before = stateOf(box);
    for (const command of commands) agent.run(command);
    expect(box.cli('undo', '--turn').status).toBe(0);
    expect(stateOf(box)).toEqual(before);
  });

  test('is narrowed again without the loss of an ignored file', () => {
    const { box, agent } = repository('git sparse-checkout set docs');
    agent.run('git sparse-checkout add src');
    byHand(box, 'echo A=1 > src/.env');
    expect(box.cli('undo', '--last').status).toBe(0);
    expect(byHand(box, 'ls -A src')).toBe('.env\n');
  });

  test('keeps patterns that were set afterwards, unless forced', () => {
    const { box, agent } = repository();
    const before = stateOf(box);
    const { status } = agent.run('git sparse-checkout set docs');
    expect(status).toBe(0);
    byHand(box, 'git sparse-checkout set src');
    const { receipt_id: id, changes } = JSON.parse(box.cli('undo', '--last', '--json').stdout);
    expect(changes).toMatchObject([{ kind: 'setting', name: 'sparse-checkout', result: 'kept-newer' }]);
    expect(box.cli('undo', id, '--force').status).toBe(0);
    expect(stateOf(box)).toEqual(before);
  });
});

test.each(['--skip-worktree', '--assume-unchanged'])('a file marked %s comes back from under a folder', (flag) =>
  expectRoundTrip(`git update-index ${flag} src/a; echo mine > src/a`, ['rm src/a; mkdir src/a; echo x > src/a/x']),
);
