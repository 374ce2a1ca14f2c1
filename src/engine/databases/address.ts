import { isKnown, UNKNOWN } from '../paths/resolve.ts';
import { oneOf } from '../word-lists.ts';

/** Where a database is. Either part may hold UNKNOWN. */
export interface Address {
  readonly host?: string;
  readonly name?: string;
  /** Set where it is shown to be elsewhere: says so, and by what, without any of the address. */
  readonly whereabouts?: string;
}

const URL_PARTS = /^(?:jdbc:)?([a-z][\w+]*):\/\/(?:[^/]*@)?([^/?;]*)\/?([^?;]*)/i;
const FILE_URL = /^(?:jdbc:)?(?:file|sqlite3?)(?:\+\w+)?:([^?]*)/i;
/** A setting in a URL's query, or in a libpq or ADO.NET connection string. */
const HOST_SETTING = /(?:^|[\s?&;])(?:host|hostaddr|server|data source) ?= ?'?([^\s&;']*)/gi;
const NAME_SETTING = /(?:^|[\s?&;])(?:dbname|database|databasename|initial catalog) ?= ?'?([^\s&;']*)/i;
/** A service is looked up in a file that we do not read. */
const SERVICE_SETTING = /(?:^|[\s?&])service ?=/;
const LOOPBACK = /^(?:localhost|.*\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|\.|\(local(?:db)?\)|)$/;
/** What Compose files usually call their services. Such a name says nothing about where the database is. */
const isServiceName = oneOf(`
  db database postgres postgresql pgsql pg mysql mariadb mongo mongodb redis mssql sqlserver clickhouse`);
/** What a container calls the machine that it runs on. */
const isContainersHost = oneOf('host.docker.internal host.containers.internal');
const MAX_ADDRESS_LENGTH = 2000;

/** Reads a URL, a connection string, or a database's bare name. */
export function parseAddress(text: string): Address {
  if (text.length > MAX_ADDRESS_LENGTH || SERVICE_SETTING.test(text)) return { host: UNKNOWN };
  const file = FILE_URL.exec(text)?.[1];
  if (file !== undefined) return { host: 'localhost', name: file.split('/').at(-1) };
  const hosts = [...text.matchAll(HOST_SETTING)].map(([, host = '']) => host);
  const name = NAME_SETTING.exec(text)?.[1];
  const [, scheme, authority, path] = URL_PARTS.exec(text) ?? [];
  if (authority) hosts.push(authority);
  const host = hosts.length > 0 ? hosts.join(',') : undefined;
  if (scheme) return { host, name: name ?? path };
  if (text.includes('=')) return { host, name };
  // What starts with an unknown part may be a whole URL.
  return text.startsWith(UNKNOWN) ? { host: UNKNOWN, name: text } : { name: text };
}

/** Whether a host, or each of a list with their ports, is this machine. */
export function hostKind(hosts: string | undefined): 'local' | 'remote' | 'unknown' {
  if (hosts === undefined || hosts.length > MAX_ADDRESS_LENGTH) return 'unknown';
  // SQL Server puts its port after a comma.
  const kinds = hosts.replace(/,\d+$/, '').split(',').map(kindOfOne);
  return kinds.find((kind) => kind === 'remote') ?? kinds.find((kind) => kind === 'unknown') ?? 'local';
}

function kindOfOne(written: string): 'local' | 'remote' | 'unknown' {
  // Cloud SQL's proxy offers a remote server as a socket.
  if (/^(?:\/|%2f)/i.test(written)) return written.includes('cloudsql') ? 'remote' : 'local';
  const withoutPort = written === '::1' ? written : written.replace(/^tcp:|:[\d\0]*$|\\.*/g, '');
  const host = withoutPort.toLowerCase();
  if (!isKnown(host) || isServiceName(host)) return 'unknown';
  return LOOPBACK.test(host) || isContainersHost(host) ? 'local' : 'remote';
}
