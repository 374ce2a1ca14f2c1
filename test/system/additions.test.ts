import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { isIgnored } from '../../src/engine/paths/ignore-rules.ts';
import { Git } from '../../src/system/git.ts';
import { randomText } from '../helpers/fake-keys.ts';
import { privateKey } from '../helpers/generated-secrets.ts';
import { judge } from '../helpers/judge.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { repositoryAfter } from '../helpers/scripted-repository.ts';
import { vendorKey } from '../helpers/vendor-keys.ts';

const KEY = vendorKey({ kind: 'github-token', index: 0 }, 1);
const PASSWORD = randomText(20, 2);
const PEM = privateKey(3).lines.join('\n');
const ENV = `printf 'PORT=80\\nDB_PASSWORD=${PASSWORD}\\n' > .env`;
const REMOTE = 'git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main';

const IN_A = 'src/a.txt:2, github-token';
const IN_ENV = '.env:2, a secret file';

/** Each row is a call, which is never run, and what it must ask about. With nothing there, it must pass. */
function expectSecrets(setup, rows) {
  const box = typeof setup === 'string' ? repositoryAfter(setup) : setup;
  for (const [call, expected] of rows) {
    const { action, rule, subject } = box.judge(call);
    const found = { action, rule, subject: subject?.replace(/commit \w+/g, 'commit') };
    expect
      .soft(found, call)
      .toEqual(expected ? { action: 'ask', rule: 'git.secret', subject: expected } : { action: 'allow' });
  }
}

