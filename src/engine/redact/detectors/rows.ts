import { matchAt } from '../../cursor.ts';
import { type Meaning, meaningOf } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { afterSpace, REACH } from '../lines.ts';
import { ListReader } from '../lists.ts';
import type { Span } from '../span.ts';
import type { Name } from './assignments.ts';
import { addSecret, quotedAt } from './values.ts';

/** What each column of a table holds, if that is secret. */
type Columns = readonly (Meaning | undefined)[];

function readRows(text: string, reader: ListReader, columns: Columns, spans: Span[]): void {
  for (const row of reader.rows()) {
    for (const [column, start] of row.entries()) {
      const meaning = columns[column];
      if (meaning) addSecret(quotedAt(text, start), meaning, 'quoted', spans);
    }
  }
}

const BEFORE_COLUMN = /insert\s+(?:\w+ ){0,2}into\s+\S+ ?\(([^()]*)$/i;
const REST_OF_COLUMNS = /[^()\n]{0,600}\)/y;
const VALUES = /values/iy;

/** Adds the values of a column that an `INSERT` statement lists. True if the name is in such a list. */
export function readInsert(text: string, lineStart: number, name: Name, spans: Span[]): boolean {
  const rest = matchAt(text, REST_OF_COLUMNS, name.end)?.[0];
  if (rest === undefined) return false;
  const keywordStart = afterSpace(text, name.end + rest.length);
  const earlier = matchAt(text, VALUES, keywordStart) && BEFORE_COLUMN.exec(text.slice(lineStart, name.start));
  if (!earlier) return false;
  const columns = [...Array.from((earlier[1] ?? '').matchAll(/,/g), () => undefined), name.meaning];
  readRows(text, new ListReader(text, keywordStart + 'values'.length, REACH), columns, spans);
  return true;
}

/** Its group is the table's own name, without quotes or schema. */
const TABLE = /(?:[\w"`[\]]{1,66}\.)?["`'[]?(\w{1,64})["`'\]]?/.source;
const STATEMENT = new RegExp(
  String.raw`create table (?:if not exists )?${TABLE} ?(?=\()|(?:insert|replace) (?:\w{1,10} ){0,2}into ${TABLE} values`,
  'gi',
);
/** A column's name, as the group: at the start of its definition, as a string, or in a record that describes it. */
const COLUMN = /(?:\{[^{}]{0,200}?\bname["']?: ?)?["'`[]?([\w -]{1,64}(?=["'`\]])|\w{1,64})/y;
const MAX_TABLES = 32;

function columnNames(text: string, reader: ListReader): string[] {
  return reader.items().map((start) => matchAt(text, COLUMN, start)?.[1] ?? '_');
}

/** Adds the secrets in `INSERT` statements that list no columns, and returns the tables that have a secret's column. */
function readDump(text: string, from: number, spans: Span[]): Map<string, string[]> {
  const tables = new Map<string, string[]>();
  let statement = matchAt(text, STATEMENT, from);
  while (statement) {
    const [head, created, filled = ''] = statement;
    const table = (created ?? filled).toLowerCase();
    const reader = new ListReader(text, statement.index + head.length, created ? REACH : undefined);
    if (created) {
      const names = columnNames(text, reader);
      tables.delete(table);
      if (names.some(meaningOf)) tables.set(table, names);
      if (tables.size > MAX_TABLES) tables.delete(tables.keys().next().value ?? '');
    } else {
      const names = tables.get(table);
      if (names) readRows(text, reader, names.map(meaningOf), spans);
    }
    statement = matchAt(text, STATEMENT, reader.at);
  }
  return tables;
}

/** A dump names a table's columns once, in `CREATE TABLE`. */
export const sqlDumps: KeywordReader = {
  keywords: () => ['e table '],
  read(text, index, spans) {
    const start = index - 'creat'.length;
    if (text.slice(start, start + 'create table'.length).toLowerCase() !== 'create table') return undefined;
    readDump(text, start, spans);
    return text.length;
  },
};

/** Short statements that say all that a text says about tables with a secret's column. */
export function tableDefinitionsIn(text: string): string {
  const tables = [...readDump(text, 0, [])];
  return tables.map(([table, names]) => `CREATE TABLE ${table}(\`${names.join('`,`')}\`);\n\n`).join('');
}

/** The keys under which a query's result names its columns. */
export const COLUMN_KEYS = ['columns', 'fields'];
/** From the last three letters of such a key. */
const OPENS_COLUMNS = new RegExp(`.{3}(?<=${COLUMN_KEYS.join('|')})["']?: ?(?=\\[)`, 'y');
/** As far as the bracket around the rows, past other members such as the columns' types. */
const OPENS_ROWS = /(?:(?!\n\n)[^{}]){0,600}?\b(?:rows|values|data|records|results?)["']?: ?\[/y;

/** A result such as `{"columns": ["id", "api_key"], "rows": [[1, "…"]]}`. */
export const queryResults: KeywordReader = {
  keywords: () => COLUMN_KEYS.flatMap((key) => [...`"':`].map((ending) => key.slice(-3) + ending)),
  read(text, index, spans) {
    const opening = matchAt(text, OPENS_COLUMNS, index)?.[0];
    if (opening === undefined) return undefined;
    const reader = new ListReader(text, index + opening.length);
    const columns = columnNames(text, reader).map(meaningOf);
    const gap = columns.some(Boolean) ? matchAt(text, OPENS_ROWS, reader.at)?.[0] : undefined;
    if (gap !== undefined) {
      reader.at += gap.length;
      readRows(text, reader, columns, spans);
    }
    return reader.at;
  },
};
