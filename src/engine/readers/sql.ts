import type { Invocation } from '../interpreter/invocation.ts';
import type { Value } from '../interpreter/value.ts';
import { type SqlDialect, USUAL_DIALECTS } from './sql/dialects.ts';
import { SqlSession } from './sql/session.ts';

/** As many comments as are likely before a first statement. */
const LEADING_COMMENTS = /^(?:\s*(?:(?:--|#).*\n|\/\*(?!!)(?:[^*]|\*(?!\/)){0,2000}\*\/)){0,50}\s*/;
const STATEMENT_STARTS = [
  /^(?:select|with|begin|create|truncate|explain|declare|pragma|start transaction)\b/i,
  /^(?:insert\s+(?:into|overwrite)|delete\s+from|merge\s+into|alter\s+(?:table|database|schema))\b/i,
  /^drop\s+(?:table|database|schema|keyspace|view|materialized|index|owned|user|role|type|extension|sequence)\b/i,
  /^(?:update\s+(?:only\s+)?\S+\s+(?:(?:as\s+)?\w+\s+)?set\b|set\s+[\w@.]+\s*(?:=|to\b)|use\s+\S+;)/i,
  /^(?:do\s+\$|if\s+(?:object_id|db_id|exists)\s*\(|exec(?:ute)?\s*(?:\(|immediate\b|sp_))/i,
];

/** Reports the statements that destroy data, and what clients' own commands do. With no dialect, it judges each. */
export function readSql(invocation: Invocation, { text }: Value, dialect?: SqlDialect): void {
  for (const each of dialect ? [dialect] : USUAL_DIALECTS) new SqlSession(invocation, each, {}).read(text);
}

/** True for text that starts as an SQL statement does. */
export function looksLikeSql(text: string): boolean {
  const statement = text.replace(LEADING_COMMENTS, '');
  return STATEMENT_STARTS.some((start) => start.test(statement));
}
