import type { Invocation } from '../interpreter/invocation.ts';
import { literal, type Value } from '../interpreter/value.ts';

/** Comments, strings and quoted names, each of which ends at the end of the text if it is left open. */
const INERT = /--[^\n]*|\/\*(?!!)(?:[^*]|\*(?!\/))*(?:\*\/)?|'[^']*'?|"[^"]*"?|`[^`]*`?/g;
/** MySQL runs what stands between `/*!50000` and the comment's end. */
const VERSION_COMMENT_MARKS = /\/\*!\d*|\*\//g;
/** How psql, sqlite3 and mysql run a shell command. */
const SHELL_ESCAPE = /^[ \t]*(?:\\!|\.shell|\.system|system)[ \t]+(.+)/gm;
/** A semicolon, SQL Server's `GO`, or a line that is a command to the client. */
const STATEMENT_END = /;|^go$|^[\\.].*$/m;
const STATEMENT_START =
  /^\s*(?:select|with|begin|insert into|create|drop (?:table|database|schema)|truncate|delete from|alter table|update \S+ set)\b/i;

/** Words that run the statement after them. */
const RUNNING_PREFIX = /^(?:explain analy[sz]e|do \$\w*\$ ?begin|begin(?: transaction)?) /;
/** In an `ALTER`, a `DROP` of something that holds data. */
const DROPS_DATA = / drop (?!constraint|default|not null|index|key|foreign|primary|check)/;
/** A change inside or after the bracketed queries of a `WITH`. */
const CHANGE_AFTER_BRACKET = /[()] ?(?:delete from|update) /;
const ALWAYS_TRUE = /\bwhere \(?(?:1 ?= ?1|true|1)\)?(?: returning\b.*| limit \d+)?$/;
/** Only a statement's end is searched for `ALWAYS_TRUE`, which would be slow on a long one. */
const SEARCHED_END_LENGTH = 200;

/** Reports the statements that destroy data, and the shell escapes of database clients. */
export function readSql(invocation: Invocation, { text }: Value): void {
  for (const [, command = ''] of text.matchAll(SHELL_ESCAPE)) invocation.shell(literal(command));
  const verb = statementsOf(text).map(destructiveVerb).find(Boolean);
  if (verb) invocation.act('resource.data', verb);
}

/** True for text that starts as an SQL statement does. */
export function looksLikeSql(text: string): boolean {
  return STATEMENT_START.test(text);
}

/** The statements in lower case with single spaces, without comments, and with `x` for each quoted text. */
function statementsOf(text: string): string[] {
  const isComment = (inert: string): boolean => inert.startsWith('--') || inert.startsWith('/*');
  const code = text.replace(INERT, (inert) => (isComment(inert) ? ' ' : ' x ')).toLowerCase();
  return code.split(STATEMENT_END).map((each) => each.replace(VERSION_COMMENT_MARKS, ' ').replace(/\s+/g, ' ').trim());
}

function destructiveVerb(written: string): string | undefined {
  const statement = written.replace(RUNNING_PREFIX, '');
  if (statement.startsWith('drop ') && !statement.startsWith('drop temp')) return 'DROP';
  if (statement.startsWith('truncate ')) return 'TRUNCATE';
  if (/^restore (?:database|table)\b/.test(statement)) return 'RESTORE';
  if (statement.startsWith('alter ') && DROPS_DATA.test(statement)) return 'ALTER … DROP';
  return unlimitedChange(statement);
}

/** Describes a `DELETE` or `UPDATE` that reaches every row. */
function unlimitedChange(statement: string): string | undefined {
  const start = statement.startsWith('with ') ? statement.search(CHANGE_AFTER_BRACKET) : 0;
  if (start < 0) return undefined;
  const change = statement.slice(start).replace(/^[()] ?/, '');
  const verb = ['delete', 'update'].find((each) => change.startsWith(`${each} `));
  if (!verb) return undefined;
  const isLimited = hasOwnWhere(change) && !ALWAYS_TRUE.test(change.slice(-SEARCHED_END_LENGTH));
  return isLimited ? undefined : `${verb.toUpperCase()} with no WHERE`;
}

/** A `WHERE` inside a subquery does not limit the statement. */
function hasOwnWhere(statement: string): boolean {
  let depth = 0;
  for (const [token] of statement.matchAll(/[()]|\bwhere\b/g)) {
    if (token === 'where' && depth === 0) return true;
    if (token === '(') depth++;
    if (token === ')' && --depth < 0) return false;
  }
  return false;
}
