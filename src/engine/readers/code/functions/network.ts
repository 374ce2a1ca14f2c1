import type { Invocation } from '../../../interpreter/invocation.ts';
import type { Value } from '../../../interpreter/value.ts';
import { hasKnownText, unknown, unknownFrom } from '../../../interpreter/value.ts';
import { request } from '../../../programs/web-request.ts';
import { looksLikeSql, readSql } from '../../sql.ts';
import type { FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import { listOf, membersOf, OPAQUE, valuesOf } from '../code-value.ts';

const BODY_OPTIONS = ['data', 'json', 'files', 'params', 'body', 'content'];

/** Something that reads as what was received, and sends whatever is written to it. */
function connection(invocation: Invocation, received: Value): CodeValue {
  return { value: received, stream: { read: () => received, write: (content) => invocation.send(content) } };
}

function webRequest(fixedMethod?: string): FunctionReader {
  return ({ invocation, args: [address, ...rest], option }) => {
    const bodies = BODY_OPTIONS.flatMap((name) => option(name) ?? []);
    // Headers and `auth` log in; the other arguments are sent.
    const positional = rest.filter((arg) => !arg.fields?.has('headers') && !arg.fields?.has('method'));
    const response = request(invocation, {
      method: fixedMethod ?? option('method')?.value.text,
      urls: membersOf(address ?? option('url')),
      sent: valuesOf([...bodies, ...positional]),
    });
    return connection(invocation, response);
  };
}

const requestByMethod: FunctionReader = (functionCall) => {
  const [method, ...args] = functionCall.args;
  return webRequest(method?.value.text)({ ...functionCall, args });
};

/** A session has the same methods as the library itself. */
function clientLike(library: string): FunctionReader {
  return () => ({ value: unknown(), name: library });
}

const connect: FunctionReader = ({ invocation, args: [address] }) =>
  connection(invocation, request(invocation, { urls: membersOf(address) }));

/** What follows the third argument of `HTTPConnection.request` is its headers. */
const sendOnConnection: FunctionReader = ({ invocation, receiver, args, option }) => {
  if (!receiver?.stream) return undefined;
  receiver.stream.write(listOf([...args.slice(0, 3), option('body') ?? OPAQUE]).value, invocation.context.cause);
  return OPAQUE;
};

/** A name that is looked up goes to its domain's own server. */
const lookUpHost: FunctionReader = ({ invocation, args: [host] }) => {
  if (host && hasKnownText(host.value)) invocation.send(host.value);
  return OPAQUE;
};

const download: FunctionReader = ({ invocation, args: [address, file] }) => {
  invocation.write(file?.value ?? unknown(), request(invocation, { urls: membersOf(address) }));
  return OPAQUE;
};

const openSocket: FunctionReader = ({ environment, invocation }) => {
  environment.hasSocket = true;
  return connection(invocation, unknownFrom('socket', 'a socket'));
};

const runQuery: FunctionReader = ({ invocation, args: [query] }) => {
  if (!query || !looksLikeSql(query.value.text)) return undefined;
  const isInMemory = invocation.context.cause.source.includes(':memory:');
  if (!isInMemory) readSql(invocation, query.value);
  return undefined;
};

const dropData: FunctionReader = ({ environment, invocation }) => {
  if (!environment.isProgramFile) invocation.act('resource.data');
  return OPAQUE;
};

/** Web requests, sockets and database clients. */
export const NETWORK_FUNCTIONS: readonly KnownFunction[] = [
  {
    names: [
      'requests.get',
      'requests.post',
      'requests.put',
      'requests.patch',
      'httpx.get',
      'httpx.post',
      'httpx.put',
      'fetch',
      'axios',
      'axios.get',
      'axios.post',
      'axios.put',
      'http.get',
      'https.get',
      'http.request',
      'https.request',
      'requests.head',
      'httpx.patch',
      'httpx.stream',
      'axios.patch',
      'axios.request',
      'node-fetch',
      'undici.fetch',
      'undici.request',
      'got',
      'got.get',
      'got.post',
      'got.put',
      'ky.get',
      'ky.post',
      'navigator.sendBeacon',
      'HTTP.get',
      'HTTP.post',
      'HTTP.post_form',
      'URI.open',
    ],
    onAnyOwner: ['urlopen', 'Request'],
    read: webRequest(),
  },
  { names: ['requests.request', 'httpx.request'], read: requestByMethod },
  {
    names: [
      'requests.Session',
      'requests.session',
      'httpx.Client',
      'httpx.AsyncClient',
      'aiohttp.ClientSession',
      'urllib3.PoolManager',
    ],
    read: clientLike('requests'),
  },
  { names: ['axios.create'], read: clientLike('axios') },
  {
    onAnyOwner: ['HTTPConnection', 'HTTPSConnection', 'SMTP', 'SMTP_SSL', 'FTP', 'FTP_TLS', 'WebSocket'],
    read: connect,
  },
  { onAnyOwner: ['request', 'sendmail', 'send_message', 'storbinary', 'storlines', 'sendto'], read: sendOnConnection },
  {
    names: ['socket.gethostbyname', 'socket.getaddrinfo', 'dns.lookup', 'dns.resolve', 'dns.resolve4'],
    read: lookUpHost,
  },
  { languages: ['perl'], names: ['get'], read: webRequest() },
  { names: ['requests.delete', 'httpx.delete', 'axios.delete'], read: webRequest('DELETE') },
  { onAnyOwner: ['urlretrieve'], read: download },
  {
    names: [
      'socket.socket',
      'socket.create_connection',
      'net.connect',
      'net.createConnection',
      'net.Socket',
      'net.createServer',
      'tls.connect',
      'Deno.connect',
      'asyncio.open_connection',
      'TCPSocket.new',
      'TCPSocket.open',
      'INET.new',
      'fsockopen',
      'stream_socket_client',
    ],
    read: openSocket,
  },
  { languages: ['perl'], names: ['socket'], read: openSocket },
  { onAnyOwner: ['execute', 'executescript', 'query', 'exec', '$executeRawUnsafe'], read: runQuery },
  { onAnyOwner: ['flushall', 'flushdb', 'dropDatabase', 'drop_database', 'drop_all'], read: dropData },
];
