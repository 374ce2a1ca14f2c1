export type SqlDialect =
  | 'postgres'
  | 'mysql'
  | 'sqlite'
  | 'duckdb'
  | 'tsql'
  | 'oracle'
  | 'clickhouse'
  | 'cassandra'
  | 'snowflake'
  | 'bigquery';

/** How a dialect, and its usual client, mark out what is not a keyword. Every pattern is sticky. */
export interface SqlSyntax {
  readonly lineComment: RegExp;
  readonly stringQuotes: string;
  readonly nameQuotes: string;
  /** Set where a backslash escapes a quote in any string. */
  readonly backslashEscapes?: boolean;
  readonly dollarQuotes?: boolean;
  readonly nestsComments?: boolean;
  /** A command to the client that may stand anywhere. Its groups are the name and the rest. */
  readonly command?: RegExp;
  /** The same, for one that must start a line. */
  readonly lineCommand?: RegExp;
  /** The same, for one that must start a statement. */
  readonly statementCommand?: RegExp;
  /** Set where the body of a procedure or trigger lasts until the client sends the batch. */
  readonly routinesFillBatch?: boolean;
  /** How many parts a table's name has once it starts with its database's. */
  readonly partsWithDatabase: number;
}

const DASHES = /--.*/y;
const DASHES_OR_SLASHES = /(?:--|\/\/).*/y;
const DOT_COMMAND = /(\.[a-z]\w*)(.*)/y;
/** All but these three end at the next backslash outside quotes. */
const PSQL_COMMAND = /(\\(?:!|copy\b|h\b))(.*)|(\\[a-z_]+\+?|\\.)((?:'[^'\n]*'|`[^`\n]*`|[^\\\n])*)/iy;

export const SQL_SYNTAX: Readonly<Record<SqlDialect, SqlSyntax>> = {
  postgres: {
    lineComment: DASHES,
    stringQuotes: "'",
    nameQuotes: '"',
    dollarQuotes: true,
    nestsComments: true,
    command: PSQL_COMMAND,
    partsWithDatabase: 3,
  },
  mysql: {
    // Without a blank after them, two dashes are two minus signs.
    lineComment: /(?:#|--(?!\S)).*/y,
    stringQuotes: `'"`,
    nameQuotes: '`',
    backslashEscapes: true,
    command: /(\\[!PT])(.*)|(\\[.ur])([^;\n]*)|(\\[gGc])()/y,
    statementCommand: /(system|pager|delimiter)[ \t](.*)|(source|tee|use|connect)[ \t]([^;\n]*)/iy,
    partsWithDatabase: 2,
  },
  sqlite: {
    lineComment: DASHES,
    stringQuotes: "'",
    nameQuotes: '"`[',
    lineCommand: /(#)(.*)|(go|\/)()[ \t\r]*$/imy,
    statementCommand: DOT_COMMAND,
    partsWithDatabase: 2,
  },
  duckdb: {
    lineComment: DASHES,
    stringQuotes: "'",
    nameQuotes: '"',
    dollarQuotes: true,
    nestsComments: true,
    statementCommand: DOT_COMMAND,
    partsWithDatabase: 2,
  },
  tsql: {
    lineComment: DASHES,
    stringQuotes: "'",
    nameQuotes: '"[',
    nestsComments: true,
    lineCommand: /(go)\b([ \t\d]*(?:--.*)?)\r?$|:?(!!)(.*)|(:[a-z]+)(.*)/imy,
    routinesFillBatch: true,
    partsWithDatabase: 3,
  },
  oracle: {
    lineComment: DASHES,
    stringQuotes: "'",
    nameQuotes: '"',
    lineCommand: /(\/)()[ \t\r]*$/my,
    statementCommand:
      /(@@?|!)(.*)|(host?|start|spool|rem|remark|prompt|set|whenever|conn|connect|define|column|show|desc)\b([^;\n]*)/iy,
    routinesFillBatch: true,
    partsWithDatabase: 2,
  },
  clickhouse: {
    lineComment: /(?:--|#[ !]|\/\/).*/y,
    stringQuotes: "'",
    nameQuotes: '"`',
    backslashEscapes: true,
    dollarQuotes: true,
    nestsComments: true,
    command: /(\\G)()/y,
    partsWithDatabase: 2,
  },
  cassandra: {
    lineComment: DASHES_OR_SLASHES,
    stringQuotes: "'",
    nameQuotes: '"',
    dollarQuotes: true,
    statementCommand: /(source|capture)[ \t]([^;\n]*)/iy,
    partsWithDatabase: 2,
  },
  snowflake: {
    lineComment: DASHES_OR_SLASHES,
    stringQuotes: "'",
    nameQuotes: '"',
    backslashEscapes: true,
    dollarQuotes: true,
    statementCommand: /(![a-z]+)([^;\n]*)/iy,
    partsWithDatabase: 3,
  },
  bigquery: {
    lineComment: /(?:--|#).*/y,
    stringQuotes: `'"`,
    nameQuotes: '`',
    backslashEscapes: true,
    partsWithDatabase: 2,
  },
};

/** Between them, these split a text in each of the ways that matter. */
export const USUAL_DIALECTS: readonly SqlDialect[] = ['postgres', 'mysql', 'sqlite', 'tsql'];

const PRODUCT_NAMES: readonly (readonly [RegExp, SqlDialect])[] = [
  [/postgres|(?<![a-z])(?:pg|neon)(?![a-z])|supabase|cockroach|redshift/, 'postgres'],
  [/mysql|maria|planetscale|tidb/, 'mysql'],
  [/sqlite|libsql|turso/, 'sqlite'],
  [/duckdb|motherduck/, 'duckdb'],
  [/mssql|sqlserver/, 'tsql'],
  [/oracle/, 'oracle'],
  [/clickhouse/, 'clickhouse'],
  [/snowflake/, 'snowflake'],
  [/bigquery/, 'bigquery'],
];

/** The dialect of the product that a tool's name or a URL's scheme mentions. */
export function dialectNamedIn(name: string): SqlDialect | undefined {
  return PRODUCT_NAMES.find(([product]) => product.test(name.toLowerCase()))?.[1];
}
