import { type Database, databaseInFile, destroyData } from '../../databases/database.ts';
import type { Invocation, Program } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { concat, literal, mapText, split, unknown, type Value, withoutOrigins } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { dialectNamedIn, type SqlDialect, USUAL_DIALECTS } from '../../readers/sql/dialects.ts';
import { SqlSession } from '../../readers/sql/session.ts';
import { type Handler, type ProgramSpec, type ProgramTable, program, verbs } from '../declare.ts';
import { type ConnectionSpec, connectionOf, MYSQL_CONNECTION, POSTGRES_CONNECTION } from './connection.ts';

interface SqlClientSpec extends ProgramSpec {
  /** Without one, each of the usual dialects is judged. */
  readonly dialect?: SqlDialect;
  /** Without one, the host is unknown. */
  readonly connection?: ConnectionSpec;
  /** The options whose value is SQL, a file of SQL, a file for the results, and a command line. */
  readonly inline?: string;
  readonly files?: string;
  readonly outputs?: string;
  readonly commands?: string;
  /** What the operands are, where not a database's name. */
  readonly operands?: 'sql' | 'scripts';
  /** The options that give `name=value`, for the SQL to use as `:name` or `$(name)`. */
  readonly variables?: string;
}

const POSTGRES_VALUED = '-h --host -p --port -U --username';
const POSTGRES_FLAGS = '-w --no-password -W --password -V -?';
const MYSQL_OPTIONS = {
  valued: `
    -h --host -u --user -P --port -D --database -S --socket --protocol --default-character-set --connect-timeout
    --defaults-file --defaults-extra-file --login-path --ssl-ca --ssl-cert --ssl-key --ssl-mode --delimiter --prompt
    --default-auth --plugin-dir --bind-address --max-allowed-packet --uri --schema`,
  flags: `
    -A -B --batch -b -C --compress -c --comments -E --vertical -f --force -G -H --html -i -L -N --skip-column-names -n
    --unbuffered -o --one-database -q --quick -r --raw -s --silent -t --table -U --safe-updates -v --verbose -V -w --wait
    -X --xml --password --ssl --skip-ssl --local-infile --show-warnings --column-names --binary-mode --sql`,
  attached: '-p',
};
const LOADS_ROWS = /\b(?:copy|insert|import|load)\b/i;
const SQL_VARIABLE = /(?<![:\w]):(\w+)|\$\((\w+)\)/g;
/** What a dump that replaces tables holds, for a client that it is piped into. */
const REPLACING_DUMP = concat([literal('DROP TABLE IF EXISTS '), unknown(), literal(';\n'), unknown()]);

/** A client that takes SQL by option, from a file, or on standard input. */
export function sqlClient(spec: SqlClientSpec): Program {
  const { inline = '', files = '', outputs = '', commands = '', variables = '' } = spec;
  const valued = [inline, files, outputs, commands, variables, spec.valued ?? ''].join(' ');
  return program({ ...spec, valued }, (invocation, options, operands) => {
    const address = spec.operands ? undefined : operands[0];
    const database = spec.connection ? connectionOf(invocation, options, spec.connection, address) : {};
    const stated = spec.dialect ?? dialectNamedIn(address?.text.split(':', 1)[0] ?? '');
    const fillIn = variableFiller(invocation, options.values(variables));
    for (const dialect of stated ? [stated] : USUAL_DIALECTS) {
      const session = new SqlSession(invocation, dialect, database);
      for (const query of options.values(inline)) session.readQuery(fillIn(query));
      if (spec.operands === 'sql') for (const query of operands) session.readQuery(query);
      if (spec.operands === 'scripts') readScriptOperands(session, operands);
      for (const file of options.values(files).flatMap((list) => split(list, ','))) session.readFile(file);
      session.readQuery(fillIn(typedInput(invocation, options.values(inline))));
      session.printGeneratedSql();
    }
    for (const file of options.values(outputs)) invocation.write(file);
    for (const command of options.values(commands)) invocation.shell(command, { stdin: unknown() });
  });
}

/** Where a query loads rows, a file on standard input holds those rows, and not SQL. */
function typedInput({ stdin }: Invocation, queries: readonly Value[]): Value {
  return queries.some(({ text }) => LOADS_ROWS.test(text)) ? withoutOrigins(stdin, 'file') : stdin;
}

function variableFiller({ analysis }: Invocation, settings: readonly Value[]): (query: Value) => Value {
  const values = new Map(settings.map(({ text }) => [text.split('=', 1)[0], text.slice(text.indexOf('=') + 1)]));
  const replacement = (whole: string, bare?: string, bracketed?: string): string => {
    const text = values.get(bare ?? bracketed) ?? whole;
    analysis.spend(text.length);
    return text;
  };
  return (query) => (values.size === 0 ? query : mapText(query, (text) => text.replace(SQL_VARIABLE, replacement)));
}

/** SQL*Plus runs `@file`. */
function readScriptOperands(session: SqlSession, operands: readonly Value[]): void {
  for (const { text } of operands) if (text.startsWith('@')) session.read(text);
}

