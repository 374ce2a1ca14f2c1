import { truncateSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { localContext } from '../../src/app/review/local-context.ts';
import { verdictOn } from '../../src/engine/verdict.ts';
import { LocalDisk } from '../../src/system/disk.ts';
import { Git } from '../../src/system/git.ts';
import { LocalHost } from '../../src/system/local-host.ts';
import { guardIn } from '../helpers/app.ts';
import { commit, expectLosses, repositoryAfter } from '../helpers/scripted-repository.ts';

const SUBMODULE = `git init -q ../lib; (cd ../lib; echo l > l.txt; git add .; git commit -qm Library)
  git submodule add -q ../lib lib; git commit -qm Add`;
const RIVALS = `git checkout -qb other; echo theirs > src/a.txt; git commit -qam One; echo theirs > src/b.txt; git commit -qam Two
  git checkout -q main; echo ours > src/a.txt; echo ours > src/b.txt; git commit -qam Ours`;
const write = (path, content) => ({ kind: 'write', path, content });

test('a folder with a build-like name is build output only if git ignores it', () => {
  expectLosses(
    `mkdir -p k8s/pods src/build/data .venv/lib; echo mine > k8s/pods/api.yaml; echo rows > src/build/data/app.db
    echo '*' > .venv/.gitignore; echo rows > .venv/lib/words.db`,
    [
      ['rm -rf k8s', ['k8s/pods/api.yaml']],
      ['rm -rf src', ['src/build/data/app.db']],
      ['rm -rf .venv', []],
    ],
  );
});

test('a clean of one ignored file can take its whole folder', () => {
  expectLosses('mkdir -p data/cache; echo rows > data/app.sqlite; echo x > data/cache/w.pyc', [
    ['git clean -fX -- data/cache/w.pyc', ['data/app.sqlite']],
    ['rm -rf data/cache', []],
  ]);
});

test('names that a search or the shell supplies are followed', () => {
  expectLosses('echo edit >> .gitignore; echo edit >> src/a.txt; echo mine > src/B.MD', [
    ["find src -iname '*.md' -delete", ['src/B.MD']],
    ["find src -name '*.md' -delete", []],
    ['git checkout $(git diff --name-only)', ['.gitignore', 'src/a.txt']],
    ['git ls-files -m | xargs git restore', ['.gitignore', 'src/a.txt']],
    ['git checkout -- s*/', ['src/a.txt']],
    ['mkdir old && mv src/*.MD old/ && rm -rf old', ['old/B.MD']],
  ]);
});

test('a rebase onto another base loses the commits that it leaves out', () => {
  expectLosses('for name in One Two Three; do git commit -q --allow-empty -m $name; done; git branch one HEAD~2', [
    ['git rebase --onto HEAD~2 HEAD~1', [commit('Two')]],
    ['git rebase --onto HEAD~3 one', []],
  ]);
});

test('a bare star without recursion leaves folders alone', () => {
  expectLosses('echo edit >> src/a.txt', [
    ['rm -f *', []],
    ['rm -f src/*', ['src/a.txt']],
  ]);
});

test("a file in a checkout's way is lost unless the checkout brings the same", () => {
  expectLosses(
    `git checkout -qb v1.fix; echo same > same.md; echo theirs > notes.md; git add .; git commit -qm More
    git checkout -q main; echo same > same.md; echo mine > notes.md`,
    [
      ['git reset --hard v1.fix', ['notes.md']],
      ['git checkout -f v1.fix', ['notes.md']],
      ['git checkout v1.fix notes.md', ['notes.md']],
      ['git checkout v1.fix -- same.md', []],
      ['git checkout v1.fix', []],
    ],
  );
});

test('a stash throws away the edits that git assumes not to be there', () => {
  const overlooked = 'git update-index --assume-unchanged src/a.txt; echo edit >> src/a.txt';
  expectLosses(overlooked, [['git stash', []]]);
  expectLosses(`${overlooked}; echo edit >> src/b.txt`, [
    ['git stash', ['src/a.txt']],
    ['git stash push src/b.txt', []],
  ]);
});

test('settings and folders given for one command count', () => {
  expectLosses('echo mine > notes.md', [
    ['git clean -d', []],
    ['git -c clean.requireForce=false clean -d', ['notes.md']],
    ['git --git-dir=.git reset --hard', []],
  ]);
  expect(repositoryAfter('').judge('git --git-dir=../other.git reset --hard')).toMatchObject({ assumesLoss: true });
});

test('a name that is not UTF-8 is found and shown', () => {
  expectLosses("mkdir -p data/$'caf\\xe9'; echo rows > data/$'caf\\xe9'/app.db", [
    ['rm -rf data', ['data/caf\ufffd/app.db']],
  ]);
});

test('submodules are looked into by every command that forces them', () => {
  expectLosses(`${SUBMODULE}; echo edit >> lib/l.txt`, [
    ['git reset --hard', []],
    ['git submodule update --init', []],
    ['git submodule foreach git clean -fdx', []],
    ['git submodule foreach git stash && git submodule update --force', []],
    ['git submodule update --force', ['lib/l.txt']],
    ['git submodule foreach --recursive "git checkout ."', ['lib/l.txt']],
    ['git submodule deinit --all -f', ['lib/l.txt']],
    ['git checkout -f --recurse-submodules', ['lib/l.txt']],
    ['git -c submodule.recurse=true reset --hard', ['lib/l.txt']],
  ]);
  expectLosses(
    `${SUBMODULE}; git config submodule.recurse true; cd lib; git checkout -q --detach; git commit -q --allow-empty -m Local`,
    [
      ['git reset --hard', [commit('Local')]],
      ['git reset --hard --no-recurse-submodules', []],
    ],
  );
});

test('submodules that nest without end are cut off', () => {
  const box = repositoryAfter(
    'for name in a b; do ln -s . $name; git config -f .gitmodules submodule.$name.path $name; done',
  );
  expect(box.judge('git submodule foreach --recursive git status').rule).toBe('run.too-complex');
});

test('an abort loses only what was done by hand', () => {
  expectLosses(`${RIVALS}; git merge other || git checkout --theirs src/b.txt`, [['git merge --abort', []]]);
  expectLosses(`${RIVALS}; git revert --no-edit other || echo resolved > src/b.txt`, [
    ['git revert --abort', ['src/b.txt']],
    ['git checkout --ours src/b.txt', ['src/b.txt']],
    ['git rebase --abort', []],
  ]);
  expectLosses(`${RIVALS}; git format-patch -1 other --stdout | git am || { echo resolved > src/b.txt; git add .; }`, [
    ['git am --abort', ['src/b.txt']],
    ['git am --skip', ['src/b.txt']],
  ]);
  const resolveOne = 'echo resolved > src/a.txt; git add .; export GIT_EDITOR=true';
  expectLosses(`${RIVALS}; git rebase main other || true; ${resolveOne}; git rebase --continue || true`, [
    ['git rebase --abort', [commit('One')]],
    ['git rebase --skip', []],
  ]);
  expectLosses(`${RIVALS}; git cherry-pick ..other || true; ${resolveOne}; git cherry-pick --continue || true`, [
    ['git cherry-pick --abort', [commit('One')]],
  ]);
});

test('a tag or a detached HEAD can be the last to hold a commit', () => {
  const detached = 'git checkout -q --detach; git commit -q --allow-empty -m Alone';
  expectLosses(detached, [['git checkout -f main', [commit('Alone')]]]);
  expectLosses(`${detached}; git tag only; git checkout -q main; git tag v1`, [
    ['git tag -d only', [commit('Alone')]],
    ['git tag -f only', [commit('Alone')]],
    ['echo delete refs/tags/only | git update-ref --stdin', [commit('Alone')]],
    ['git tag -d v1', []],
  ]);
});

test('a worktree and a sparse checkout take ignored files along without force', () => {
  expectLosses(
    `echo KEY=real > .env; echo KEY=mine > src/.env; git worktree add -q ../one; git worktree add -q ../two
    cp .env ../one; echo KEY=other > ../two/.env`,
    [
      ['git worktree remove ../one', []],
      ['git worktree remove two', ['~/two/.env']],
      ['git sparse-checkout set docs', ['src/.env']],
      ['git sparse-checkout set src', []],
    ],
  );
});

test("aliases come from the user's and the repository's config", () => {
  expectLosses(
    `echo edit >> src/a.txt; echo mine > notes.md; git config --global alias.undo 'reset --hard'
    git config --global alias.safe 'reset --hard'; git config alias.safe status; git config alias.status 'reset --hard'
    git config -f ../more alias.wipe '!f() { git clean -fd; }; f'; git config --global include.path more`,
    [
      ['git undo', ['src/a.txt']],
      ['cd src && git wipe', ['notes.md']],
      ['git safe', []],
      ['git status', []],
    ],
  );
});

test('a secret file or database is lost when it is replaced whole', () => {
  expectLosses('printf "KEY=real\\nPORT=80\\n" > .env; cp .env.example src/.env; mkdir data; echo rows > data/app.db', [
    ['cp .env.example .env', ['.env']],
    ['echo KEY=new > .env', ['.env']],
    ['sed s/a/b/ .env > .env', ['.env']],
    ['mv src/a.txt data/app.db', ['data/app.db']],
    [write('.env', 'KEY=new\n'), ['.env']],
    [write('.env', 'KEY=real\nPORT=80\nMORE=1\n'), []],
    ['echo MORE=1 >> .env; sed -i s/80/81/ .env', []],
    ['grep -v PORT .env > .env.tmp && mv .env.tmp .env', []],
    ['cp .env .env.bak && cp .env.example .env', []],
    ['mv .env .env.old && cp .env.example .env', []],
    ['cp -n .env.example .env', []],
    ['[ -f .env ] || cp .env.example .env', []],
    ['if [[ ! -f .env ]]; then cp .env.example .env; fi', []],
    ['if [ ! -e .env ]; then cp .env.example .env; fi', []],
    ['cp .env.example src/.env', []],
    ['cp .env.example .env.local', []],
  ]);
});

test('what is too large to save is lost, ignored or not', () => {
  const tooLarge = (path) => [`over 200 MB, with ${path}`];
  const box = repositoryAfter('mkdir data dist');
  for (const [name, megabytes] of Object.entries({
    'data/a.bin': 150,
    'data/b.bin': 60,
    'dist/c.bin': 201,
    'd.log': 201,
  }))
    truncateSync(box.write({ [name]: '' }).path(name), megabytes * 1024 * 1024);
  expectLosses(box, [
    ['rm -rf data', tooLarge('data/a.bin')],
    ['git clean -fdX', tooLarge('data/a.bin')],
    ['rm data/a.bin data/b.bin', tooLarge('data/a.bin')],
    ['rm data/*.bin', tooLarge('data/a.bin')],
    ['echo > d.log', tooLarge('d.log')],
    ['rm data/a.bin', []],
    ['gzip d.log', []],
    ['rm dist/c.bin; rm -rf dist', []],
  ]);
});

test("the agent's own scratch work is no loss when the call names it", () => {
  const box = repositoryAfter(`mkdir try; for n in $(seq 60); do echo $n > try/$n.txt; done; echo edit >> src/a.txt
    echo rows > test.db; echo KEY=mine > .env; mkdir mixed; cp try/* mixed; echo theirs > mixed/z.md`);
  const context = localContext(guardIn(box), { cwd: box.project, masksOutput: true });
  const lostBy = (command) => {
    const host = new LocalHost(context.machine, new LocalDisk(), undefined, (path) => !path.endsWith('z.md'));
    return verdictOn({ kind: 'shell', dialect: 'bash', command }, { ...context, host }).findings[0]?.lost;
  };
  const named = [
    'rm -rf try',
    'git clean -fd try',
    'git checkout src/a.txt',
    'git restore src',
    'rm test.db',
    'echo > .env',
  ];
  for (const command of named) expect(lostBy(command), command).toBeUndefined();
  for (const command of [
    'git reset --hard',
    'git checkout .',
    'git restore :/',
    'rm -rf ./*',
    'git stash; git stash drop',
  ])
    expect(lostBy(command), command).toContain('src/a.txt');
  expect(lostBy('cd try && git clean -fd')).toContain('try/1.txt');
  expect(lostBy('rm -rf mixed')).toEqual(['mixed/z.md']);
});

test('ordinary commands do not make the guard start git', () => {
  const box = repositoryAfter('git branch other; echo edit >> src/a.txt');
  const spawn = vi.spyOn(Git.prototype, 'spawn');
  const command = `git status; git log; git add -A; git checkout other; git switch -c new
    git stash pop; git pull; git merge main; git rebase main; git tag v1; git lg; rm src/b.txt; echo x > src/a.txt`;
  expect(box.judge(command)).toMatchObject({ action: 'allow' });
  expect(spawn).not.toHaveBeenCalled();
});
