import { destroyData } from '../../../databases/database.ts';
import { followText } from '../../../interpreter/running.ts';
import { hasKnownText, isLiteral, originOf, type Value, withoutOrigins } from '../../../interpreter/value.ts';
import { oneOf } from '../../../word-lists.ts';
import { USUAL_DIALECTS } from '../../sql/dialects.ts';
import { SqlSession } from '../../sql/session.ts';
import { looksLikeSql } from '../../sql.ts';
import type { FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import {
  type CodeValue,
  isNothing,
  isOff,
  madeFrom,
  OPAQUE,
  PARSED_LANGUAGES,
  TEMPLATE_TEXTS,
  type Wipe,
} from '../code-value.ts';
import { databasesOf } from './connections.ts';
import { templateText } from './text.ts';

/** Stands in a chain's name for a call that picks some of the rows. */
const FILTERED = 'filtered()';

/** Chains that select a whole table, by how their names end. */
const DJANGO_TABLE = /\.(?:objects|_default_manager)(?:\.(?:all|using|filter|order_by|select_related)\(\))*$/;
const SQLALCHEMY_TABLE = /\.query(?:\(\))?(?:\.filter\(\))?$|\.__table__$|\bTable\(\)$/;
const KNEX_TABLE = /\b(?:knex|db|trx)(?:\(\))+$|\b(?:knex|db|trx)(?:\(\))?\.(?:table|from)\(\)$|\.query\(\)$/;
const TYPEORM_BUILDER = /createQueryBuilder\(\)$/;
const TYPEORM_TABLE = /(?:getRepository\(\)|[rR]epo(?:sitory)?|\.manager)$/;
const DRIZZLE_DATABASE = /\b(?:db|tx|drizzle\(\)(?:\.transaction\(\))?)$/;
const MONGO_COLLECTION = /(?:ollection(?:\(\))?|MongoClient\(\)\.\S+|\b(?:db|collections)\.\w+)$/;
/** A model's class, which starts with a capital, as some of a browser's own objects do. */
const MODEL = /(?:^|\.)(?!(?:Cookies|Cache|Storage|Reflect|Object|Math)$)[A-Z][a-z]\w*$|\.(?:define|model)\(\)$/;
const DATABASE_OWNER =
  /db|database|sql|con|session|client|pool|t(?:r?x|ransaction)|cur|pg|knex|drizzle|engine|^.{1,2}$/i;
const SQL_FILE = /\.(?:\w{0,2}sql|ddl|cql)$/i;
const isFlushCommand = oneOf('flushall flushdb');

function chainOf({ receiver }: FunctionCall): string {
  return receiver?.name ?? '';
}

/** A function that nothing is seen to call, in a file on disk, is most often a test's or a migration's. */
function reporter({ environment }: FunctionCall, how: string): Wipe {
  const isUnreached = environment.isProgramFile && environment.isSpeculating;
  const databases = isUnreached ? [] : databasesOf(environment);
  const { invocation } = environment;
  return {
    report: () => {
      for (const database of databases) destroyData(invocation, database, how);
    },
  };
}

function destroys(how: string, applies: (functionCall: FunctionCall) => boolean = () => true): FunctionReader {
  return (functionCall) => {
    if (!applies(functionCall)) return undefined;
    reporter(functionCall, how).report();
    return OPAQUE;
  };
}

/** For a builder, whose condition may still follow: `db.delete(users).where(…)`. */
function startsWipe(applies: (functionCall: FunctionCall) => boolean): FunctionReader {
  return (functionCall) => {
    if (chainOf(functionCall).includes(FILTERED) || !applies(functionCall)) return undefined;
    const wipe = reporter(functionCall, 'a change with no condition');
    functionCall.environment.wipes.add(wipe);
    return { ...OPAQUE, wipe };
  };
}

const addsCondition: FunctionReader = ({ environment, receiver, args, fields }) => {
  const isEmpty = !fields?.size && args.every(isEmptyObject);
  if (isEmpty || !receiver || receiver.items || args[0]?.local) return undefined;
  if (receiver.wipe) environment.wipes.delete(receiver.wipe);
  return { ...madeFrom(receiver), name: FILTERED };
};

function isEmptyObject(subject: CodeValue): boolean {
  return subject.fields?.size === 0 && subject.value.origins.length === 0;
}

/** No filter, an empty one, or Prisma's and Sequelize's empty `where`. */
function matchesAll({ args: [filter], fields }: FunctionCall): boolean {
  const given = filter ?? fields?.get('filter') ?? fields?.get('where');
  if (!given || isNothing(given) || isEmptyObject(given)) return true;
  const where = given.fields?.get('where');
  return where !== undefined && (isEmptyObject(where) || isNothing(where));
}

const hasEmptyFilter = (functionCall: FunctionCall): boolean =>
  functionCall.args.length > 0 && matchesAll(functionCall);

function on(...chains: RegExp[]): (functionCall: FunctionCall) => boolean {
  return (functionCall) => chains.some((chain) => chain.test(chainOf(functionCall)));
}

const isPythonTable = (functionCall: FunctionCall): boolean =>
  functionCall.args.length === 0 && on(DJANGO_TABLE, SQLALCHEMY_TABLE, MODEL)(functionCall);

function isJavaScriptTable(functionCall: FunctionCall): boolean {
  const [table, ...rest] = functionCall.args;
  if (!table) return on(KNEX_TABLE, TYPEORM_BUILDER)(functionCall);
  if (isEmptyObject(table)) return on(TYPEORM_TABLE, MODEL)(functionCall);
  // A key-value store has a `delete` too, but takes a key and not a table that the code imports or defines.
  const isTable = /^\.{1,2}\/|^[@~]\/|Table\(\)$|^\w+$|^schema\./.test(table.name ?? '') && !hasKnownText(table.value);
  return rest.length === 0 && isTable && on(DRIZZLE_DATABASE)(functionCall);
}

function statementIn({ args, option }: FunctionCall): Value | undefined {
  const [first] = args;
  if (first?.name === TEMPLATE_TEXTS) return templateText(args);
  return (option('sql') ?? option('text') ?? option('query') ?? first)?.value;
}

function isSqlFile(statement: Value): boolean {
  return !hasKnownText(statement) && SQL_FILE.test(originOf(statement, 'file')?.name ?? '');
}

function runSqlFile({ environment, invocation }: FunctionCall, content: Value): CodeValue {
  const isUnreached = environment.isProgramFile && environment.isSpeculating;
  const databases = isUnreached ? [] : databasesOf(environment);
  if (databases.length > 0) {
    followText(invocation, withoutOrigins(content, 'download', 'decoded'), (script, { text }) => {
      for (const database of databases)
        for (const dialect of USUAL_DIALECTS) new SqlSession(script, dialect, database).read(text);
    });
  }
  return { ...OPAQUE, name: 'rows()' };
}

const runStatement: FunctionReader = (functionCall) => {
  const { environment, invocation } = functionCall;
  const statement = statementIn(functionCall);
  if (statement && isSqlFile(statement)) return runSqlFile(functionCall, statement);
  if (!statement || !looksLikeSql(statement.text)) return undefined;
  // A statement that ends in something unknown may go on with a condition.
  const isPassedOver = environment.isProgramFile && (environment.isSpeculating || !isLiteral(statement));
  for (const database of isPassedOver ? [] : databasesOf(environment))
    for (const dialect of USUAL_DIALECTS) new SqlSession(invocation, dialect, database).read(statement.text);
  return { ...OPAQUE, name: 'rows()' };
};

/** For the names that agents, task runners and parsers use too. An owner with no name may be anything. */
const runOnDatabase: FunctionReader = (functionCall) => {
  const chain = chainOf(functionCall);
  const mayBeDatabase = chain === '' || DATABASE_OWNER.test(chain) || functionCall.environment.databases.length > 0;
  return mayBeDatabase ? runStatement(functionCall) : undefined;
};

const statementText: FunctionReader = (functionCall) => {
  const statement = statementIn(functionCall);
  return statement && { value: statement };
};

const sendsFlush = ({ args: [command] }: FunctionCall): boolean =>
  isFlushCommand((command?.items?.[0] ?? command)?.value.text.toLowerCase() ?? '');

/** The calls of ORMs and drivers that drop or empty a whole table, collection or database. */
export const DATABASE_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: [
      ...['execute', 'executemany', 'executescript', 'exec_driver_sql', 'execute_sql', 'executeSql', 'exec', 'query'],
      ...['raw', 'sql', 'unsafe', 'prepare', 'none', 'postgres()', 'neon()'],
      ...['$executeRaw', '$executeRawUnsafe', '$queryRaw', '$queryRawUnsafe'],
    ],
    read: runStatement,
  },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['run', 'command'], read: runOnDatabase },
  {
    languages: PARSED_LANGUAGES,
    names: ['sqlalchemy.text', 'sql.text', 'sa.text', 'text', 'sql.SQL', 'drizzle-orm.sql', 'sql.raw', 'Prisma.sql'],
    read: statementText,
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: [
      'filter',
      'filter_by',
      'exclude',
      'where',
      'andWhere',
      'whereIn',
      'whereNot',
      'whereNotIn',
      'whereNull',
      'whereNotNull',
      'whereRaw',
      'whereBetween',
      'whereLike',
      'whereInIds',
      'whereExists',
      'findById',
      'findByIds',
      'limit',
    ],
    read: addsCondition,
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['deleteMany', 'delete_many'],
    read: destroys('a delete with no filter', (call) => matchesAll(call) && !chainOf(call).includes(FILTERED)),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['updateMany', 'update_many'],
    read: destroys(
      'an update with no filter',
      (call) =>
        hasEmptyFilter(call) || (call.args.length === 1 && !call.option('where') && call.option('data') !== undefined),
    ),
  },
  { languages: ['python'], onAnyOwner: ['update'], read: startsWipe(on(DJANGO_TABLE, /\.query\(\)$/)) },
  { languages: ['python'], onAnyOwner: ['delete'], read: startsWipe(isPythonTable) },
  { languages: ['python'], names: ['sqlalchemy.delete', 'sqlmodel.delete', 'sa.delete'], read: startsWipe(() => true) },
  { languages: ['javascript'], onAnyOwner: ['delete', 'del'], read: startsWipe(isJavaScriptTable) },
  { languages: ['javascript'], onAnyOwner: ['deleteFrom'], read: startsWipe(() => true) },
  {
    languages: ['javascript'],
    onAnyOwner: ['destroy'],
    read: destroys(
      'a delete with no filter',
      (call) => !isOff(call.option('truncate')) || (call.option('where') !== undefined && matchesAll(call)),
    ),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['remove'],
    read: destroys('a delete with no filter', (call) => hasEmptyFilter(call) && on(MONGO_COLLECTION, MODEL)(call)),
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['truncate'],
    read: destroys('TRUNCATE', on(KNEX_TABLE, MODEL, /[sS]equelize(?:\(\))?$/)),
  },
  { languages: ['javascript'], onAnyOwner: ['clear', 'deleteAll'], read: destroys('TRUNCATE', on(TYPEORM_TABLE)) },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['drop'],
    read: destroys(
      'DROP',
      (call) =>
        !call.option('columns') &&
        !call.args.some(({ value, items }) => items || isLiteral(value)) &&
        !call.option('index') &&
        on(MONGO_COLLECTION, MODEL, /__table__$|[sS]equelize(?:\(\))?$/)(call),
    ),
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['sync'],
    read: destroys('DROP', (call) => !isOff(call.option('force')) && on(MODEL, /[sS]equelize(?:\(\))?$|\bdb$/)(call)),
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['synchronize'],
    read: destroys('DROP', ({ args: [drops] }) => drops?.name === 'true'),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: [
      ...[
        'dropDatabase',
        'drop_database',
        'dropCollection',
        'drop_collection',
        'drop_all',
        'drop_table',
        'drop_tables',
      ],
      ...[
        'dropTable',
        'dropTableIfExists',
        'dropAllTables',
        'dropSchema',
        'dropAllSchemas',
        'clearDatabase',
        'truncate_table',
      ],
      ...[
        'delete_collection',
        'deleteCollection',
        'delete_index',
        'deleteIndex',
        'recursiveDelete',
        'recursive_delete',
      ],
    ],
    names: ['indices.delete'],
    read: destroys('DROP'),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['flushall', 'flushdb', 'flushAll', 'flushDb', 'FLUSHALL', 'FLUSHDB'],
    read: destroys('a flush'),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['execute_command', 'sendCommand'],
    read: destroys('a flush', sendsFlush),
  },
  {
    languages: ['python'],
    onAnyOwner: ['call_command'],
    read: destroys('a flush', ({ args: [command] }) => ['flush', 'reset_db'].includes(command?.value.text ?? '')),
  },
];
