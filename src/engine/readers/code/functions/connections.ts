import { type Database, databaseInFile } from '../../../databases/database.ts';
import { noteEnvFiles } from '../../../databases/env-files.ts';
import { addressOf, Settings } from '../../../databases/settings.ts';
import { isLiteral, literal } from '../../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../../paths/resolve.ts';
import { words } from '../../../word-lists.ts';
import type { CodeEnvironment, FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import { type CodeValue, fromValue, isOff, OPAQUE, PARSED_LANGUAGES } from '../code-value.ts';

/** With more connections than this, a statement is taken to go to one that is unknown. */
const MAX_CONNECTIONS = 4;
const URL_OPTIONS = ['connectionString', 'url', 'uri', 'dsn'];
const SQLITE_URL = /^sqlite(?:\+\w+)?:(?:\/\/\/?)?(.*)/s;

/** The databases that a statement may go to: any that the code has opened, or else the one that its variables name. */
export function databasesOf(environment: CodeEnvironment): readonly Database[] {
  const { databases } = environment;
  if (databases.length > MAX_CONNECTIONS) return [{}];
  return databases.length > 0 ? [...databases] : [settingsOf(environment).address()];
}

function settingsOf({ invocation, variables }: CodeEnvironment): Settings {
  return new Settings(invocation.elsewhere({ variables, stdout: invocation.context.stdout }));
}

function connects(databaseOf: (functionCall: FunctionCall) => Database): FunctionReader {
  return (functionCall) => {
    const { databases } = functionCall.environment;
    const database = databaseOf(functionCall);
    const isNew = (): boolean => !databases.some((each) => JSON.stringify(each) === JSON.stringify(database));
    if (databases.length <= MAX_CONNECTIONS && isNew()) databases.push(database);
    return undefined;
  };
}

function inFile({ invocation, args: [file], option }: FunctionCall): Database {
  const path = (option('database') ?? file)?.value;
  return path ? databaseInFile(invocation, path) : { isScratch: true };
}

function onServer({ environment, invocation, args: [first], option }: FunctionCall): Database {
  const url = (URL_OPTIONS.map(option).find(Boolean) ?? (first?.fields ? undefined : first))?.value;
  const file = SQLITE_URL.exec(url?.text ?? '')?.[1];
  if (url && file !== undefined) return databaseInFile(invocation, { ...url, text: file });
  const settings = settingsOf(environment);
  const address = url ? addressOf(settings.resolve(url, { isInCode: true })) : settings.address();
  const name = (option('database') ?? option('dbname') ?? option('db'))?.value.text ?? address.name;
  const host = option('host')?.value.text;
  if (host !== undefined) return { host, name };
  const isUnknownUrl = url !== undefined && !isKnown(url.text);
  return { ...address, host: address.host ?? (isUnknownUrl ? UNKNOWN : 'localhost'), name };
}

/** Knex takes a URL, or its driver's options, as `connection`. Given a table's name, it connects to nothing. */
const opensKnex: FunctionReader = (functionCall) => {
  const [config] = functionCall.args;
  if (!config || isLiteral(config.value)) return undefined;
  const connection = functionCall.option('connection') ?? OPAQUE;
  const option = (name: string): CodeValue | undefined => connection.fields?.get(name);
  const file = option('filename');
  return connects(file ? inFile : onServer)({ ...functionCall, args: [file ?? connection], option });
};

const opensPrisma: FunctionReader = (functionCall) => {
  const url =
    functionCall.option('datasourceUrl') ?? functionCall.option('datasources')?.fields?.get('db')?.fields?.get('url');
  return url && connects(onServer)({ ...functionCall, args: [url] });
};

const loadsEnvFile: FunctionReader = ({ invocation, args: [first], option }) => {
  const given = option('path') ?? option('dotenv_path') ?? (first?.fields ? undefined : first);
  const paths = given ? (given.items ?? [given]).map(({ value }) => value.text) : ['.env'];
  noteEnvFiles(invocation, paths, isOff(option('override') ?? option('overload')) ? 'own' : 'overriding');
  return undefined;
};

/** The calls that open a database or load its settings, and so say where it is. */
export const CONNECTION_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: PARSED_LANGUAGES,
    names: words(`sqlite3.connect aiosqlite.connect duckdb.connect peewee.SqliteDatabase
      better-sqlite3 sqlite3.Database verbose().Database sqlite.DatabaseSync bun:sqlite.Database`),
    read: connects(inFile),
  },
  {
    languages: PARSED_LANGUAGES,
    names: words(`psycopg.connect psycopg2.connect asyncpg.connect pymysql.connect MySQLdb.connect connector.connect
      pg.Client pg.Pool postgres mysql.createConnection mysql2.createConnection mysql2.createPool mongoose.connect`),
    onAnyOwner: ['create_engine', 'create_async_engine', 'MongoClient'],
    read: connects(onServer),
  },
  { languages: ['javascript'], names: ['knex', 'knex.knex', 'knex.Knex'], read: opensKnex },
  { languages: ['javascript'], onAnyOwner: ['PrismaClient'], read: opensPrisma },
  {
    languages: PARSED_LANGUAGES,
    names: ['dotenv.config', 'dotenvx.config', '@dotenvx/dotenvx.config', 'dotenv-safe.config'],
    onAnyOwner: ['load_dotenv', 'loadEnvFile', 'read_env'],
    read: loadsEnvFile,
  },
  {
    languages: ['python'],
    onAnyOwner: ['find_dotenv'],
    read: ({ args: [name], option }) => option('filename') ?? name ?? fromValue(literal('.env')),
  },
];
