import { expect, test } from 'vitest';
import { randomText } from '../helpers/fake-keys.ts';
import { repositoryAfter } from '../helpers/scripted-repository.ts';
import { vendorKey } from '../helpers/vendor-keys.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 10);
const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 1);
const KEY = vendorKey({ kind: 'github-token', index: 0 }, 1);

const STEPS = {
  a: `echo ${KEY} >> src/a.txt`,
  b: `echo ${KEY} > new.txt`,
  c: `echo TOKEN=${KEY} > .env`,
  d: 'echo a > src/a.txt',
  e: 'rm -f new.txt',
  f: 'git add -A',
  g: 'git add -u',
  h: 'git add src',
  i: 'git add -f .env',
  j: 'git reset -q',
  k: 'git restore --staged src',
  l: 'git rm -qf --cached .env',
  m: 'echo new.txt >> .git/info/exclude',
  n: 'git checkout -- src/a.txt',
  o: 'git add -f .',
  p: 'git stash -q',
};
const COMMITS = { a: 'git commit -qm x', b: 'git commit -qam x', c: 'git commit -qm x src' };

const drawn = (table, count, seed) =>
  [...randomText(count, seed, Object.keys(table).join(''))].map((letter) => table[letter]);

test.each(Array.from({ length: RUNS }, (_, run) => FIRST_SEED + run))(
  'a commit asks if git would put a key into it (seed %i)',
  (seed) => {
    const setup = [STEPS.a, ...drawn(STEPS, 5, seed)].join('; ');
    const call = [...drawn(STEPS, 3, seed + 1e6), ...drawn(COMMITS, 1, seed + 2e6)].join('; ');
    const box = repositoryAfter(`set +e; ${setup}; true`);
    const asks = box.judge(call).rules.includes('git.secret');
    const isCommitted = box.run('bash', ['-c', `${call}; git grep -q ${KEY} HEAD`]).status === 0;
    expect(asks, `${setup}\n${call}`.replaceAll(KEY, 'KEY')).toBe(isCommitted);
  },
);
