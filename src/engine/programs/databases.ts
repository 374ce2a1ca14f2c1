import type { Invocation, Program } from '../interpreter/invocation.ts';
import { followText } from '../interpreter/running.ts';
import { concat, isLiteral, texts, type Value, withoutOrigins } from '../interpreter/value.ts';
import { placeOf } from '../paths/places.ts';
import { readSql } from '../readers/sql.ts';
import { type Handler, harmless, type ProgramSpec, type ProgramTable, program, verbs } from './declare.ts';

/** SQL in a file is read as a script is: the project's committed files are its own. */
function readQuery(invocation: Invocation, query: Value): void {
  followText(invocation, withoutOrigins(query, 'download', 'decoded'), readSql);
}

/** A client that takes SQL by option, from a file, or on standard input. */
function sqlClient(inline: string, files: string, spec: ProgramSpec = {}): Program {
  return program({ ...spec, valued: `${inline} ${files} ${spec.valued ?? ''}` }, (invocation, options) => {
    for (const query of [...options.values(inline), invocation.stdin]) readQuery(invocation, query);
    for (const file of options.values(files)) readQuery(invocation, invocation.read(file));
  });
}

function isScratchDatabase(invocation: Invocation, database: Value | undefined): boolean {
  if (!database || database.text === ':memory:') return true;
  return invocation.targets(database).every((target) => placeOf(target, invocation.machine) === 'temp');
}

const sqlite: Handler = (invocation, options, [database, ...statements]) => {
  const script = concat([...options.values('-cmd -c'), ...statements, invocation.stdin], '\n;\n');
  if (isScratchDatabase(invocation, database) && !/\.s(?:hell|ystem)|attach/i.test(script.text)) return;
  if (/^\.restore\b/m.test(script.text)) invocation.act('resource.data', 'a restore over the database');
  readSql(invocation, script);
  if (!isLiteral(invocation.stdin)) readQuery(invocation, invocation.stdin);
  if (database) invocation.print(invocation.read(database));
  if (database && /\b(?:insert|update|delete|create|alter)\b/i.test(script.text))
    invocation.write(database, undefined, 'edit');
};

const redis: Handler = (invocation, _options, words) => {
  const commands = [texts(words).join(' '), ...invocation.stdin.text.split('\n')].map((line) =>
    line.trim().toLowerCase(),
  );
  const flushes = commands.some((line) =>
    /^(?:flushall|flushdb|swapdb|cluster reset)\b|^eval .*\bflush(?:all|db)\b/.test(line),
  );
  // Deleting keys that came from a scan is a flush by another name.
  const deletesInBulk =
    /^(?:del|unlink)$/i.test(words[0]?.text ?? '') &&
    words.some(({ origins }) => origins.some(({ kind }) => kind === 'listing'));
  if (flushes || deletesInBulk) invocation.act('resource.data');
};

