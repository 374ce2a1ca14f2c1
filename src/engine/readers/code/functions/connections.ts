import { parseAddress } from '../../../databases/address.ts';
import { type Database, databaseInFile } from '../../../databases/database.ts';
import { Settings } from '../../../databases/settings.ts';
import { isKnown, UNKNOWN } from '../../../paths/resolve.ts';
import { words } from '../../../word-lists.ts';
import type { CodeEnvironment, FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import { PARSED_LANGUAGES } from '../code-value.ts';

/** With more connections than this, a statement is taken to go to one that is unknown. */
const MAX_CONNECTIONS = 4;
const SQLITE_URL = /^sqlite(?:\+\w+)?:(?:\/\/\/?)?(.*)/s;

/** The databases that a statement may go to: any that the code has opened, or else the one that its variables name. */
export function databasesOf({ databases, invocation }: CodeEnvironment): readonly Database[] {
  if (databases.length > MAX_CONNECTIONS) return [{}];
  return databases.length > 0 ? [...databases] : [new Settings(invocation).address()];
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

function onServer({ invocation, args: [first], option }: FunctionCall): Database {
  const url = (option('connectionString') ?? option('url') ?? option('dsn') ?? (first?.fields ? undefined : first))
    ?.value;
  const file = SQLITE_URL.exec(url?.text ?? '')?.[1];
  if (url && file !== undefined) return databaseInFile(invocation, { ...url, text: file });
  const address = url && isKnown(url.text) ? parseAddress(url.text) : new Settings(invocation).address();
  const name = (option('database') ?? option('dbname') ?? option('db'))?.value.text ?? address.name;
  const isUnknownUrl = url !== undefined && !isKnown(url.text);
  return { host: option('host')?.value.text ?? address.host ?? (isUnknownUrl ? UNKNOWN : 'localhost'), name };
}

/** The calls that open a database, and so say where it is. */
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
];
