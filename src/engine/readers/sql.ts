import type { Invocation } from '../interpreter/invocation.ts';
import { literal, type Value } from '../interpreter/value.ts';

/** Comments, strings and quoted names, each of which ends at the end of the text if it is left open. */
const INERT = /--[^\n]*|\/\*(?!!)(?:[^*]|\*(?!\/))*(?:\*\/)?|'[^']*'?|"[^"]*"?|`[^`]*`?/g;
const ALWAYS_TRUE = /\bwhere \(?(?:1 ?= ?1|true|1)\)?(?: returning\b.*| limit \d+)?$/;

/** Reports the statements that destroy data, and the shell escapes of database clients. */
export function readSql(invocation: Invocation, { text }: Value): void {
  for (const [, command] of text.matchAll(/^[ \t]*(?:\\!|\.shell|\.system|system)[ \t]+(.+)/gm)) {
    invocation.shell(literal(command ?? ''));
  }
  const code = text.replace(INERT, (inert) => (/^[-/]/.test(inert) ? ' ' : ' x ')).toLowerCase();
  for (const statement of code.split(/;|^go$|^[\\.].*$/m)) {
    const verb = destructiveVerb(
      statement
        .replace(/\/\*!\d*|\*\//g, ' ')
        .replace(/\s+/g, ' ')
        .trim(),
    );
    if (verb) {
      invocation.act('resource.data', verb);
      return;
    }
  }
}

/** True for text that starts as an SQL statement does. */
export function looksLikeSql(text: string): boolean {
  return /^\s*(?:select|with|begin|insert into|create|drop (?:table|database|schema)|truncate|delete from|alter table|update \S+ set)\b/i.test(
    text,
  );
}

function destructiveVerb(written: string): string | undefined {
  const statement = written.replace(/^(?:explain analy[sz]e|do \$\w*\$ ?begin|begin(?: transaction)?) /, '');
  if (/^drop (?!temp)/.test(statement)) return 'DROP';
  if (statement.startsWith('truncate ')) return 'TRUNCATE';
  if (/^restore (?:database|table)\b/.test(statement)) return 'RESTORE';
  if (
    statement.startsWith('alter ') &&
    / drop (?!constraint|default|not null|index|key|foreign|primary|check)/.test(statement)
  ) {
    return 'ALTER … DROP';
  }
  const start = statement.startsWith('with ') ? statement.search(/[()] ?(?:delete from|update) /) : 0;
  const change = start < 0 ? '' : statement.slice(start).replace(/^[()] ?/, '');
  const verb = /^(?:delete|update)(?= )/.exec(change)?.[0];
  const isLimited = hasOwnWhere(change) && !ALWAYS_TRUE.test(change.slice(-200));
  return verb && !isLimited ? `${verb.toUpperCase()} with no WHERE` : undefined;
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
