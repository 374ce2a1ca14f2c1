import { type Address, hostKind, parseAddress } from '../../databases/address.ts';
import { destroyData } from '../../databases/database.ts';
import { cascadeOf, type EnvFile, textOfFile } from '../../databases/env-files.ts';
import { Settings } from '../../databases/settings.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { followScript } from '../../interpreter/running.ts';
import { concat, literal, texts, unknown, type Value } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { readSql } from '../../readers/sql.ts';
import { words } from '../../word-lists.ts';
import { type Handler, harmless, type ProgramTable, verbs } from '../declare.ts';
import { sqlClient } from './sql-clients.ts';

/** How a tool chooses its database. */
interface Framework {
  /** The options and variables that name its environment, the one that wins first. */
  readonly environment?: string;
  /** Set where it has no settings for an environment without a `.env.<environment>`, and uses its usual ones. */
  readonly needsEnvFile?: boolean;
  /** A YAML file with a section for each environment. */
  readonly settingsFile?: string;
  /** Other files that it loads variables from. */
  readonly envFiles?: string;
  /** Its settings in code, which may load further files. */
  readonly configFiles?: string;
}

const RAILS: Framework = { environment: '-e --environment RAILS_ENV RACK_ENV', settingsFile: 'config/database.yml' };
const DJANGO: Framework = { environment: '--settings DJANGO_SETTINGS_MODULE' };
const LARAVEL: Framework = { environment: '--env APP_ENV', needsEnvFile: true };
const SYMFONY: Framework = { environment: '-e --env APP_ENV' };
const NODE: Framework = { environment: '--env NODE_ENV', configFiles: 'knexfile.js knexfile.ts' };

/** A whole address, or a host, as a tool's argument. */
const ADDRESS_ARGUMENT =
  /^(?:-[\w.-]+=)?((?:jdbc:)?(?:[a-z][\w+]*:\/\/|sqlite3?:).*|.*\b(?:host|server|dbname) ?=.*)/is;
