import { parseAddress } from '../../databases/address.ts';
import type { Database } from '../../databases/database.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import type { Value } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { words } from '../../word-lists.ts';

/** How a client is told where to connect. Each list is space-separated. */
export interface ConnectionSpec {
  readonly hostOptions: string;
  /** The options whose value is a database's name or URL. */
  readonly nameOptions?: string;
  readonly hostVariables?: string;
  readonly nameVariable?: string;
  /** Options and variables that take the connection from a file, which we do not read. */
  readonly profiles?: string;
}

export const POSTGRES_CONNECTION: ConnectionSpec = {
  hostOptions: '-h --host',
  nameOptions: '-d --dbname --maintenance-db',
  hostVariables: 'PGHOSTADDR PGHOST',
  nameVariable: 'PGDATABASE',
  profiles: 'PGSERVICE -D --dsn',
};

export const MYSQL_CONNECTION: ConnectionSpec = {
  hostOptions: '-h --host',
  nameOptions: '-D --database --schema --uri',
  hostVariables: 'MYSQL_HOST',
  profiles: '--defaults-file --defaults-extra-file --defaults-group-suffix --login-path --dns-srv-name --dsn --ssh',
};

/** The database that a client connects to. `operand` is a name or a URL. With no host, a client stays on this machine. */
export function connectionOf(
  { context }: Invocation,
  options: Options,
  spec: ConnectionSpec,
  operand?: Value,
): Database {
  const variable = (names = ''): Value | undefined => words(names).map(context.exported).find(Boolean);
  const written = options.value(spec.nameOptions ?? '') ?? operand ?? variable(spec.nameVariable);
  const address = parseAddress(written?.text ?? '');
  const hasProfile = options.has(spec.profiles ?? '') || variable(spec.profiles) !== undefined;
  const stated = address.host ?? options.value(spec.hostOptions)?.text;
  const host = stated ?? (hasProfile ? UNKNOWN : (variable(spec.hostVariables)?.text ?? 'localhost'));
  return { host, name: address.name };
}
