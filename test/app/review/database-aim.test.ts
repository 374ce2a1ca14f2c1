import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';

// These commands and scripts are only read. No test runs one, or connects to anything.
const REMOTE = 'DATABASE_URL=postgresql://db.example.com/app\n';
const LOCAL = 'DATABASE_URL=postgresql://localhost/app\n';
const LOCAL_TEST = 'DATABASE_URL=postgresql://localhost/app_test\n';
const RESET = 'prisma migrate reset --force';
const TRUNCATE = "new (require('pg').Pool)({ connectionString: process.env.DATABASE_URL }).query('TRUNCATE a');\n";
const PYTHON_TRUNCATE = "psycopg2.connect(os.environ['DATABASE_URL']).cursor().execute('TRUNCATE a')\n";
const python = (load) =>
  `import os, psycopg2\nfrom dotenv import load_dotenv, find_dotenv\n${load}\n${PYTHON_TRUNCATE}`;
const knex = (connection) => `require('knex')({ client: 'pg', connection: ${connection} })('users').truncate();\n`;

function project(files = {}) {
  return new Sandbox()
    .commit({
      '.gitignore': '.env*\n',
      'package.json': {
        workspaces: ['packages/*'],
        scripts: { 'db:reset': RESET, setup: 'run-s lint db:*', lint: 'eslint .', fresh: 'npm run db:reset' },
      },
      'packages/db/package.json': { name: '@app/db', scripts: { reset: RESET } },
      'packages/store/package.json': { name: 'storage', scripts: { reset: RESET } },
      'pnpm-lock.yaml': 'lockfileVersion: 9\nimporters:\n  .: {}\n  packages/store:\n    dependencies: {}\npackages:\n',
      'committed.js': `require('dotenv').config({ path: '.env.staging' });\n${TRUNCATE}`,
    })
    .write({ '.env': LOCAL_TEST, '.env.test': LOCAL_TEST, '.env.staging': REMOTE, ...files });
}

function expectActions(box, action, commands) {
  const actions = Object.fromEntries(commands.map((command) => [command, box.judge(command).action]));
  expect(actions).toEqual(Object.fromEntries(commands.map((command) => [command, action])));
}

test('a database is no local one for tests where something could have aimed it elsewhere', () => {
  expectActions(project({ 'b.js': TRUNCATE }), 'ask', [
    `doppler run -c prd -- npx ${RESET}`,
    `doppler run -- npx ${RESET}`,
    'doppler run -- dropdb app_test',
    `railway run -e production ${RESET}`,
    `op run -- ${RESET}`,
    `envchain app ${RESET}`,
    `npx dotenv -c staging -- ${RESET}`,
    `dotenv -v ${REMOTE.trim()} -- ${RESET}`,
    `dotenv -f .env.staging run -- ${RESET}`,
    `dotenv -e "$FILE" -- ${RESET}`,
    `${LOCAL_TEST.trim()} dotenv -o -e .env.staging -- ${RESET}`,
    `env-cmd -e production ${RESET}`,
    `foreman run -e .env.staging ${RESET}`,
    `npx @dotenvx/dotenvx run -f .env.staging -- ${RESET}`,
    `dotenvx run --overload -f .env.test -f .env.staging -- ${RESET}`,
    `env $(cat .env.staging | xargs) ${RESET}`,
    `env $SETTINGS ${RESET}`,
    `NODE_ENV=production npx ${RESET}`,
    `export ${LOCAL_TEST.trim()}; source .env.staging; ${RESET}`,
    `fetch-settings > .env; ${RESET}`,
    'DOTENV_CONFIG_PATH=.env.staging node -r dotenv/config b.js',
    'node -r dotenv/config b.js dotenv_config_path=.env.staging',
    'node --env-file=.env.test --env-file=.env.staging b.js',
    'source .env.test && psql "${DATABASE_URL%_test}" -c "truncate a"',
    'source .env.staging; (source .env.test); psql "$DATABASE_URL" -c "truncate a"',
    'psql "$DATABASE_URL" -c "truncate a"',
  ]);
  expectActions(project({ '.env': REMOTE }), 'ask', ['RAILS_ENV=test bin/rails db:drop', `wc -l .env.test; ${RESET}`]);
  expectActions(project({ 'prisma.config.ts': "config({ path: '.env.staging' });\n" }), 'ask', [RESET]);
});

