import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf, lostBetween } from '../helpers/lost-work.ts';
import { buildRepository, repositoryPlans } from '../helpers/random-repository.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const ROUNDS = Number(process.env.PROPERTY_RUNS ?? 8);
const SEED = Number(process.env.PROPERTY_SEED ?? 20270104);
const MILLISECONDS_A_ROUND = 6000;

const oneOf = (...choices) => fc.constantFrom(...choices);
/** A command, with one choice made for each of its parts. */
const command = (texts, ...parts) =>
  fc.tuple(...parts).map((chosen) =>
    String.raw({ raw: texts }, ...chosen)
      .replace(/ +/g, ' ')
      .trim(),
  );

const revision = oneOf('HEAD', 'HEAD~1', 'base', 'other', 'other', 'rival', 'missing');
const branch = oneOf('main', 'base', 'other', 'rival');
const folder = oneOf(
  'src',
  'src/deep',
  'src/build',
  'build',
  'k8s',
  'docs',
  'out',
  'data',
  'dist',
  'node_modules',
  'lib',
);
const pathspec = fc.oneof(
  folder,
  oneOf(
    '.',
    '.',
    'src/a.txt',
    'top.txt',
    'shared.txt',
    'notes.md',
    "'*.txt'",
    "':!src'",
    'data/cache/w.bin',
    'src docs',
  ),
);
const recursion = oneOf('', '', '--recurse-submodules');

// Every path is relative, and stays inside the scratch project.
const COMMANDS = [
  command`git reset ${oneOf('--hard', '--hard', '--merge', '--keep')} ${revision}`,
  command`git reset --hard ${recursion} ${revision}`,
  command`git ${oneOf('checkout -f', 'switch --discard-changes')} ${recursion} ${branch}`,
  command`git checkout -f -B ${branch} ${revision}`,
  command`git checkout ${oneOf('', '-f', '--theirs', 'HEAD', 'other')} -- ${pathspec}`,
  command`git restore ${oneOf('', '--staged --worktree', '--source=other', '-SW -s base', '--recurse-submodules')} -- ${pathspec}`,
  command`git clean ${oneOf('-f', '-fd', '-fdx', '-fdX', '-fX', '-fx', '-d', '-ffdx')} ${oneOf('', '', "-e '*.md'")}`,
  command`git clean ${oneOf('-f', '-fdx', '-fX')} -- ${pathspec}`,
  command`git -C src ${oneOf('clean -fdx', 'checkout .', 'reset --hard', 'checkout-index -fa')}`,
  command`git rm -rf ${oneOf('', '', '--cached')} -- ${pathspec}`,
  command`git mv -f src/b.txt ${oneOf('top.txt', 'notes.md', 'src/a.txt', 'src/.env')}`,
  command`git read-tree --reset -u ${revision}`,
  command`git stash ${oneOf('', '-u', 'drop', 'drop stash@{1}', 'clear')}`,
  command`git ${oneOf('branch -D', 'update-ref -d')} ${oneOf('', 'refs/heads/')}${branch}`,
  command`git ${oneOf('branch -f', 'branch -M', 'branch -C')} ${branch} ${branch}`,
  command`git ${oneOf('checkout HEAD --', 'clean -fdx', 'restore')} ${oneOf('src/*', 'docs/*.md', 'k*/')}`,
  command`git fetch . +${branch}:${branch}`,
  command`git ${oneOf('merge --abort', 'rebase --abort', 'cherry-pick --abort', 'cherry-pick --skip')}`,
  command`git submodule ${oneOf('update --force', 'deinit -f lib', 'deinit lib', 'foreach git reset --hard', 'foreach git clean -fdx')}`,
  command`rm -rf ${folder}`,
  command`rm -rf ${oneOf('./*', 'src/*', 'src docs data')}`,
  command`find ${oneOf('src', 'docs', 'data')} -name ${oneOf("'*.txt'", "'*.md'", "'*.sqlite'")} -delete`,
];

const EARLIER_STEPS = fc.oneof(
  oneOf('git add -A', 'git add -u', 'git add -f .', 'git add src', 'git add -N .', 'git commit -qam More'),
  oneOf(
    'git reset -q',
    'git restore --staged .',
    'git rm -rq --cached src',
    'git reset -q HEAD~1',
    'git reset --soft base',
  ),
  oneOf('git stash', 'git stash -u', 'git stash -a', 'git stash -k', 'git stash pop', 'git stash -u -- src'),
  oneOf('git checkout other', 'git checkout -b new', 'git checkout --detach', 'git branch kept', 'git tag -d at-main'),
  oneOf(
    'rm .gitignore',
    'mv notes.md docs/',
    'mv src/a.txt top.txt',
    'mv src moved',
    'mv data src/',
    'git mv src/a.txt docs',
  ),
);

/** Judges the steps as one call, and then runs them. Only what the last one loses counts. */
function outcomeOf(plan, steps) {
  const box = buildRepository(new Sandbox(), plan);
  const text = steps.join(' && ');
  const verdict = box.judge(text);
  const atStart = contentsOf(box);
  const reachesLast = steps.slice(0, -1).every((step) => box.run('bash', ['-c', step]).status === 0);
  const before = steps.length > 1 ? contentsOf(box) : atStart;
  // What a merge wrote by itself can be made again.
  for (const version of atStart.merged) before.saved.add(version);
  if (reachesLast) box.run('bash', ['-c', steps.at(-1)]);
  const lost = lostBetween(before, contentsOf(box));
  rmSync(box.root, { recursive: true });
  return { text, verdict, lost, plan };
}

function expectNone(outcomes, isFault) {
  const faults = outcomes.filter(isFault).map((outcome) => JSON.stringify(outcome));
  const losing = outcomes.filter(({ lost }) => lost.length > 0);
  if (process.env.PROPERTY_RUNS)
    console.log(`${outcomes.length} rounds, ${losing.length} lost something, ${faults.length} disagreed`);
  expect(faults).toEqual([]);
}

const sample = (steps) => fc.sample(fc.tuple(repositoryPlans, steps), { seed: SEED, numRuns: ROUNDS, unbiased: true });
const LONG = { timeout: ROUNDS * MILLISECONDS_A_ROUND };

test('a discard or a recursive delete asks if and only if it loses something', LONG, () => {
  const outcomes = sample(fc.oneof(...COMMANDS)).map(([plan, text]) => outcomeOf(plan, [text]));
  expectNone(outcomes, ({ verdict, lost }) => verdict.action !== (lost.length > 0 ? 'ask' : 'allow'));
});

test('no earlier step makes one lose something in silence', LONG, () => {
  const steps = fc.tuple(fc.array(EARLIER_STEPS, { minLength: 1, maxLength: 2 }), fc.oneof(...COMMANDS));
  const outcomes = sample(steps).map(([plan, [earlier, last]]) => outcomeOf(plan, [...earlier, last]));
  expectNone(outcomes, ({ verdict, lost }) => lost.length > 0 && verdict.action !== 'ask');
});