const MONGO_WIPES = [
  /\.(?:dropDatabase|drop|dropAllUsers)\s*\(/,
  /\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[),]/,
  /\.updateMany\s*\(\s*\{\s*\}/,
  /\b(?:dropDatabase|drop)\s*:/,
];

const mongo: Handler = (invocation, options) => {
  const script = concat([...options.values('--eval'), invocation.stdin], '\n').text;
  const code = script.replace(/"[^"\n]*"|'[^'\n]*'/g, '""');
  if (MONGO_WIPES.some((wipe) => wipe.test(code))) invocation.act('resource.data');
};

const DESTROYS = 'resource.data';

export const DATABASE_PROGRAMS: ProgramTable = {
  'psql pgcli': sqlClient('-c --command', '-f --file', { valued: '-h -p -U -d -v' }),
  'mysql mariadb mycli mysqlsh cqlsh cockroach usql': sqlClient('-e --execute -c --command', '--file', {
    valued: '-h -u -P -D',
    attached: '-p',
  }),
  'clickhouse clickhouse-client snowsql snow trino': sqlClient('-q --query --execute', '-f --queries-file'),
  'sqlcmd osql sqlplus': sqlClient('-Q -q', '-i', { valued: '-S -U -P -d' }),
  'sqlite3 sqlite duckdb litecli': program(
    { valued: '-cmd -c -separator -init', noClusters: true, dryRun: '-readonly' },
    sqlite,
  ),
  'dropdb dropuser pg_dropcluster pg_resetwal': program({}, DESTROYS),
  pg_restore: verbs({ '-d|--dbname': DESTROYS }, { valued: '-d --dbname -f -h -p -U', dryRun: '-l --list' }),
  'mysqladmin mariadb-admin': verbs({ drop: DESTROYS }, { valued: '-h -u -P', attached: '-p' }),
  'redis-cli valkey-cli keydb-cli': program({ valued: '-h -p -a -n -u -s --user --pass --pattern' }, redis),
  'mongo mongosh': program({ valued: '--eval' }, mongo),
  'mongorestore mongoimport': verbs({ '--drop': DESTROYS }, { dryRun: '--dryRun' }),
  'cypher-shell': (invocation) => {
    if (/match \(\w*\) detach delete|drop database/i.test(concat([...invocation.args, invocation.stdin], ' ').text))
      invocation.act(DESTROYS);
  },
  'influx influxctl nodetool': verbs({ '... delete|drop|clearsnapshot|decommission': DESTROYS }),
  etcdctl: verbs({
    'del --prefix|--from-key': DESTROYS,
    'snapshot restore': DESTROYS,
    'member remove': 'resource.infrastructure',
  }),

  prisma: verbs({
    'migrate reset': DESTROYS,
    'db push --force-reset|--accept-data-loss': DESTROYS,
    'db execute': sqlClient('', '--file'),
  }),
  'drizzle-kit': verbs({ drop: DESTROYS, 'push --force': DESTROYS }),
  'rails rake': verbs({
    '... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:migrate:reset|db:seed:replant': DESTROYS,
    release: 'resource.publish',
    'runner|r': (invocation, _options, [code]) => {
      if (/\b[A-Z]\w*\.(?:delete_all|destroy_all)\b/.test(code?.text ?? '')) invocation.act(DESTROYS);
    },
  }),
  'django-admin': verbs({ 'flush|reset_db|reset_schema': DESTROYS, 'migrate * zero': DESTROYS }, { dryRun: '--plan' }),
  artisan: verbs({ 'migrate:fresh|migrate:reset|migrate:refresh|db:wipe': DESTROYS }, { dryRun: '--pretend' }),
  symfony: verbs(
    { '... doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:d:d': DESTROYS },
    { dryRun: '--dump-sql --append' },
  ),
  'alembic flask': verbs({ '... downgrade base': DESTROYS }, { dryRun: '--sql' }),
  'sequelize sequelize-cli typeorm mikro-orm': verbs({
    'db:drop|db:migrate:undo:all|schema:drop|schema:fresh|migration:fresh': DESTROYS,
  }),
  knex: verbs({ 'migrate:rollback --all': DESTROYS }),
  mix: verbs({ '... ecto.drop|ecto.reset': DESTROYS, 'hex.publish': 'resource.publish' }),
  'flyway liquibase dbmate goose migrate diesel sqlx atlas': verbs(
    {
      '... create|new|add|generate': harmless,
      '... clean|dropall|drop-all|drop|reset|delete': DESTROYS,
      '... down -all|--all': DESTROYS,
    },
    { noClusters: true },
  ),
  dotnet: verbs({
    'ef database drop': DESTROYS,
    'ef database update 0': DESTROYS,
    'nuget push|delete': 'resource.publish',
  }),
  wp: verbs({ 'db reset|drop|clean|import': DESTROYS, 'site empty|delete': DESTROYS }),
};
