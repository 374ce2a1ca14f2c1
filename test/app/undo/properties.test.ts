import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Agent, byHand, treeOf } from '../../helpers/agent.ts';
import { buildRepository, repositoryPlans } from '../../helpers/random-repository.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 8);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

// Every path is relative, and every command runs in a scratch project.
const file = fc.constantFrom(
  ...[
    'top.txt',
    'src/a.txt',
    'src/deep/c.txt',
    "'docs/a b.md'",
    'notes.md',
    'guide',
    'plan',
    '.env',
    'data/app.sqlite',
  ],
  ...["$'src/caf\\xe9.txt'", "$'docs/two\\nlines.md'", './-rf', 'lib/l.txt', 'lib/new.txt', 'shared.txt', 'fresh'],
);
const folder = fc.constantFrom('src', 'src/deep', 'src/new', 'docs', 'k8s', 'build', 'out', 'data', 'lib', 'made');
const revision = fc.constantFrom('main', 'base', 'other', 'rival', 'HEAD', 'HEAD~1');

/** A command whose holes are filled from arbitraries. */
const command = (parts, ...holes) => fc.tuple(...holes).map((words) => String.raw({ raw: parts }, ...words));

const fileCommands = fc.oneof(
  command`rm -f ${file}`,
  command`rm -rf ${folder}`,
  command`echo changed > ${file}`,
  command`echo more >> ${file}`,
  command`: > ${file}`,
  command`sed -i s/VERSION/EDITED/ ${file}`,
  command`chmod +x ${file}`,
  command`mv ${file} ${file}`,
  command`mv ${folder} ${folder}`,
  command`cp -r ${folder}/. ${folder}`,
  command`ln -sfn nowhere ${file}`,
  command`mkdir -p ${folder}/inner && echo new > ${folder}/inner/new.txt`,
  file.map((name) => `rm -f ${name} && mkdir ${name} && echo inside > ${name}/inside`),
  folder.map((name) => `rm -rf ${name} && echo instead > ${name}`),
  fc.constant("find . -name '*.txt' -not -path '*/.git/*' -delete"),
);

const gitCommands = fc.oneof(
  command`git reset -q ${fc.constantFrom('--hard', '--mixed', '--soft', '--merge')} ${revision}`,
  command`git checkout -q ${fc.constantFrom('', '-f', '--detach', '-B other')} ${revision}`,
  command`git checkout ${revision} -- ${fc.oneof(file, folder)}`,
  command`git restore ${fc.constantFrom('', '--staged', '-SW')} .`,
  command`git clean -q ${fc.constantFrom('-f', '-fd', '-fdx', '-fdX')}`,
  command`git stash ${fc.constantFrom('', '-u', '-a', 'pop', 'drop', 'clear', '--keep-index')}`,
  command`git ${fc.constantFrom('merge --no-edit', 'rebase', 'cherry-pick', 'branch -D')} ${revision}`,
  command`git ${fc.constantFrom('merge', 'rebase', 'cherry-pick')} --abort`,
  command`git rm -rqf ${fc.constantFrom('', '--cached')} ${fc.oneof(file, folder)}`,
  command`git mv ${file} moved`,
  fc.constantFrom(
    'git add -A',
    'git add -N .',
    'git add -A && git commit -qm work',
    'git commit -q --amend -m again',
    'git tag -d at-other',
  ),
  fc.constantFrom('git submodule update --force', 'git -C lib commit -qam work', 'git -C lib stash'),
);

const sparseCommands = command`git sparse-checkout ${fc.constantFrom('set src', 'set docs k8s', 'set --no-cone /src/deep', 'disable')}`;

const calls = fc.array(
  fc.record({
    commands: fc.oneof(
      { weight: 15, arbitrary: fc.array(fc.oneof(fileCommands, gitCommands), { minLength: 1, maxLength: 3 }) },
      // On its own, since a call that also hides a file's old place leaves no sign that it moved the file.
      { weight: 1, arbitrary: fc.tuple(sparseCommands) },
    ),
    isHidden: fc.boolean(),
  }),
  { minLength: 1, maxLength: 3 },
);

