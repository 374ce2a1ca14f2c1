import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';

// These commands and scripts are only read. No test runs one, or connects to anything.
const PASSWORD = 'tangerine-walrus-4417';
const REMOTE = `DATABASE_URL="postgres://app:${PASSWORD}@shop-db.example.com:5432/shop"\n`;
const LOCAL = 'DATABASE_URL=postgres://app@localhost/shop\n';
const LOCAL_TEST = 'DATABASE_URL=postgres://app@localhost/shop_test\n';

function project() {
  const scripts = {
    'db:reset': 'prisma migrate reset --force',
    'db:reset:staging': 'dotenv -e .env.staging -- prisma migrate reset',
    'db:migrate': 'prisma migrate deploy',
    'db:wipe': 'psql "$DATABASE_URL" -f wipe.sql',
    'db:local': 'dropdb shop',
  };
  return new Sandbox().commit({
    '.gitignore': '.env*\n',
    'package.json': { scripts },
    'reset.js': "require('dotenv').config();\nnew (require('pg').Pool)().query('TRUNCATE orders');\n",
    'wipe.sql': 'TRUNCATE orders;\n',
    'sourced.sh': 'set -a; . ./.env; psql "$DATABASE_URL" -c "drop schema public cascade"\n',
    'exported.sh': 'export $(grep -v "^#" .env | xargs)\npsql "$DATABASE_URL" -c "truncate orders"\n',
  });
}

test.each(['npm run db:reset', 'sh sourced.sh', 'sh exported.sh', 'node reset.js'])(
  'the committed %s asks only when the .env that it loads names another machine',
  (command) => {
    const box = project();
    expect(box.judge(command).action, 'no .env').not.toMatch(/ask|deny/);
    expect(box.write({ '.env': LOCAL }).judge(command).action, 'local').not.toMatch(/ask|deny/);
    expect(box.write({ '.env': LOCAL.replace('localhost', 'db') }).judge(command).action).not.toMatch(/ask|deny/);
    expect(box.write({ '.env': REMOTE }).judge(command).rule, 'remote').toBe('resource.data');
  },
);

test("the call's variables come before those of a file", () => {
  const box = project().write({ '.env': REMOTE });
  expect(box.judge(`${LOCAL.trim()} npm run db:reset`).action).toBe('allow');
  box.write({ '.env': LOCAL });
  expect(box.judge('DATABASE_URL=postgres://10.0.0.7/shop npm run db:reset').rule).toBe('resource.data');
  expect(box.judge('export DATABASE_URL=postgres://10.0.0.7/shop; pnpm db:wipe').rule).toBe('resource.data');
  expect(box.judge('PGHOST=db.example.com npm run db:local').rule).toBe('resource.data');
});

test('only a file that is loaded counts, and only for a script that destroys', () => {
  const box = project().write({ '.env': LOCAL, '.env.staging': REMOTE });
  expect(box.judge('npm run db:reset').action).toBe('allow');
  expect(box.judge('npm run db:reset:staging').rule).toBe('resource.data');
  box.write({ '.env': REMOTE });
  expect(box.judge('npm run db:migrate; npm run db:local; npm run db:wipe').action).toBe('allow');
});

test('a host may be put together from other variables', () => {
  const box = project().write({ '.env': 'SERVER=db.example.com\nDATABASE_URL=postgres://$SERVER/shop\n' });
  expect(box.judge('npm run db:reset').rule).toBe('resource.data');
});

test('a .env shows whether a database is a local one for tests', () => {
  const box = project().write({ '.env': LOCAL, '.env.test': LOCAL_TEST });
  expect(box.judge('npx prisma migrate reset').action).toBe('ask');
  expect(box.judge('npx dotenv -e .env.test -- prisma migrate reset').action).toBe('warn');
  expect(box.judge('RAILS_ENV=test rails db:drop').action).toBe('warn');
  expect(box.write({ '.env.test': REMOTE }).judge('RAILS_ENV=test rails db:drop').action).toBe('ask');
});

test("Rails' own settings can put the test database on another machine", () => {
  const box = new Sandbox().write({
    'config/database.yml': 'default: &default\n  host: localhost\ntest:\n  pool: 5\n',
  });
  expect(box.judge('RAILS_ENV=test rails db:drop').action).toBe('warn');
  box.write({ 'config/database.yml': 'test:\n  host: ci.example.com\n' });
  expect(box.judge('RAILS_ENV=test rails db:drop').action).toBe('ask');
});

test('without a .env.testing, Laravel resets its usual database', () => {
  const box = new Sandbox().write({ '.env': 'DB_HOST=127.0.0.1\nDB_DATABASE=shop\n' });
  expect(box.judge('php artisan migrate:fresh --env=testing').action).toBe('ask');
  box.write({ '.env.testing': 'DB_DATABASE=scratch\n' });
  expect(box.judge('php artisan migrate:fresh --env=testing').action).toBe('warn');
});

test.each(['npm run db:reset', 'sh sourced.sh'])(
  'nothing of the .env reaches the message or the records of %s',
  (command) => {
    const box = project().write({ '.env': REMOTE });
    const reply = box.bash(command);
    expect(reply).toMatchObject({ decision: 'ask', reason: expect.stringContaining('on another machine') });
    const files = readdirSync(box.guardHome, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const records = files.filter(({ parentPath }) => !parentPath.includes('snapshots'));
    const texts = records.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect(texts.join()).toContain('resource.data');
    for (const text of [reply.stdout, ...texts]) expect(text).not.toMatch(new RegExp(`${PASSWORD}|shop-db`));
  },
);
