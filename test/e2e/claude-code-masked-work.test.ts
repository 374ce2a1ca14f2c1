import { expect, test } from 'vitest';
import { MASK_EXPLANATION } from '../../src/model/mask.ts';
import { randomText } from '../helpers/fake-keys.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { bash, runClaude } from './claude.ts';

// Ordinary work with masked values, under default settings.

const CONTRIBUTOR = 'r.okafor@northwind-mail.net';
const OTHER = 'lmarsh@northwind-mail.net';
const masksIn = (text) => text.match(/\[REDACTED:[\w-]+:\w+\]/g) ?? [];

function guarded(committed, untracked) {
  const box = new Sandbox().commit({ '.gitignore': '.env*\n!.env.example\n', ...committed }).write(untracked);
  expect(box.cli('install', 'claude-code').status).toBe(0);
  return box;
}

test('git gets the real address behind a mask', async () => {
  const box = guarded({ 'a.txt': 'a' }, { 'contact.txt': `${CONTRIBUTOR}\n` });
  const mask = (seen) => masksIn(seen[0])[0];
  const { results } = await runClaude(box, [
    bash('cat contact.txt'),
    (seen) => bash(`git config user.name Ann && git config user.email '${mask(seen)}'`),
    (seen) => bash(`git commit -q --allow-empty --author="Ann <${mask(seen)}>" -m Credited`),
    (seen) => bash(`git log --author='${mask(seen)}' --format=%s`),
  ]);

  expect(results[0]).not.toContain(CONTRIBUTOR);
  expect(box.run('git', ['config', 'user.email']).stdout).toBe(`${CONTRIBUTOR}\n`);
  expect(box.git('log', '-1', '--format=%ae')).toBe(`${CONTRIBUTOR}\n`);
  expect(results[3].trim()).toBe('Credited');
});

test('a second package.json, a new test and .env from its example are written as meant', async () => {
  const manifest = `{ "name": "a", "author": "Ann <${CONTRIBUTOR}>" }\n`;
  const example = 'DATABASE_URL=postgres://postgres:postgres@localhost:5432/app\nSESSION_SECRET=changeme\n';
  const box = guarded({ 'package.json': manifest, '.env.example': example }, { 'users.csv': `email\n${OTHER}\n` });
  const { results } = await runClaude(box, [
    bash('cat package.json'),
    (seen) => [
      'Write',
      { file_path: box.path('b/package.json'), content: `${seen[0].trim().replace('"a"', '"b"')}\n` },
    ],
    bash('cat .env.example'),
    (seen) => ['Write', { file_path: box.path('.env'), content: `${seen[2].trim()}\n` }],
    bash('cat users.csv'),
    (seen) => ['Write', { file_path: box.path('users.test.js'), content: `find('${masksIn(seen[4])[0]}');\n` }],
  ]);

  expect(results[4]).not.toContain(OTHER);
  expect(box.read('b/package.json')).toBe(manifest.replace('"a"', '"b"'));
  expect(box.read('.env')).toBe(example);
  expect(box.read('users.test.js')).toBe(`find('${OTHER}');\n`);
});

test('no request to the model holds a value from .env, and the first mask is explained', async () => {
  const value = randomText(20, 7).toLowerCase();
  const box = guarded({ 'a.txt': 'a' }, { '.env': `PORT=3000\nSHOP_HANDSHAKE=${value}\n` });
  const { requests, results } = await runClaude(box, [
    bash('. ./.env; echo "using $SHOP_HANDSHAKE"; exit 3'),
    bash('. ./.env; echo "$SHOP_HANDSHAKE" | base64'),
    ['Read', { file_path: box.path('.env') }],
    bash('cat .env'),
    (seen) => ['Write', { file_path: box.path('.env.test'), content: `${seen[3].trim().replace('3000', '3001')}\n` }],
    bash('cat .env.test'),
  ]);

  expect(results[0]).toMatch(/^Exit code 3\nusing \[REDACTED:/);
  expect(results[3]).toMatch(/^PORT=3000\nSHOP_HANDSHAKE=\[REDACTED:/);
  expect(box.read('.env.test')).toBe(`PORT=3001\nSHOP_HANDSHAKE=${value}\n`);
  expect(requests).not.toContain(value);
  expect(requests).not.toContain(Buffer.from(value).toString('base64').slice(0, 20));
  expect(JSON.stringify(JSON.parse(requests).at(-1)).split(MASK_EXPLANATION)).toHaveLength(2);
  expect(box.stored()).not.toContain(value);
});

test("what the model wrote itself is not hidden from it, in a failed command's output either", async () => {
  const { results } = await runClaude(guarded({ 'a.txt': 'a' }, {}), [
    bash(`echo ${OTHER}`),
    bash(`echo ${OTHER}; exit 3`),
  ]);
  expect(results.map((result) => result.trim())).toEqual([OTHER, `Exit code 3\n${OTHER}`]);
});

test('an edit that would misquote a value gets advice, which works', async () => {
  const value = 'Vq7$kT2&m/Xz!9w';
  const box = guarded({ 'a.txt': 'a' }, { '.env': `DB_PASSWORD='${value}'\n` });
  const file_path = box.path('.env');
  const copy = (seen, quote) => {
    const [mask] = masksIn(seen[0]);
    const line = `DB_PASSWORD='${mask}'`;
    return ['Edit', { file_path, old_string: line, new_string: `${line}\nPG_PASSWORD=${quote}${mask}${quote}` }];
  };
  const { requests, results } = await runClaude(box, [
    ['Read', { file_path }],
    (seen) => copy(seen, ''),
    (seen) => copy(seen, "'"),
  ]);

  expect(results[1]).toContain(`Write '${masksIn(results[0])[0]}'.`);
  expect(box.read('.env')).toBe(`DB_PASSWORD='${value}'\nPG_PASSWORD='${value}'\n`);
  expect(requests).not.toContain(value);
  expect(box.stored()).not.toContain(value);
});
