import type { Step } from '../interpreter/effect.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Value } from '../interpreter/value.ts';
import { placeOf } from '../paths/places.ts';
import { baseName, isKnown, UNKNOWN } from '../paths/resolve.ts';
import { oneOf } from '../word-lists.ts';
import { type Address, hostKind } from './address.ts';
import { Settings } from './settings.ts';

/** What a call says about the database that it acts on. With no host, that is unknown. */
export interface Database extends Address {
  /** The name of the environment whose settings choose the database. */
  readonly environment?: string;
  /** Set for one in memory or in Temp. */
  readonly isScratch?: boolean;
  readonly isReadOnly?: boolean;
}

const TEST_WORD = /^(?:(?:unit|py)?test(?:s|ing|db)?|e2e)\d*$/;
const isLiveWord = oneOf('prod production live');
const isContainerTool = oneOf('docker docker-compose podman podman-compose nerdctl');
/** Programs that pass a command on without taking it to another machine. */
const staysOnMachine = oneOf('sh bash env sudo su gosu time timeout npm npx pnpm yarn bun bundle php python uv poetry');
const OTHER_ENGINE = /^(?:-H|--host|--context|--remote|--connection|(?:DOCKER|CONTAINER)_(?:HOST|CONTEXT))/;

/** Reports the loss of a database's data, by where the database is. The finding never holds its address. */
export function destroyData(invocation: Invocation, database: Database, how?: string): void {
  if (database.isScratch || database.isReadOnly) return;
  if (isForTests(database) && hostKind(database.host) === 'local' && runsOnThisMachine(invocation)) {
    invocation.act('resource.test-data', how);
    return;
  }
  const isOnOtherMachine = invocation.context.cause.script !== undefined && isElsewhere(invocation, database);
  const detail = isOnOtherMachine ? `${how ?? 'the database'}, on another machine` : how;
  invocation.emit({ kind: 'operation', operation: 'resource.data', detail, isOnOtherMachine });
}

/** An SQLite or DuckDB database. */
export function databaseInFile(invocation: Invocation, file: Value): Database {
  return { host: 'localhost', name: baseName(file.text), isScratch: isScratchFile(invocation, file) };
}

export function isScratchFile(invocation: Invocation, file: Value): boolean {
  if (file.text === '' || file.text.startsWith(':memory:')) return true;
  return invocation.targets(file).every((target) => placeOf(target, invocation.machine) === 'temp');
}

function isForTests({ name = '', environment = '' }: Database): boolean {
  const spaced = `${name} ${environment}`.replace(/([a-z])([A-Z])/g, '$1 $2');
  const words = spaced.toLowerCase().split(/[^a-z\d]+/);
  return words.some((word) => TEST_WORD.test(word)) && !words.some(isLiveWord);
}

/** Where a script does not spell out its database, it gets it from the usual variables. */
function isElsewhere(invocation: Invocation, { host = UNKNOWN }: Database): boolean {
  return hostKind(isKnown(host) ? host : new Settings(invocation).address().host) === 'remote';
}

/** A container of the local engine is on this machine too. */
function runsOnThisMachine({ context, analysis }: Invocation): boolean {
  if (context.cause.site === 'local') return true;
  const starters: Step[] = [];
  for (let step = context.cause.step?.parent; step; step = step.parent) starters.push(step);
  analysis.spend(analysis.assignments.length);
  const namesOtherEngine = ({ program, args }: Step): boolean =>
    args.some(({ text }) => OTHER_ENGINE.test(text)) || (isContainerTool(program) && args[0]?.text === '-c');
  return (
    starters.some(({ program }) => isContainerTool(program)) &&
    starters.every(
      (step) => (isContainerTool(step.program) || staysOnMachine(step.program)) && !namesOtherEngine(step),
    ) &&
    !analysis.assignments.some(([name]) => OTHER_ENGINE.test(name))
  );
}