const sqlite: Handler = (invocation, options, [name = literal(''), ...statements]) => {
  const isUri = name.text.startsWith('file:');
  const file = isUri ? mapText(name, (text) => text.replace(/^file:(?:\/\/)?|\?.*/g, '')) : name;
  const isReadOnly =
    options.isExcusedBy('-readonly --readonly') || (isUri && /[?&]mode=(?:ro|memory)\b/.test(name.text));
  const dialect = invocation.name === 'duckdb' ? 'duckdb' : 'sqlite';
  const session = new SqlSession(invocation, dialect, { ...databaseInFile(invocation, file), isReadOnly });
  for (const script of options.values('-init --init -f')) session.readFile(script);
  for (const query of [
    ...options.values('-cmd --cmd -c -s -e --execute'),
    ...statements,
    typedInput(invocation, statements),
  ])
    session.readQuery(query);
  session.printGeneratedSql();
  if (file.text === '' || file.text.startsWith(':memory:')) return;
  invocation.print(invocation.read(file));
  if (session.changesData && !isReadOnly) invocation.edit(file);
};

/** For a tool that destroys the database that it connects to, or the one that its first operand names. */
function destroysDatabase(connection: ConnectionSpec, how: string): Handler {
  return (invocation, options, [name]) => {
    const server = connectionOf(invocation, options, connection);
    destroyData(invocation, { ...server, name: name?.text ?? server.name }, how);
  };
}

const restoresPostgres: Handler = (invocation, options) => {
  if (!options.has('-d --dbname')) {
    dumps(invocation, options, options.has('-c --clean'));
    return;
  }
  const database: Database = connectionOf(invocation, options, POSTGRES_CONNECTION);
  // With `--create`, the archive names the database, and the one given is only where the work starts.
  const name = options.has('-C --create') ? UNKNOWN : database.name;
  destroyData(invocation, { ...database, name }, 'a restore over the database');
};

function dumps(invocation: Invocation, options: Options, replacesTables: boolean): void {
  invocation.output(options.value('-f --file -r --result-file'), replacesTables ? REPLACING_DUMP : unknown());
}

const cockroachSql = sqlClient({
  dialect: 'postgres',
  connection: {
    hostOptions: '--host',
    nameOptions: '--url -d --database',
    hostVariables: 'COCKROACH_HOST',
    profiles: 'COCKROACH_URL',
  },
  inline: '-e --execute',
  files: '-f --file',
  valued: '--url --host --port -d --database -u --user --certs-dir --format',
});

const clickhouse = sqlClient({
  dialect: 'clickhouse',
  connection: { hostOptions: '-h --host', nameOptions: '-d --database', profiles: '-C --config-file --connection' },
  inline: '-q --query',
  files: '--queries-file',
  valued: '-h --host --port -d --database -u --user --password -f --format -C --config-file --connection',
  operands: 'sql',
});

/** mysqladmin runs several commands in a row, and some take the next word. */
const administersMysql: Handler = (invocation, options, operands) => {
  for (let at = 0; at < operands.length; at++) {
    const command = operands[at]?.text.toLowerCase() ?? '';
    if (/^dr(?:op?)?$/.test(command))
      destroysDatabase(MYSQL_CONNECTION, 'DROP DATABASE')(invocation, options, operands.slice(at + 1, at + 2));
    if (/^(?:dr(?:op?)?|create|password|kill)$/.test(command)) at++;
  }
};

