import { oneOf } from '../../word-lists.ts';
import { SQL_SYNTAX, type SqlDialect } from './dialects.ts';
import { openingOf, type SqlToken, splitAt } from './tokens.ts';

export interface Statement {
  readonly tokens: readonly SqlToken[];
  /** Set for the definition of a procedure, function or trigger, whose body does not run yet. */
  readonly routine?: string;
}

const isRoutineKind = oneOf('procedure proc function trigger package macro');
/** What `CREATE` makes, where a later word such as `trigger` can only be a name. */
const isPlainObject = oneOf('table view index schema database type role user as on event');
const isUncountedEnd = oneOf('if loop while repeat for');
/** After one of these, a further statement starts with no semicolon before it. */
const isControlWord = oneOf(`
  begin declare if elsif elseif else when case for foreach forall while loop repeat exception end < do
  with explain analyze analyse prepare execute exec return open`);
const isVerb = oneOf('drop truncate delete update merge insert alter create execute exec call copy set');
/** T-SQL needs no semicolons, and reserves each word that starts a statement. */
const isTransactVerb = oneOf(`
  drop truncate delete update merge insert alter create execute exec select declare print if while begin commit
  rollback restore backup use grant revoke deny return`);
/** After one of these, a verb only names a right, an event or a column. */
const isMention = oneOf('on for of after before grant revoke deny key , .');
const WHOLE_STATEMENT_IN_ALTER = /^(?:drop (?:table|database|schema)|truncate table|delete from) /;
const MAX_ROUTINE_HEADER = 12;

/** The statements of a batch, with those inside blocks, branches and loops. */
export function statementsOf(tokens: readonly SqlToken[], dialect: SqlDialect): Statement[] {
  const statements: Statement[] = [];
  let body: SqlToken[] | undefined;
  let depth = 0;
  for (const run of splitAt(tokens, ';')) {
    const routine = body ? undefined : routineDefinedBy(run);
    if (routine !== undefined) {
      body = [];
      statements.push({ tokens: body, routine });
    }
    if (!body) {
      for (const part of partsOf(run, dialect)) statements.push({ tokens: part });
      continue;
    }
    for (const token of run) body.push(token);
    body.push({ kind: 'symbol', key: ';', text: ';' });
    depth += blocksOpenedBy(run);
    if (depth <= 0 && !SQL_SYNTAX[dialect].routinesFillBatch) [body, depth] = [undefined, 0];
  }
  return statements;
}

function routineDefinedBy(run: readonly SqlToken[]): string | undefined {
  if (run[0]?.key !== 'create' && run[0]?.key !== 'alter') return undefined;
  const header = run.slice(0, MAX_ROUTINE_HEADER);
  const kindAt = header.findIndex(({ key }) => isRoutineKind(key) || isPlainObject(key));
  if (!isRoutineKind(header[kindAt]?.key ?? '')) return undefined;
  const isQualified = run[kindAt + 2]?.key === '.';
  return run[kindAt + (isQualified ? 3 : 1)]?.text.toLowerCase();
}

function blocksOpenedBy(run: readonly SqlToken[]): number {
  let opened = 0;
  for (const [at, { key }] of run.entries()) {
    const previous = run[at - 1]?.key;
    if ((key === 'begin' || key === 'case') && previous !== 'end' && previous !== '.') opened++;
    if (key === 'end' && !isUncountedEnd(run[at + 1]?.key ?? '')) opened--;
  }
  return opened;
}

/** Cuts the text between two semicolons wherever another statement starts. */
function partsOf(run: readonly SqlToken[], dialect: SqlDialect): SqlToken[][] {
  if (onlyExplains(run)) return [];
  let part: SqlToken[] = [];
  const parts = [part];
  for (const [at, token] of run.entries()) {
    if (at > 0 && startsStatement(run, at, part, dialect)) {
      part = [];
      parts.push(part);
    }
    part.push(token);
  }
  return parts;
}

function startsStatement(
  run: readonly SqlToken[],
  at: number,
  part: readonly SqlToken[],
  dialect: SqlDialect,
): boolean {
  const key = run[at]?.key ?? '';
  const head = part[0]?.key ?? '';
  const previous = run[at - 1]?.key ?? '';
  if (dialect === 'tsql' && key === 'set') return head !== 'update' && head !== 'merge' && head !== 'alter';
  // In `SET NOCOUNT ON`, that word ends the statement.
  const isMentioned = isMention(previous) && !(head === 'set' && previous === 'on');
  if (!(dialect === 'tsql' ? isTransactVerb(key) : isVerb(key)) || isMentioned) return false;
  const isFunctionCall = run[at + 1]?.kind === 'group' && (key === 'truncate' || key === 'update');
  if (isFunctionCall) return false;
  if (dialect !== 'tsql') return isControlWord(head) || part[1]?.key === ':';

  if (
    previous === 'then' ||
    previous === 'do' ||
    (key === 'if' && run[at + 1]?.key === 'exists' && run[at + 2]?.kind !== 'group')
  )
    return false;
  const isClauseOfAlter = head === 'alter' && (key === 'drop' || key === 'truncate' || key === 'delete');
  if (isClauseOfAlter) return WHOLE_STATEMENT_IN_ALTER.test(openingOf(run.slice(at, at + 2)));
  return !(key === 'drop' && previous === 'commit' && run[at + 1]?.key !== 'table');
}

/** `EXPLAIN` runs its statement only with `ANALYZE`. */
function onlyExplains([first, second, third]: readonly SqlToken[]): boolean {
  if (first?.key !== 'explain') return false;
  const options = splitAt(second?.inner ?? [second, third].flatMap((token) => token ?? []), ',');
  const analyzes = ([name, setting]: readonly SqlToken[]): boolean =>
    /^analy[sz]e$/.test(name?.key ?? '') && !/^(?:false|off|0)$/i.test(setting?.text ?? '');
  return !options.some(analyzes);
}
