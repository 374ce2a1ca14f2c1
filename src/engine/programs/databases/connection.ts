import { lazy } from '../../../model/lazy.ts';
import type { Address } from '../../databases/address.ts';
import type { Database } from '../../databases/database.ts';
import { addressOf, type Setting, Settings } from '../../databases/settings.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import type { Value } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';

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
  invocation: Invocation,
  options: Options,
  spec: ConnectionSpec,
  operand?: Value,
): Database {
  // Most calls destroy nothing, and need no look at the settings.
  const address = lazy(() => addressOfClient(new Settings(invocation), options, spec, operand));
  return {
    get host() {
      return address().host;
    },
    get name() {
      return address().name;
    },
    get whereabouts() {
      return address().whereabouts;
    },
  };
}

function addressOfClient(settings: Settings, options: Options, spec: ConnectionSpec, operand?: Value): Address {
  const variable = (names = ''): Setting | undefined => settings.all(names)[0];
  const word = options.value(spec.nameOptions ?? '') ?? operand;
  const address = addressOf((word ? settings.resolve(word) : variable(spec.nameVariable)) ?? { text: '' });
  const stated = options.value(spec.hostOptions)?.text;
  // The host option comes before a variable, but not before an address on the command line.
  if (address.host !== undefined && (word || stated === undefined)) return address;
  if (stated !== undefined) return { host: stated, name: address.name };
  const hasProfile = options.has(spec.profiles ?? '') || variable(spec.profiles) !== undefined;
  const host = variable(spec.hostVariables);
  return {
    host: hasProfile ? UNKNOWN : (host?.text ?? 'localhost'),
    name: address.name,
    whereabouts: host?.whereabouts,
  };
}