export const SQL_CLIENT_PROGRAMS: ProgramTable = {
  'psql pgcli ysqlsh vsql': sqlClient({
    dialect: 'postgres',
    connection: POSTGRES_CONNECTION,
    inline: '-c --command',
    files: '-f --file',
    outputs: '-o --output -L --log-file',
    variables: '-v --set --variable',
    valued: `${POSTGRES_VALUED} -d --dbname -F --field-separator -P --pset -R --record-separator -T --table-attr`,
    flags: `${POSTGRES_FLAGS}
      -l --list -X --no-psqlrc -1 --single-transaction -a --echo-all -b --echo-errors -e --echo-queries -E --echo-hidden
      -n --no-readline -q --quiet -s --single-step -S --single-line -A --no-align --csv -H --html -t --tuples-only
      -x --expanded -z --field-separator-zero -0 --record-separator-zero`,
    abbreviates: '',
  }),
  dropdb: program(
    {
      valued: `${POSTGRES_VALUED} --maintenance-db`,
      flags: `${POSTGRES_FLAGS} -e --echo -f --force -i --interactive --if-exists`,
      abbreviates: '',
      dryRun: '-V -?',
    },
    destroysDatabase(POSTGRES_CONNECTION, 'DROP DATABASE'),
  ),
  'dropuser pg_dropcluster': program({ dryRun: '-V -?' }, 'resource.data'),
  'pg_resetwal pg_resetxlog pg_rewind pg_archivecleanup': program({ dryRun: '-n -V -?' }, 'resource.data'),
  pg_restore: program(
    {
      valued: `${POSTGRES_VALUED}
        -d --dbname -f --file -F --format -I --index -j --jobs -L --use-list -n --schema -N --exclude-schema -P --function
        -S --superuser -t --table -T --trigger --section --role --filter`,
      flags: `${POSTGRES_FLAGS}
        -l --list -v --verbose -a --data-only -c --clean -C --create -e --exit-on-error -O -s --schema-only -x -1
        --single-transaction --disable-triggers --enable-row-security --if-exists --strict-names`,
      abbreviates: '',
      dryRun: '-l --list',
    },
    restoresPostgres,
  ),
  'pg_dump pg_dumpall': program(
    {
      valued: `${POSTGRES_VALUED}
        -d --dbname -f --file -F --format -j --jobs -Z --compress -e --extension -E --encoding -n --schema -N
        --exclude-schema -S --superuser -t --table -T --exclude-table --exclude-table-data --section --role`,
      flags: `${POSTGRES_FLAGS}
        -v --verbose -a --data-only -b -B -c --clean -C --create -O -s --schema-only -x -g --globals-only -r --roles-only
        --if-exists --inserts --column-inserts`,
    },
    (invocation, options) => dumps(invocation, options, options.has('-c --clean')),
  ),

  'mysql mariadb mycli mysqlsh': sqlClient({
    ...MYSQL_OPTIONS,
    dialect: 'mysql',
    connection: MYSQL_CONNECTION,
    inline: '-e --execute --exec --init-command --init-command-add',
    files: '--file',
    outputs: '--tee',
    commands: '--pager',
  }),
  'mysqladmin mariadb-admin': verbs({ '': administersMysql }, MYSQL_OPTIONS),
  'mysqlimport mariadb-import': program({ valued: '-h -u -P -S', attached: '-p' }, (invocation, options, operands) => {
    if (options.has('-d --delete'))
      destroysDatabase(MYSQL_CONNECTION, 'a table emptied')(invocation, options, operands);
  }),
  'mysqldump mariadb-dump': program(
    { valued: '-h -u -P -S -w --where -r --result-file', attached: '-p' },
    (invocation, options) => {
      const keepsTables = options.given.some(({ name }) => name === '--no-create-info');
      dumps(invocation, options, !keepsTables && !options.has('-t --skip-add-drop-table --skip-opt --compact'));
    },
  ),

  'sqlite3 sqlite duckdb litecli': program(
    {
      valued: '-cmd --cmd -init --init -c -s -f -e --execute -separator -newline -nullvalue -vfs -mmap -maxsize -nonce',
      flags: `
        -append -ascii -bail -batch -box -column -csv -deserialize -echo -header -noheader -html -interactive -json -line
        -list -markdown -nofollow -quote -readonly --readonly -safe -stats -table -tabs -version -zip -unsigned`,
      noClusters: true,
    },
    sqlite,
  ),
  'sqlite-utils': verbs({
    'drop-table|drop-view': (invocation, _options, [file = unknown()]) =>
      destroyData(invocation, databaseInFile(invocation, file), 'DROP'),
    query: sqlite,
    '': sqlite,
  }),

  'sqlcmd osql mssql-cli': sqlClient({
    dialect: 'tsql',
    connection: { hostOptions: '-S --server', nameOptions: '-d --database', hostVariables: 'SQLCMDSERVER' },
    inline: '-Q -q --query',
    files: '-i --input-file',
    outputs: '-o --output-file',
    variables: '-v',
    valued: '-S --server -U -P -d --database -H -l -t -h -s -w -a -c -m -V -y -Y -f -K -z -Z',
    flags: '-E -C -N -G -A -b -e -I -W -u -x -X -r -R -k -p -M -j -g',
    operands: 'sql',
  }),
  'sqlplus sqlcl': sqlClient({ dialect: 'oracle', operands: 'scripts', flags: '-s -S -l -L', noClusters: true }),
  'cqlsh ycqlsh': sqlClient({ dialect: 'cassandra', inline: '-e --execute', files: '-f --file', valued: '-u -p -k' }),
  'clickhouse clickhouse-client': (invocation) => {
    // `clickhouse local` works on tables of its own, which last only as long as it does.
    const isThrowaway =
      invocation.args[0]?.text === 'local' && !invocation.args.some(({ text }) => text.startsWith('--path'));
    if (!isThrowaway) clickhouse(invocation);
  },
  cockroach: verbs({ 'node decommission': 'resource.infrastructure', sql: (invocation) => cockroachSql(invocation) }),
  'snowsql snow': sqlClient({
    dialect: 'snowflake',
    inline: '-q --query',
    files: '-f --filename',
    valued: '-a -u -d -s -r -w -c --connection -o -D',
  }),
  usql: sqlClient({ connection: { hostOptions: '' }, inline: '-c --command', files: '-f --file', outputs: '-o --out' }),
  'trino presto beeline hive spark-sql': sqlClient({ dialect: 'bigquery', inline: '-e --execute', files: '-f --file' }),
  'impala-shell': sqlClient({ dialect: 'bigquery', inline: '-q --query', files: '-f --query_file' }),
  'db2 isql': sqlClient({ dialect: 'postgres', files: '-f -i', operands: 'sql' }),
};