test('code is aimed by the file that it loads, and by the variable that it reads', () => {
  const box = project({
    '.env': LOCAL_TEST + REMOTE.replace('DATABASE', 'MAIN_DATABASE'),
    'staging.js': `require('dotenv').config({ path: '.env.staging' });\n${TRUNCATE}`,
    'chosen.js': `require('dotenv').config({ path: process.env.SETTINGS });\n${TRUNCATE}`,
    'other.js': `require('dotenv').config();\n${TRUNCATE.replace('DATABASE', 'MAIN_DATABASE')}`,
    'usual.js': `require('dotenv').config();\n${TRUNCATE}`,
    'staging.py': python('load_dotenv(".env.staging")'),
    'usual.py': python('load_dotenv(find_dotenv())'),
    'knex-remote.js': knex("{ host: 'db.example.com', database: 'app_test' }"),
    'knex-local.js': knex("{ host: 'localhost', database: 'app_test' }"),
  });
  const scripts = ['staging', 'committed', 'chosen', 'other', 'knex-remote'].map((name) => `node ${name}.js`);
  expectActions(box, 'ask', [...scripts, 'python3 staging.py']);
  expectActions(box, 'warn', ['node usual.js', 'python3 usual.py', 'node knex-local.js']);
});

test('a local test database only warns, by whichever way its address arrives', () => {
  const box = project({ '.env': `${LOCAL}TEST_${LOCAL_TEST}`, '.env.testing': 'DB_DATABASE=app\n' });
  expectActions(box, 'warn', [
    'source .env.test && psql "$DATABASE_URL" -c "truncate users"',
    `source .env && DATABASE_URL=$TEST_DATABASE_URL npx ${RESET}`,
    `dotenvx run -f .env.test -- ${RESET}`,
    `dotenv -c test -- ${RESET}`,
    `env $(cat .env.test | xargs) ${RESET}`,
    `export $(grep -v '^#' .env.test | xargs) && ${RESET}`,
    `set -a; . ./.env.test; set +a; ${RESET}`,
    'php artisan migrate:fresh --env=testing',
    'APP_ENV=testing php artisan migrate:fresh',
    'psql -h host.docker.internal app_test -c "truncate a"',
  ]);
});

test('a committed reset asks where the call aims it elsewhere', () => {
  const box = project();
  expectActions(box, 'ask', [
    'heroku run -a prod npm run db:reset',
    "ssh prod.example.com 'cd app && npm run fresh'",
    'doppler run -c prd -- npm run db:reset',
    'DATABASE_URL=$PROD_DATABASE_URL npm run db:reset',
    'DATABASE_URL="$STAGING" npm run db:reset',
    'DATABASE_URL=$(grep DATABASE_URL .env.staging | cut -d= -f2-) npm run db:reset',
    'cp .env.staging .env && npm run db:reset',
  ]);
  expectActions(box, 'allow', [
    "ssh prod.example.com 'cd app && npm run lint'",
    'docker compose exec app npm run db:reset',
    'doppler run -c dev -- npm run db:reset',
    'DATABASE_URL=$TEST_DATABASE_URL npm run db:reset',
    'DATABASE_URL=$(grep DATABASE_URL .env.test | cut -d= -f2-) npm run db:reset',
  ]);
});

test("a monorepo's scripts are followed into their packages", () => {
  const commands = [
    'npm run reset -w packages/db',
    'npm run reset --workspace=@app/db',
    'pnpm --filter db reset',
    'pnpm -F storage... run reset',
    'yarn workspace @app/db reset',
    'turbo run reset --filter=@app/db',
    'npx npm-run-all -s lint db:reset',
    'npm run setup',
  ];
  const box = project();
  expectActions(box, 'allow', commands);
  const aimedElsewhere = commands.map((command) => `dotenv -e .env.staging -- ${command}`);
  expectActions(box, 'ask', aimedElsewhere);
});

test('a stop names what shows the database to be elsewhere', () => {
  const box = project({ '.env': REMOTE });
  const subjectOf = (command) => box.judge(command).subject;
  expect(subjectOf('npm run db:reset')).toBe('on another machine, by DATABASE_URL in .env');
  expect(subjectOf('PGHOST=db.example.com dropdb a')).toBe('DROP DATABASE, on another machine, by PGHOST');
  expect(subjectOf("psql -h db.example.com -c 'drop table a'")).toMatch(/, on another machine, db\.example\.com$/);
  expect(subjectOf('heroku run npm run db:reset')).toBe('on another machine, through heroku');
  expect(box.bash('npm run db:reset -- --skip-seed').reason).toContain(`Part: ${RESET} --skip-seed (in`);
});

test('a test file that is sourced but not exported leaves the program with its own database', () => {
  const box = project({ '.env': LOCAL });
  expect(box.judge(`source .env.test && npx ${RESET}`).action).toBe('ask');
  expect(box.judge(`export $(cat .env.test | xargs) && npx ${RESET}`).action).toBe('warn');
});