const GIT_STATE = `git rev-parse HEAD; git symbolic-ref -q HEAD || true; git ls-files --stage
  git diff --cached --name-status; git config core.sparseCheckout | grep true || true
  ls "$(git rev-parse --git-dir)" | grep -E '^(MERGE_HEAD|CHERRY_PICK_HEAD|rebase-merge)$' || true`;
/** Checkpoints leave out build output. */
const BUILD_OUTPUT = /^(?:node_modules|dist\/out\.js)/;

function stateOf(box, checkouts) {
  const entries = Object.entries(treeOf(box.project)).filter(([name]) => !BUILD_OUTPUT.test(name));
  const inEach = (script) => checkouts.flatMap((top) => byHand(box, `cd ${top}; ${script}`).split('\n'));
  return {
    files: Object.fromEntries(entries.filter(([, what]) => !what.startsWith('folder'))),
    git: inEach(GIT_STATE),
    commits: inEach('git rev-list --branches --tags HEAD; git stash list --format=%H'),
    refs: inEach("git for-each-ref --format='%(refname)' refs/heads refs/tags"),
  };
}

function checkRound(plan, steps, { stepsBack, prunes }) {
  const box = buildRepository(new Sandbox(), plan);
  const checkouts = plan.submodule ? ['.', 'lib'] : ['.'];
  const agent = new Agent(box).prompt();
  const before = stateOf(box, checkouts);
  for (const { commands, isHidden } of steps) {
    const text = commands.join('; ');
    const call = agent.announce(isHidden ? 'make work' : text);
    if (call.decision !== 'deny') box.run('bash', ['-c', text], { env: { GIT_EDITOR: 'true' } });
    expect(call.end().notices).toEqual([]);
  }
  if (prunes)
    box.run('git', [
      '-c',
      'gc.reflogExpireUnreachable=now',
      '-c',
      'gc.refs/stash.reflogExpireUnreachable=never',
      'gc',
      '-q',
      '--prune=now',
    ]);

  const count = box.json('undo').items.length;
  const undos = stepsBack ? Array.from({ length: count }, () => '--last') : ['--turn'].slice(0, count);
  const told = undos.map((flag) => box.cli('undo', flag));
  const report = told.map(({ stdout, stderr }) => stdout + stderr).join('');
  const after = stateOf(box, checkouts);
  expect(after.files, report).toEqual(before.files);
  expect(after.git, report).toEqual(before.git);
  expect(after.commits, report).toEqual(expect.arrayContaining(before.commits));
  expect(after.refs, report).toEqual(expect.arrayContaining(before.refs));
  for (const { status } of told) expect(status, report).toBe(0);
}

test('undo brings back all that random calls did to a random repository', { timeout: 10_000 + RUNS * 5000 }, () => {
  const ways = fc.record({ stepsBack: fc.boolean(), prunes: fc.boolean() });
  // Rounds are slow, so all are run and none is shrunk: a long run then says how many disagreed.
  const disagreements = fc
    .sample(fc.tuple(repositoryPlans, calls, ways), { seed: SEED, numRuns: RUNS })
    .flatMap((round) => {
      try {
        checkRound(...round);
        return [];
      } catch (error) {
        return [{ round: JSON.stringify(round), error }];
      }
    });
  expect(disagreements.map(describeFailure), `${disagreements.length} of ${RUNS} rounds`).toEqual([]);
});

function describeFailure({ round, error: { message, actual, expected } }) {
  const keys = Object.keys({ ...actual, ...expected });
  const differences = keys.filter((key) => actual?.[key] !== expected?.[key]).slice(0, 5);
  return [round, message, ...differences.map((key) => `${key}: ${expected?.[key]} became ${actual?.[key]}`)].join('\n');
}
