import type { Invocation, Program } from '../interpreter/invocation.ts';
import { followText } from '../interpreter/running.ts';
import { concat, isLiteral, originOf, texts, type Value, withoutOrigins } from '../interpreter/value.ts';
import { placeOf } from '../paths/places.ts';
import { readSql } from '../readers/sql.ts';
import { type Handler, harmless, type ProgramSpec, type ProgramTable, program, verbs } from './declare.ts';

const DESTROYS = 'resource.data';

/** What lets a script reach beyond the database that it was started on. */
const SQLITE_REACHES_OUT = /\.s(?:hell|ystem)|attach/i;
const SQL_CHANGE = /\b(?:insert|update|delete|create|alter)\b/i;
const REDIS_FLUSH = /^(?:flushall|flushdb|swapdb|cluster reset)\b|^eval .*\bflush(?:all|db)\b/;
const CYPHER_WIPE = /match \(\w*\) detach delete|drop database/i;
const RAILS_MODEL_WIPE = /\b[A-Z]\w*\.(?:delete_all|destroy_all)\b/;
const QUOTED_TEXT = /"[^"\n]*"|'[^'\n]*'/g;
/** A drop, a delete or update with no filter, or a drop given to `runCommand`. */
const MONGO_WIPES = [
  /\.(?:dropDatabase|drop|dropAllUsers)\s*\(/,
  /\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[),]/,
  /\.updateMany\s*\(\s*\{\s*\}/,
  /\b(?:dropDatabase|drop)\s*:/,
];

/** SQL in a file is read as a script is: the project's committed files are its own. */
function readQuery(invocation: Invocation, query: Value): void {
  followText(invocation, withoutOrigins(query, 'download', 'decoded'), readSql);
}

interface SqlClientSpec extends ProgramSpec {
  /** The options whose value is SQL. */
  readonly inline?: string;
  /** The options whose value is a file of SQL. */
  readonly files: string;
}

/** A client that takes SQL by option, from a file, or on standard input. */
function sqlClient({ inline = '', files, ...spec }: SqlClientSpec): Program {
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
  if (isScratchDatabase(invocation, database) && !SQLITE_REACHES_OUT.test(script.text)) return;
  if (/^\.restore\b/m.test(script.text)) invocation.act(DESTROYS, 'a restore over the database');
  readSql(invocation, script);
  if (!isLiteral(invocation.stdin)) readQuery(invocation, invocation.stdin);
  if (database) invocation.print(invocation.read(database));
  if (database && SQL_CHANGE.test(script.text)) invocation.edit(database);
};

const redis: Handler = (invocation, _options, words) => {
  const lines = [texts(words).join(' '), ...invocation.stdin.text.split('\n')];
  const flushes = lines.some((line) => REDIS_FLUSH.test(line.trim().toLowerCase()));
  // Deleting keys that came from a scan is a flush by another name.
  const deletesInBulk =
    /^(?:del|unlink)$/i.test(words[0]?.text ?? '') && words.some((word) => originOf(word, 'listing'));
  if (flushes || deletesInBulk) invocation.act(DESTROYS);
};

const mongo: Handler = (invocation, options) => {
  const script = concat([...options.values('--eval'), invocation.stdin], '\n').text;
  const code = script.replace(QUOTED_TEXT, '""');
  if (MONGO_WIPES.some((wipe) => wipe.test(code))) invocation.act(DESTROYS);
};

export const DATABASE_PROGRAMS: ProgramTable = {
  'psql pgcli': sqlClient({ inline: '-c --command', files: '-f --file', valued: '-h -p -U -d -v' }),
  'mysql mariadb mycli mysqlsh cqlsh cockroach usql': sqlClient({
    inline: '-e --execute -c --command',
    files: '--file',
    valued: '-h -u -P -D',
    attached: '-p',
  }),
  'clickhouse clickhouse-client snowsql snow trino': sqlClient({
    inline: '-q --query --execute',
    files: '-f --queries-file',
  }),
  'sqlcmd osql sqlplus': sqlClient({ inline: '-Q -q', files: '-i', valued: '-S -U -P -d' }),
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
    if (CYPHER_WIPE.test(concat([...invocation.args, invocation.stdin], ' ').text)) invocation.act(DESTROYS);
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
    'db execute': sqlClient({ files: '--file' }),
  }),
  'drizzle-kit': verbs({ drop: DESTROYS, 'push --force': DESTROYS }),
  'rails rake': verbs({
    '... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load|db:migrate:reset|db:seed:replant': DESTROYS,
    release: 'resource.publish',
    'runner|r': (invocation, _options, [code]) => {
      if (RAILS_MODEL_WIPE.test(code?.text ?? '')) invocation.act(DESTROYS);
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
