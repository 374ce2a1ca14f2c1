import { UNKNOWN } from '../../paths/resolve.ts';
import { oneOf } from '../../word-lists.ts';
import { indexOfKey, openingOf, type SqlToken, splitAt, tokensAfter } from './tokens.ts';

/** Statements that destroy data whatever else they say, by how they start. */
const DESTRUCTIVE_OPENINGS: readonly (readonly [RegExp, string])[] = [
  [/^drop (?!temp |temporary |prepare |from )\S/, 'DROP'],
  [/^truncate (?!from )\S/, 'TRUNCATE'],
  [/^(?:create or )?replace (?:transient |external |dynamic )?(?:table|database|schema) /, 'CREATE OR REPLACE'],
  [/^insert overwrite /, 'INSERT OVERWRITE'],
  [/^load data .*overwrite /, 'LOAD DATA OVERWRITE'],
  [/^restore (?:database|table|log) /, 'RESTORE'],
  [/^flashback database /, 'FLASHBACK'],
  [/^purge (?:recyclebin|dba_recyclebin|table|tablespace|binary|master) /, 'PURGE'],
  [/^reset (?:master|binary logs) /, 'RESET'],
];

/** What an `ALTER` can drop with no loss of data. */
const holdsNoData = oneOf(`
  constraint default not index key foreign primary check unique expression identity trigger projection statistics
  member attribute clustering masking row search period system`);
const isAlteredStore = oneOf('table database schema keyspace columnfamily tablespace foreign online ignore');
const endsCondition = oneOf('returning order limit option when settings allow end');
const isTargetPrefix = oneOf('table from only if exists into low_priority quick ignore database schema keyspace');

/** Names the way in which a statement destroys data, if it does. */
export function destructionBy(statement: readonly SqlToken[]): string | undefined {
  const opening = openingOf(statement);
  const named = DESTRUCTIVE_OPENINGS.find(([start]) => start.test(opening))?.[1];
  if (named) return named;
  const [first, second] = statement;
  if (!second) return undefined;
  if (first?.key === 'alter') return isAlteredStore(second.key) ? destructionByAlter(statement) : undefined;
  if (first?.key === 'merge') return destructionByMerge(statement);
  const changesRows = first?.key === 'delete' || (first?.key === 'update' && indexOfKey(statement, 'set') > 1);
  return changesRows && reachesEveryRow(statement) ? `${first.key.toUpperCase()} with no WHERE` : undefined;
}

function destructionByAlter(statement: readonly SqlToken[]): string | undefined {
  let mutation: string | undefined;
  for (const [at, { key }] of statement.entries()) {
    const next = statement[at + 1]?.key;
    if (next === undefined || statement[at - 1]?.key === 'on' || statement[at - 1]?.key === 'column') continue;
    const empties = (key === 'truncate' || key === 'clear') && (next === 'partition' || next === 'column');
    const discards = key === 'discard' && next === 'tablespace';
    if ((key === 'drop' && !holdsNoData(next)) || empties || discards) return `ALTER … ${key.toUpperCase()}`;
    if (key === 'delete' || key === 'update') mutation = key;
  }
  // ClickHouse changes rows through ALTER, and always with a WHERE.
  const isUnlimited = indexOfKey(statement, 'where') > 0 && reachesEveryRow(statement);
  return mutation && isUnlimited ? `${mutation.toUpperCase()} of every row` : undefined;
}

/** A `MERGE` is limited by its join, unless that always holds or it deletes all that the source lacks. */
function destructionByMerge(statement: readonly SqlToken[]): string | undefined {
  const joinsEveryRow = isAlwaysTrue(conditionAfter(statement, 'on'));
  const isUnlimited = (branch: readonly SqlToken[]): boolean => {
    const opening = openingOf(branch);
    if (opening.startsWith('not matched by source then delete ')) return true;
    return joinsEveryRow && /^matched then (?:delete|update) /.test(opening);
  };
  return splitAt(statement, 'when').some(isUnlimited) ? 'MERGE with no condition' : undefined;
}

