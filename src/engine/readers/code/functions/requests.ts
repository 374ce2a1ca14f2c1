import { COSTS } from '../../../interpreter/limits.ts';
import { concat, hasKnownText, literal, unknown, type Value } from '../../../interpreter/value.ts';
import { isKnown } from '../../../paths/resolve.ts';
import { request } from '../../../programs/web-request.ts';
import { words } from '../../../word-lists.ts';
import type { FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import { type CodeValue, listOf, membersOf, OPAQUE, PARSED_LANGUAGES, valuesOf } from '../code-value.ts';
import { connection } from './network.ts';

const BODY_OPTIONS = ['data', 'json', 'files', 'params', 'body', 'content', 'form', 'fields', 'searchParams'];
const LOGIN_OPTIONS = ['auth', 'cookies'];
/** The libraries, and the sessions that they make, that have a function for each method. */
const CLIENTS = 'requests httpx axios got ky superagent needle';
const MAX_FIELD_DEPTH = 3;
const RESPONSE = 'response()';

/** Each field of an object as `name=value`, since its name can show that it logs in. */
function fieldsOf(subject: CodeValue | undefined, separator: string, depth = 0): Value[] {
  if (!subject) return [];
  if (!subject.fields?.size || depth > MAX_FIELD_DEPTH) return [subject.value];
  return [...subject.fields].flatMap(([name, field]) =>
    fieldsOf(field, separator, depth + 1).map((value) => concat([literal(name), value], separator)),
  );
}

/** Node's `http.request` may take the parts of an address in place of one. */
function addressOf({ args: [first], option }: FunctionCall): Value[] {
  if (first && !first.fields) return membersOf(first);
  const host = option('hostname') ?? option('host');
  if (!host) return membersOf(option('url') ?? OPAQUE);
  const port = option('port');
  return [
    concat([
      literal('https://'),
      host.value,
      ...(port ? [literal(':'), port.value] : []),
      option('path')?.value ?? literal('/'),
    ]),
  ];
}

function isOptions({ fields }: CodeValue): boolean {
  return ['headers', 'method', ...BODY_OPTIONS, ...LOGIN_OPTIONS].some((name) => fields?.has(name));
}

function webRequest(fixedMethod?: string): FunctionReader {
  return (functionCall) => {
    const { environment, invocation, args, option } = functionCall;
    const bodies = [...BODY_OPTIONS.map(option), ...args.slice(1).filter((arg) => !isOptions(arg))];
    const sent = bodies.flatMap((body) => fieldsOf(body, '='));
    const [first] = args;
    // In `urlopen(Request(…), body)`, only the body is new.
    if (first?.stream && first.name === RESPONSE) {
      first.stream.write(concat(sent), invocation.context.cause);
      return first;
    }
    const headers = fieldsOf(option('headers'), ': ');
    environment.spend((sent.length + headers.length) * COSTS.codeOperand + concat(sent).text.length);
    const method = fixedMethod ?? option('method')?.value.text;
    const urls = addressOf(functionCall);
    if (['verify', 'rejectUnauthorized'].some((name) => option(name)?.name === 'false'))
      invocation.act('system.tls-off');
    const isUnreached = environment.isSpeculating && !urls.some(({ text }) => isKnown(text));
    const response = request(invocation, {
      method: isUnreached ? undefined : method,
      urls,
      // Headers that cannot be told apart are taken to log in.
      headers: headers.filter(hasKnownText),
      logins: [
        ...headers.filter((each) => !hasKnownText(each)),
        ...valuesOf(LOGIN_OPTIONS.flatMap((name) => option(name) ?? [])),
      ],
      sent,
    });
    return { ...connection(invocation, response), name: RESPONSE };
  };
}

/** `request(method, address, …)` */
const requestByMethod: FunctionReader = (functionCall) => {
  const [method, ...args] = functionCall.args;
  return webRequest((method ?? functionCall.option('method'))?.value.text)({ ...functionCall, args });
};

/** A session has the same methods as its library. */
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

function methodsOfClients(methods: string): string[] {
  return words(CLIENTS).flatMap((client) => words(methods).map((method) => `${client}.${method}`));
}

/** The web requests and other connections of Python and JavaScript. */
export const REQUEST_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: PARSED_LANGUAGES,
    names: [
      ...methodsOfClients('get head post put patch'),
      ...words('fetch node-fetch undici.fetch undici.request axios axios.request got ky navigator.sendBeacon'),
      ...words('http.get https.get http.request https.request request.Request urllib2.Request'),
    ],
    onAnyOwner: ['urlopen'],
    read: webRequest(),
  },
  { languages: PARSED_LANGUAGES, names: methodsOfClients('delete'), read: webRequest('DELETE') },
  { languages: ['javascript'], names: ['Request'], read: webRequest() },
  { languages: ['python'], names: ['requests.request', 'httpx.request', 'httpx.stream'], read: requestByMethod },
  {
    languages: ['python'],
    names: words(
      'requests.Session requests.session httpx.Client httpx.AsyncClient aiohttp.ClientSession urllib3.PoolManager',
    ),
    read: clientLike('requests'),
  },
  { languages: ['javascript'], names: ['axios.create', 'got.extend', 'ky.create'], read: clientLike('axios') },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: words('HTTPConnection HTTPSConnection SMTP SMTP_SSL FTP FTP_TLS WebSocket XMLHttpRequest'),
    read: connect,
  },
  {
    languages: ['python'],
    onAnyOwner: words('request sendmail send_message storbinary storlines sendto'),
    read: sendOnConnection,
  },
  {
    languages: PARSED_LANGUAGES,
    names: words('socket.gethostbyname socket.getaddrinfo dns.lookup dns.resolve dns.resolve4 dns.resolveTxt'),
    read: lookUpHost,
  },
];