describe('a commit', () => {
  test('takes what is staged, and what the call stages', () =>
    expectSecrets(`${ENV}; echo ${KEY} >> src/a.txt; echo "url = ${PASSWORD}" > 'new é.txt'`, [
      ['git commit -m x'],
      ['git commit -am x', IN_A],
      ['git commit -m x src/a.txt', IN_A],
      ['git commit -m x src/b.txt'],
      ['git -C src commit -i -m x a.txt', IN_A],
      ['git add -A && git commit -m x', `new é.txt:1, a value from a secret file; ${IN_A}`],
      ['git add src && git commit --dry-run'],
      ['git add -u && git reset -q src && git commit -m x'],
      ["git add . ':!new*' && git commit -m x", IN_A],
      ['git add -p && git commit -m x', IN_A],
      ['git add .env; git commit -m x'],
      ['git add -f .env && git commit -m x', IN_ENV],
      ['git add -f .env && git commit -m x src/b.txt'],
      ['git add -f .env'],
      ['git stash && git commit -am x'],
      ['git stash && git pull && git stash pop && git commit -am x', IN_A],
      ['echo a > src/a.txt && git commit -am x'],
      ['rm new* && git add new* && git commit -m x'],
    ]));

  test("takes generated credentials in Terraform's variables and Kubernetes Secrets", () => {
    const commit = (path, text) => `printf '${text}\\n' > ${path} && git add -A && git commit -m x`;
    const manifest = (kind, value) => `kind: ${kind}\\ndata:\\n  db: ${Buffer.from(value).toString('base64')}`;
    expectSecrets('mkdir fixtures', [
      [commit('prod.tfvars', `zone = "a"\\ndb_password = "${PASSWORD}"`), 'prod.tfvars:2, a credential'],
      [commit('prod.tfvars', `ami = "${PASSWORD}"\\ndb_password = "changeme"`)],
      [commit('example.tfvars', `db_password = "${PASSWORD}"`)],
      [commit('db.yaml', `kind: Service\\n---\\n${manifest('Secret', PASSWORD)}`), 'db.yaml:5, a credential'],
      [commit('db.yaml', manifest('Secret', 'mysecretpassword'))],
      [commit('db.yaml', manifest('Secret', 'your-password-here'))],
      [commit('db.yaml', manifest('SealedSecret', PASSWORD))],
      [commit('fixtures/db.yaml', manifest('Secret', PASSWORD))],
    ]);
  });

  test('takes the staged version, whatever is on disk', () =>
    expectSecrets(`${ENV}; echo ${KEY} >> src/a.txt; git add -f .env src; echo a > src/a.txt`, [
      ['git commit -m x', `${IN_ENV}; ${IN_A}`],
      ['git commit -am x', IN_ENV],
      ['git rm --cached .env && git commit -m x', IN_A],
      ['git restore --staged .env && git add -A && git commit -m x'],
      ['git commit -m x src/b.txt'],
    ]));

  test('takes the files that the call writes', () =>
    expectSecrets(`${ENV}; mkdir data; echo '${PEM}' > data/host.pem; echo ${KEY} > data/notes`, [
      [`printf 'a\\n${KEY}' > src/c.ts && git add . && git commit -m x`, 'src/c.ts:2, github-token'],
      [`echo ${KEY} >> src/b.txt && git commit -am x`, 'src/b.txt, github-token'],
      [`echo ${KEY} > c.ts && git commit -am x`],
      [`git add -A && echo ${KEY} > src/b.txt && git commit -m x`],
      [`echo ${KEY} > data/notes && git add -A && git commit -m x`],
      [`echo ${KEY} > /tmp/c.ts && git add -A && git commit -m x`],
      ['cp .env saved.txt && git add -A && git commit -m x', 'saved.txt:2, a value from a secret file'],
      [`rm data/notes && echo ${KEY} > data/notes && git add -A && git commit -m x`],
      ['cut -d= -f1 .env > names.txt && git add -A && git commit -m x'],
      ['cp .env.example .env.local && git add -A && git commit -m x'],
      ['git add -f data/host.pem && git commit -m x', 'data/host.pem:2, private-key'],
      ['mv data/notes . && git add -A && git commit -m x', 'notes:1, github-token'],
    ]));

  test('goes by the ignore rules as the call leaves them', () =>
    expectSecrets(`${ENV}; cp .env .env.local`, [
      ['git add -A && git commit -m x', '.env.local:2, a secret file'],
      ['echo "*.local" >> .gitignore && git add -A && git commit -m x'],
      ['git add -A && echo "*.local" >> .gitignore && git commit -am x', '.env.local:2, a secret file'],
      ['echo .env.local > .gitignore && git add -A && git commit -m x', IN_ENV],
      ['echo .env.local >> .git/info/exclude && git add -A && git commit -m x'],
    ]));

  test('may be the first of a repository that the call makes', () =>
    expectSecrets(new Sandbox().write({ '.env': `PORT=80\nDB_PASSWORD=${PASSWORD}\n`, 'a.txt': 'a' }), [
      ['git init && git add . && git commit -m x', IN_ENV],
      ['git init && echo .env > .gitignore && git add . && git commit -m x && git push'],
      ['mkdir b && cd b && git init && git add . && git commit -m x'],
    ]));

  test('passes with what the repository holds already', () =>
    expectSecrets(`${ENV}; echo ${KEY} >> src/a.txt; git add -f .; git commit -qm Keys; echo more >> src/a.txt`, [
      ['git commit -am x'],
      ['cp src/a.txt src/c.txt && git add -A && git commit -m x'],
      ['git mv .env .env.local && git commit -m x'],
      ['echo GREETING=good-morning >> .env && git commit -am x'],
      [`echo API_KEY=${randomText(24, 5)} >> .env && git commit -am x`, '.env, a secret file'],
    ]));

  test('passes with what a merge brings in', () =>
    expectSecrets(
      `git checkout -qb other; echo ${KEY} >> src/a.txt; git commit -qam Key; git checkout -q main; git merge -q --no-ff --no-commit other`,
      [['git commit -m x']],
    ));

  test('passes with templates, fixtures, local keys and files that hold no secret', () => {
    const box = repositoryAfter('').write({
      '.env': 'SESSION_SECRET=only-for-this-laptop\nSLUG=my-cool-app\n',
      'README.md': '# my-cool-app\n',
      '.npmrc': 'package-import-method=clone-or-copy\n//registry.npmjs.org/:_authToken=${NPM_TOKEN}\n',
      '.env.example': 'SESSION_SECRET=only-for-this-laptop\nGITHUB_TOKEN=ghp_your_token_here\n',
      '.env.development': 'PORT=3000\nDATABASE_URL=postgres://postgres:postgres@localhost/app\n',
      '.env.test': `API_KEY=${PASSWORD}\n`,
      '.envrc': 'use flake\n',
      'k8s/secrets.yaml': 'password: ENC[AES256_GCM,data:Tr7o1x9Qk2,type:str]\n',
      'test/fixtures/server.key': PEM,
      'test/auth.test.ts': `const token = '${KEY.slice(0, 20)}abcdefghij0123456789';\n`,
      'certs/localhost-key.pem': PEM,
    });
    expectSecrets(box, [
      ['git add -A && git commit -m x'],
      [`echo ${KEY} > test/a.ts && git add -A && git commit -m x`, 'test/a.ts:1, github-token'],
      [`echo T=${KEY} > .env.example && git commit -am x`, '.env.example:1, github-token'],
    ]);
  });

  test('asks about a binary key, and not about a file that git encrypts', () =>
    expectSecrets(
      `${ENV}; printf '0\\0\\1' > signing.p12; git add signing.p12; echo '.env filter=git-crypt' > .gitattributes; git config filter.git-crypt.clean false`,
      [['git add -f .env && git commit -m x', 'signing.p12, a secret file']],
    ));

  test('starts one git process, or two if the call stages', () => {
    const box = repositoryAfter('echo more >> src/a.txt; git add src; echo more >> src/b.txt');
    const spawn = vi.spyOn(Git.prototype, 'spawn');
    const counts = ['git commit -m x', 'git add -A && git commit -m x', 'git push'].map((call) => {
      spawn.mockClear();
      box.judge(call);
      return spawn.mock.calls.length;
    });
    spawn.mockRestore();
    expect(counts).toEqual([1, 2, 1]);
  });

  test('passes when git cannot answer', () =>
    expectSecrets(`echo ${KEY} >> src/a.txt; echo broken > .git/index`, [['git commit -m x'], ['git commit -am x']]));

  test('is judged by its text in static mode', () => {
    const actionOn = (call) => judge(call).action;
    expect(actionOn(`echo ${KEY} > a.ts && git add -A && git commit -m x`)).toBe('ask');
    expect(actionOn(`echo ${KEY} > a.ts && git add b.ts && git commit -m x`)).toBe('allow');
    expect(actionOn('git add -f .env && git reset .env && git commit -m x')).toBe('allow');
    expect(actionOn('git -C ../other add -f .env && git commit -m x')).toBe('allow');
  });
});