const ADDRESS_OPTIONS = '-u --url -url --shadow-database-url --database-url -database --connection';
/** With one of these, the database is named in a file that we do not read. */
const OTHER_CONFIG = '--config --knexfile --dataSource --database -configFiles --defaults-file';
const LOADED_ENV_FILE = /\bpath: ?["']([\w./-]{0,200}\.env[\w.-]{0,50})["']/g;
const RAILS_WIPES = `
  db:drop* db:reset* db:purge* db:truncate_all db:schema:load* db:structure:load db:migrate:reset
  db:seed:replant db:fixtures:load`;
/** A model's rows, all at once, in Active Record, Django's ORM or Eloquent. */
const MODEL_WIPES = [
  /\b[A-Z]\w*(?:\.all|\.unscoped|\.in_batches)*\.(?:delete_all|destroy_all|update_all)\b/,
  /\bconnection\.(?:drop_table|truncate|truncate_tables|drop_database)\b/,
  /\.objects\.(?:(?:all|filter)\(\)\.)?(?:delete|update)\(/,
  /::(?:query\(\)->)?truncate\(|::(?:query\(\)|table\([^)]{0,80}\))->(?:truncate|delete)\(|Schema::drop/,
];
const QUOTED_TEXT = /"[^"#\n]*"|'[^'\n]*'/g;
const QUOTED_SQL = /(?:execute|statement|unprepared)\(? ?(?:"([^"]*)"|'([^']*)')/g;

/** For a verb that empties or drops the project's database. */
function resets(framework: Framework = {}): Handler {
  return (invocation, options) => {
    const stated = environmentOf(invocation, options, framework);
    const settings = new Settings(invocation, envFilesOfTool(invocation, options, framework, stated));
    const fallsBack = framework.needsEnvFile && !exists(invocation, `.env.${stated}`) && exists(invocation, '.env');
    const environment = fallsBack ? undefined : stated;
    const address = addressIn(invocation, options, settings) ?? settings.address();
    const { settingsFile } = framework;
    const configured = settingsFile && hostInSettings(textOfFile(invocation, settingsFile), environment);
    // An environment's own settings are taken to be for this machine, unless something says otherwise.
    const usual = environment && !options.has(OTHER_CONFIG) ? 'localhost' : undefined;
    destroyData(invocation, {
      host: configured || address.host || usual,
      name: address.name,
      whereabouts: configured ? `on another machine, by ${settingsFile}` : address.whereabouts,
      environment: environment ?? settings.environment,
    });
  };
}

function exists(invocation: Invocation, path: string): boolean {
  return textOfFile(invocation, path) !== undefined;
}

function envFilesOfTool(
  invocation: Invocation,
  options: Options,
  framework: Framework,
  environment?: string,
): EnvFile[] {
  const hasOneFile = framework.needsEnvFile && exists(invocation, `.env.${environment}`);
  const own = hasOneFile ? [`.env.${environment}`] : [...cascadeOf(environment), ...words(framework.envFiles ?? '')];
  const configs = [...texts(options.values(OTHER_CONFIG)), ...words(framework.configFiles ?? '')];
  const named = configs.flatMap((path) => [...(textOfFile(invocation, path) ?? '').matchAll(LOADED_ENV_FILE)]);
  return [
    ...named.map(([, path = '']): EnvFile => ({ path, loading: 'possible' })),
    ...own.map((path): EnvFile => ({ path, loading: 'own' })),
  ];
}

function environmentOf(
  { context, args }: Invocation,
  options: Options,
  { environment = '' }: Framework,
): string | undefined {
  // Rake also takes variables as arguments.
  const asArgument = (name: string): string | undefined =>
    args.findLast(({ text }) => text.startsWith(`${name}=`))?.text.slice(name.length + 1);
  return words(environment)
    .map((name) => options.value(name)?.text ?? asArgument(name) ?? context.exported(name)?.text)
    .find((value) => value !== undefined);
}

function addressIn({ args }: Invocation, options: Options, settings: Settings): Address | undefined {
  const candidates = texts(args).map((text) => ADDRESS_ARGUMENT.exec(text.replace(/^DATABASE_URL=/, ''))?.[1]);
  // `file://` is how some tools name their folder of migrations.
  const option = options.value(ADDRESS_OPTIONS);
  const setting = option && settings.resolve(option);
  const written = setting?.text ?? candidates.find((text) => text && !text.startsWith('file:'));
  if (written === undefined) return undefined;
  const { host = UNKNOWN, name } = parseAddress(written);
  return { host, name, whereabouts: setting?.whereabouts };
}

/** The host that an environment's section spells out, or else the shared one, where that is another machine. */
function hostInSettings(yaml = '', environment = 'development'): string | undefined {
  const sections = yaml.split(/^(?=\w)/m);
  const hostIn = (name: string): string | undefined => {
    const section = sections.find((text) => text.startsWith(`${name}:`)) ?? '';
    const [, key, value = ''] = /^ +(host|url): *["']?([\w.:/@-]+)/m.exec(section) ?? [];
    return key === 'url' ? parseAddress(value).host : key && value;
  };
  const host = hostIn(environment) ?? hostIn('default');
  return hostKind(host) === 'remote' ? host : undefined;
}

/** For a console that runs code against the project's models. */
function runsModelCode(framework: Framework, codeOptions = ''): Handler {
  return (invocation, options, operands) => {
    const read = (script: Invocation, { text }: Value): void => {
      const code = text.replace(QUOTED_TEXT, '""');
      if (MODEL_WIPES.some((wipe) => wipe.test(code))) resets(framework)(script, options, []);
      for (const [, double, single] of text.matchAll(QUOTED_SQL)) readSql(script, literal(double ?? single ?? ''));
    };
    read(invocation, concat([...options.values(codeOptions), ...operands, invocation.stdin], '\n'));
    if (operands[0]?.text.endsWith('.rb')) followScript(invocation, operands[0], read);
  };
}

const runsSqlOperand: Handler = (invocation, _options, operands) =>
  readSql(invocation, concat([...operands, invocation.stdin], '\n;\n'));

const resetsPrisma = resets({ envFiles: 'prisma/.env', configFiles: 'prisma.config.ts' });

/** Taking back this many migrations is a way to say all of them. */
const MANY_STEPS = 20;

const rollsBackRails: Handler = (invocation, options, operands) => {
  const setting = (name: string): number =>
    Number(environmentOf(invocation, options, { environment: name }) || undefined);
  if (setting('VERSION') === 0 || setting('STEP') >= MANY_STEPS) resets(RAILS)(invocation, options, operands);
};

const rollsBackLaravel: Handler = (invocation, options, operands) => {
  if (Number(options.value('--step')?.text) >= MANY_STEPS) resets(LARAVEL)(invocation, options, operands);
};

/** Frameworks' and migration tools' commands for a project's database. */
export const MIGRATION_PROGRAMS: ProgramTable = {
  prisma: verbs(
    {
      'migrate reset': resetsPrisma,
      'db push --force-reset|--accept-data-loss': resetsPrisma,
      // It empties the database that it is given for its trial run.
      'migrate diff --shadow-database-url': resetsPrisma,
      'db execute': sqlClient({ files: '--file', valued: '--url --schema' }),
    },
    {
      valued: '--schema --config --url --file -n --name --shadow-database-url',
      flags: '-f --force --force-reset --accept-data-loss --skip-seed --skip-generate --create-only --stdin',
    },
  ),
  // `drizzle-kit drop` only takes a migration's file out of the project.
  'drizzle-kit': verbs(
    { 'push* --force': resets({ configFiles: 'drizzle.config.ts' }) },
    { valued: '--config --url --dialect --schema', flags: '--force' },
  ),
  'rails rake': verbs(
    {
      'generate|g|destroy|d|new': harmless,
      // These reach every environment's database.
      '... db:drop:all|db:purge:all': 'resource.data',
      [`... ${words(RAILS_WIPES).join('|')}`]: resets(RAILS),
      '... db:migrate|db:migrate:redo*|db:rollback*': rollsBackRails,
      release: 'resource.publish',
      'runner|r|console|c': runsModelCode(RAILS),
      'dbconsole|db': runsSqlOperand,
    },
    {
      valued: '-e --environment -f --rakefile -C --directory -I --libdir -r --require -R --rakelibdir',
      flags:
        '-t --trace -q --quiet -s --silent -v --verbose -m --multitask -B --backtrace -n -T --tasks -D -W -P --sandbox',
      dryRun: '-n -T --tasks -D --describe -W --where -P --prereqs --sandbox',
    },
  ),
  'django-admin': verbs(
    {
      'flush|reset_db|reset_schema|drop_test_database': resets(DJANGO),
      'migrate * zero': resets(DJANGO),
      'shell|shell_plus': runsModelCode(DJANGO, '-c --command'),
      dbshell: runsSqlOperand,
      sqlflush: (invocation) => invocation.print(concat([literal('TRUNCATE '), unknown(), literal(';\n')])),
    },
    {
      valued: '--settings --pythonpath --database -v --verbosity -c --command',
      flags: '--noinput --traceback --force-color --skip-checks --plan --fake --check --run-syncdb',
      dryRun: '--plan --fake --check',
    },
  ),
  artisan: verbs(
    {
      'migrate:fresh|migrate:reset|migrate:refresh|db:wipe': resets(LARAVEL),
      'migrate:rollback': rollsBackLaravel,
      tinker: runsModelCode(LARAVEL, '--execute'),
    },
    {
      valued: '--env --database --path --seeder --execute --step',
      flags: '--force --seed --pretend --drop-views --drop-types -n -q --quiet -v --ansi',
      dryRun: '--pretend',
    },
  ),
  // Laravel's Sail runs its command in the project's containers.
  sail: verbs({
    'artisan|art|a|mysql|mariadb|psql': (invocation) => {
      const [name, ...args] = invocation.args;
      if (name) invocation.run([name.text.startsWith('a') ? literal('artisan') : name, ...args]);
    },
    'down -v|--volumes': 'resource.volume',
  }),
  symfony: verbs(
    {
      // Symfony's console takes any start of each part of a name.
      '... d*:d*:d*|d*:s*:d* -f|--force': resets(SYMFONY),
      // It drops every table that no entity describes.
      '... d*:s*:u* -f|--force --complete': resets(SYMFONY),
      '... d*:f*:l*': resets(SYMFONY),
      '... d*:m*:m* first|0': resets(SYMFONY),
      '... dbal:run-sql|doctrine:query:sql': runsSqlOperand,
    },
    {
      valued: '-e --env --em',
      flags: '-f --force -n -q --if-exists --full-database --append --dump-sql --complete',
      dryRun: '--dump-sql --append',
    },
  ),
  'alembic flask': verbs(
    { '... downgrade base|*@base': resets() },
    {
      valued: '-c --config -n --name -x -A --app -d --directory -m --message',
      flags: '--raiseerr -q --sql',
      dryRun: '--sql',
    },
  ),
  'sequelize sequelize-cli': verbs(
    { 'db:drop|db:migrate:undo:all|db:seed:undo:all': resets(NODE) },
    { valued: '--env --url --config --to --name' },
  ),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm': verbs(
    { 'schema:drop|schema:fresh|migration:fresh': resets(), query: runsSqlOperand },
    { valued: '-d --dataSource --config', dryRun: '--dump' },
  ),
  knex: verbs(
    { 'migrate:rollback --all': resets(NODE) },
    { valued: '--env --knexfile --cwd --connection', flags: '--all' },
  ),
  mix: verbs({
    '... ecto.drop*|ecto.reset*|ash.reset*|ash_postgres.drop*': resets({ environment: 'MIX_ENV' }),
    '... ecto.rollback --all': resets({ environment: 'MIX_ENV' }),
    'hex.publish': 'resource.publish',
  }),
  'flyway liquibase dbmate goose migrate diesel sqlx atlas db-migrate sea-orm-cli graphile-migrate': verbs(
    {
      '... create|new|add|generate|diff': harmless,
      '... clean|dropall|drop-all|drop|reset|fresh|refresh|db:drop': resets(),
      '... down|revert|redo -all|--all|-a': resets(),
      '... down-to 0': resets(),
      // MongoDB's Atlas has the same name as the migration tool.
      '... delete|rm|terminate': 'resource.infrastructure',
      // With no count, golang-migrate takes back every migration.
      down: (invocation, options, operands) => {
        if (invocation.name === 'migrate' && operands.length === 0) resets()(invocation, options, operands);
      },
    },
    {
      valued: '-u --url -database --database-url -path -source -dir --dir --env -e',
      flags: '-verbose -y -f -all --all',
      noClusters: true,
    },
  ),
  phinx: verbs(
    {
      rollback: (invocation, options, operands) => {
        if (options.value('-t --target')?.text === '0')
          resets({ environment: '-e --environment' })(invocation, options, operands);
      },
    },
    { valued: '-t --target -e --environment -c' },
  ),
  'dotnet dotnet-ef': verbs({
    'ef database drop': resets(),
    'ef database update 0': resets(),
    'database drop': resets(),
    'database update 0': resets(),
    'nuget push|delete': 'resource.publish',
  }),
  wp: verbs({
    'db reset|drop|clean|import': 'resource.data',
    'db query|cli': runsSqlOperand,
    'site empty|delete': 'resource.data',
  }),
  drush: verbs({
    'sql:drop|sql-drop|sql:create|sql-create|sql:sync|sql-sync|site:install|si': 'resource.data',
    'sql:query|sql-query|sqlq': runsSqlOperand,
  }),
};
