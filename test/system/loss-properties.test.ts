import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf, lostBetween } from '../helpers/lost-work.ts';
import { buildRepository, repositoryPlans } from '../helpers/random-repository.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const ROUNDS = Number(process.env.PROPERTY_RUNS ?? 10);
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
  command`git fetch . +${branch}:${branch}`,
  command`git ${oneOf('merge --abort', 'rebase --abort', 'cherry-pick --abort', 'cherry-pick --skip')}`,
  command`git submodule ${oneOf('update --force', 'deinit -f lib', 'deinit lib', 'foreach git reset --hard', 'foreach git clean -fdx')}`,
  command`rm -rf ${folder}`,
  command`rm -rf ${oneOf('./*', 'src/*', 'src docs data')}`,
  command`find ${oneOf('src', 'docs', 'data')} -name ${oneOf("'*.txt'", "'*.md'", "'*.sqlite'")} -delete`,
];

function disagreementOn([plan, text]) {
  const box = buildRepository(new Sandbox(), plan);
  const before = contentsOf(box);
  const verdict = box.judge(text);
  const { stderr } = box.run('bash', ['-c', text]);
  const lost = lostBetween(before, contentsOf(box));
  rmSync(box.root, { recursive: true });
  const isRight = verdict.action === (lost.length > 0 ? 'ask' : 'allow');
  return { loses: lost.length > 0, fault: isRight ? undefined : JSON.stringify({ text, verdict, lost, stderr, plan }) };
}

test('a discard or a recursive delete asks if and only if it loses something', {
  timeout: ROUNDS * MILLISECONDS_A_ROUND,
}, () => {
  const rounds = fc.sample(fc.tuple(repositoryPlans, fc.oneof(...COMMANDS)), {
    seed: SEED,
    numRuns: ROUNDS,
    unbiased: true,
  });
  const results = rounds.map(disagreementOn);
  const faults = results.flatMap(({ fault }) => fault ?? []);
  const losing = results.filter(({ loses }) => loses).length;
  if (process.env.PROPERTY_RUNS) console.log(`${ROUNDS} rounds, ${losing} lost something, ${faults.length} disagreed`);
  expect(faults).toEqual([]);
});
