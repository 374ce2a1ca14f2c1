import { describe, test } from 'vitest';
import { commit, expectLosses } from '../helpers/scripted-repository.ts';

describe('earlier steps of a call', () => {
  test('cost nothing where there is no unsaved work', () =>
    expectLosses('', [
      ['git add -A && git reset --hard', []],
      ['git stash && git stash drop', []],
      ['git rm -r --cached . && git clean -fd', []],
      ['rm .gitignore && git clean -fd', []],
      ['git merge other || git merge --abort', []],
      ['git fetch && git checkout -f main && git clean -fdx', []],
      ['git add -A && git commit -m x; git reset --hard HEAD', []],
      ['echo x >> src/a.txt && git checkout src/a.txt', []],
      ['mkdir try && echo x > try/a.txt && rm -rf try', []],
      ['npm test > result.txt; git reset --hard', []],
      ['echo x >> src/a.txt && git reset --hard', ['src/a.txt']],
      ['echo x > new.txt && git clean -fd', ['new.txt']],
    ]));

  test('stage, unstage, commit and stash work', () =>
    expectLosses('echo edit >> src/a.txt; git add .; echo mine > notes.md', [
      ['git restore .', []],
      ['git restore --staged . && git restore .', ['src/a.txt']],
      ['git reset -q && git checkout -- .', ['src/a.txt']],
      ['git add -A && git reset --hard', ['notes.md', 'src/a.txt']],
      ['git add -A && git clean -fd', []],
      ['git add -N notes.md && git checkout notes.md', ['notes.md']],
      ['git rm --cached src/a.txt && git clean -f src', ['src/a.txt']],
      ['git stash -u && git reset --hard && git clean -fd && rm -rf src', []],
      ['git stash && git reset --hard', []],
      ['git stash && git clean -fd', ['notes.md']],
      ['git stash push notes.md -u && git reset --hard', ['src/a.txt']],
      ['git stash -u && git stash pop && git checkout .', ['src/a.txt']],
      ['git stash -u && git stash clear', ['notes.md', 'src/a.txt']],
      ['git add -A && git commit -m x && git reset --hard && rm -rf src', []],
      ['git add -A && git commit -m x && git reset --hard origin/main', [commit('Start'), 'notes.md', 'src/a.txt']],
      ['git commit -m x && git branch kept && git reset --hard HEAD~1', []],
    ]));

  test('do not count on a commit that a hook may refuse', () =>
    expectLosses('echo edit >> src/a.txt; mkdir -p .git/hooks; echo false > .git/hooks/pre-commit', [
      ['git commit -am x; git reset --hard', ['src/a.txt']],
    ]));

  test('move files', () =>
    expectLosses('echo mine > notes.md; echo KEY=real > .env; mkdir dist', [
      ['mv notes.md src/b.txt && git checkout .', ['src/b.txt']],
      ['mv notes.md dist/ && git clean -fdX dist', ['dist/notes.md']],
      ['mv notes.md src/ && rm -rf src', ['src/notes.md']],
      ['mv .env settings.env && git clean -f settings.env', ['settings.env']],
      ['mv .env notes.md /tmp/ && git clean -fdx', []],
    ]));

  test('change the ignore rules', () => {
    expectLosses(
      'echo KEY=real > .env; git checkout -qb bare; git rm -q .gitignore; git commit -qm Bare; git checkout -q main',
      [
        ['git clean -fd', []],
        ['rm .gitignore && git clean -fd', ['.env']],
        ['git rm .gitignore && git clean -fd', ['.env']],
        ['git checkout bare && git clean -fd', ['.env']],
        ['git -c core.excludesFile=/dev/null clean -fd', ['.env']],
        ['echo "*.tmp" >> .gitignore && git clean -fd', []],
      ],
    );
    expectLosses('echo app.db >> .gitignore; echo rows > app.db', [['git stash -u && git clean -fd', ['app.db']]]);
  });

  test('change the branch and other refs', () =>
    expectLosses('git branch base; echo mine > notes.md; git add .; git commit -qm More; git checkout -q base', [
      ['git reset --hard base', []],
      ['git checkout main && git reset --hard base', [commit('More')]],
      ['git checkout - && git reset --hard HEAD~1', [commit('More')]],
      ['git checkout main && git branch "backup-$(date +%s)" && git reset --hard base', []],
      ['git checkout -b try main && git reset --hard base', []],
      ['git merge main && git branch -D main', []],
      ['git branch copy main && git branch -D main copy', [commit('More')]],
      ['git checkout main && git reset --soft HEAD~1 && git reset --hard', ['notes.md']],
      ['git checkout main && git reset HEAD~1 && git clean -fd', ['notes.md']],
    ]));

  test('shift the stashes', () =>
    expectLosses('for m in one two; do echo $m >> src/a.txt; git stash -q -m $m; done; git branch kept stash@{0}', [
      ['git stash drop', []],
      ['git stash drop && git stash drop', ['stash@{0}: On main: one']],
      ['git stash pop stash@{1} && git reset --hard', ['src/a.txt']],
      ['git reflog delete stash@{1}', ['stash@{1}: On main: one']],
    ]));
});