function reachesEveryRow(statement: readonly SqlToken[]): boolean {
  if (indexOfKey(statement, 'where') < 0) return true;
  const condition = conditionAfter(statement, 'where');
  return isAlwaysTrue(condition) || selectsOwnTable(condition, targetsOf(statement)[0] ?? []);
}

/** `id IN (SELECT id FROM table)`, where that is the table being changed and nothing limits the query. */
function selectsOwnTable(condition: readonly SqlToken[], table: readonly string[]): boolean {
  const [column, operator, query, ...more] = condition;
  if (!column || operator?.key !== 'in' || !query?.inner || more.length > 0) return false;
  const spelled = (tokens: readonly SqlToken[]): string => tokens.map(({ text }) => text.toLowerCase()).join(' ');
  const wholeColumn = `select ${column.text} from ${table.join(' . ')}`.toLowerCase();
  return spelled(query.inner.filter(({ key }) => key !== 'distinct')) === wholeColumn;
}

function conditionAfter(statement: readonly SqlToken[], keyword: string): readonly SqlToken[] {
  const rest = tokensAfter(statement, keyword);
  const end = rest.findIndex(({ key }) => endsCondition(key));
  return end < 0 ? rest : rest.slice(0, end);
}

function isAlwaysTrue(condition: readonly SqlToken[]): boolean {
  return splitAt(condition, 'or').some((choice) => splitAt(choice, 'and').every(isTrueTerm));
}

function isTrueTerm(written: readonly SqlToken[]): boolean {
  // What cannot be worked out after `WHERE 1 = 1` may be nothing at all.
  const term = written.at(-1)?.key === UNKNOWN ? written.slice(0, -1) : written;
  const [left, operator, right] = term;
  if (!left) return false;
  if (!operator) return left.inner ? isAlwaysTrue(left.inner) : left.key === 'true' || Number(left.key) > 0;
  if (!right) return left.key === 'not' && (operator.key === 'false' || operator.key === '0');
  if (comparesNameWithItself(term)) return true;
  if (term.length > 3 || left.inner || right.inner || left.text.includes('\0')) return false;
  if (operator.key === 'like') return right.text === '%';
  if (left.kind === right.kind && left.text === right.text) return ['=', '<=', '>='].includes(operator.key);
  const difference = Number.parseInt(left.key, 10) - Number.parseInt(right.key, 10);
  if (difference > 0) return ['>', '>=', '<>', '!='].includes(operator.key);
  return difference < 0 && ['<', '<=', '<>', '!='].includes(operator.key);
}

function comparesNameWithItself(term: readonly SqlToken[]): boolean {
  const isPlainName = ({ kind, key }: SqlToken): boolean =>
    (kind === 'word' && !key.includes('\0')) || key === '.' || key === '=';
  const [left, right] = splitAt(term, '=').map((side) => side.map(({ key }) => key).join(' '));
  return left === right && term.every(isPlainName);
}

/** The dotted names that a destructive statement acts on, each as its parts. */
export function targetsOf(statement: readonly SqlToken[]): string[][] {
  const isList = statement[0]?.key === 'drop' || statement[0]?.key === 'truncate';
  const rest = statement.slice(statement[0]?.key === 'drop' ? 2 : 1);
  return (isList ? splitAt(rest, ',') : [rest]).map((tokens) => {
    const parts: string[] = [];
    const start = tokens.findIndex(({ key }) => !isTargetPrefix(key));
    for (const [at, { key, text }] of tokens.slice(start).entries()) {
      // T-SQL may leave out the schema between two dots.
      if (key === '.' && tokens[start + at - 1]?.key === '.') parts.push('');
      else if (key !== '.' && at > 0 && tokens[start + at - 1]?.key !== '.') break;
      else if (key !== '.') parts.push(text);
    }
    return parts;
  });
}