describe('a push', () => {
  const IN_COMMIT = 'src/a.txt:2 in commit, github-token';
  const COMMIT_KEY = `echo ${KEY} >> src/a.txt; git commit -qam Key`;

  test('takes the commits that no remote has, even if a later one removes the secret', () =>
    expectSecrets(`${REMOTE}; git checkout -qb topic; ${COMMIT_KEY}; git revert --no-edit HEAD; git checkout -q main`, [
      ['git push'],
      ['git push origin topic', IN_COMMIT],
      ['git push origin topic:other', IN_COMMIT],
      ['git push --all', IN_COMMIT],
      ['git push --tags'],
      ['git push -n origin topic'],
      ['git checkout topic && git push -u origin HEAD', IN_COMMIT],
      ['git merge topic && git push', IN_COMMIT],
      ['git checkout -b fresh && git push -u origin fresh'],
    ]));

  test('passes with what a remote holds already', () =>
    expectSecrets(`${COMMIT_KEY}; ${REMOTE}; echo ${KEY} >> src/b.txt; git commit -qam Again`, [['git push']]));

  test('takes a commit as the call redoes it', () =>
    expectSecrets(`${REMOTE}; ${ENV}; git add -f .env; git commit -qm Settings`, [
      ['git push', '.env:2 in commit, a secret file'],
      ['git commit --amend -m Better && git push', '.env:2 in commit, a secret file'],
      ['git rm --cached .env && git commit -m Undo && git push', '.env:2 in commit, a secret file'],
      ['git rm --cached .env && git commit --amend -m Better && git push'],
      ['git reset HEAD~1 && git add -A && git commit -m Better && git push'],
      ['git reset --soft HEAD~1 && git add -A && git commit -m Better && git push', IN_ENV],
    ]));
});

test("the look runs none of the repository's programs", () => {
  const settings = ['diff.external', 'diff.any.textconv', 'diff.any.command', 'filter.any.clean', 'core.fsmonitor'];
  const box = repositoryAfter(
    `${REMOTE}; echo ${KEY} >> src/a.txt; git commit -qam Key; echo ${KEY}0 >> src/b.txt; git add src; touch src/*
     echo '* diff=any filter=any' > .gitattributes; ${settings.map((name) => `git config ${name} 'touch ran; cat'`).join('; ')}`,
  );
  for (const call of ['git commit -m x', 'git commit -am x', 'git push']) expect(box.judge(call).action).toBe('ask');
  expect(existsSync(`${box.project}/ran`)).toBe(false);
});

test('ignore rules are read as git reads them', () => {
  const rules =
    '*.key\n!keep.key\n/top.env\nout/\n!out/in.env\ndocs/**/x.env\nlib/**\n\\#odd\n\\!odd\na/*.txt  \n.env*\n';
  const paths =
    `a.key a/b.key keep.key sub/a.key top.env a/top.env out/in.env a/out/b b/out docs/x.env docs/a/b/x.env lib/a/b
    a/lib/b #odd !odd a/b.txt a/b/c.txt .env.local sub/own own`.split(/\s+/);
  const files = { ...Object.fromEntries(paths.map((path) => [path, ''])), '.gitignore': rules };
  const box = repositoryAfter('').write({ ...files, 'sub/.gitignore': '!a.key\n/own\n' });
  const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  const ours = paths.filter((path) => isIgnored(box.project, `${box.project}/${path}`, '', textOf));
  expect(ours).toEqual(
    box
      .run('git', ['check-ignore', ...paths])
      .stdout.trim()
      .split('\n'),
  );
});
