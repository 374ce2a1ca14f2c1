import { vetText } from '../../interpreter/running.ts';
import { concat, literal, unknown, unknownFrom } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { request } from '../../programs/http.ts';
import { looksLikeSql, readSql } from '../sql.ts';
import type { CallReader, CallTable, CodeCall } from './library.ts';
import { listOf, madeFrom, membersOf, type Thing, thing } from './thing.ts';

/** Starts a process from a command line, a list of words, or a program followed by its arguments. */
function start(prints: boolean): CallReader {
  return (code) => {
    const { library, invocation, option } = code;
    const given = code.args.length > 0 ? code.args : [option('args') ?? option('cmd') ?? listOf([])];
    const takesWords = library.language !== 'python' && library.language !== 'php';
    const parts = given.filter(
      (arg, at) => at === 0 || (!arg.fields?.size && (arg.items || (takesWords && isKnown(arg.value.text)))),
    );
    const argv = parts.flatMap(membersOf);
    const folder = option('cwd')?.value;
    const shows = prints ? !option('capture_output') && !option('stdout') : option('stdio')?.value.text === 'inherit';
    const isOneLine = (argv.length === 1 && !given[0]?.items) || option('shell') !== undefined;
    if (isOneLine) return library.runShell(concat(argv, ' '), shows, folder);

    library.hasBareShell ||= argv.length <= 2 && /(?:^|\/)(?:ba|z)?sh$/.test(argv[0]?.text ?? '');
    if (library.isProgramFile && argv.some(({ text }) => !isKnown(text))) return madeFrom();
    const output = invocation.capture((launch) =>
      invocation.run(argv, { ...launch, folder, stdin: option('input')?.value ?? literal('') }),
    );
    if (shows) invocation.print(output);
    return thing(output);
  };
}

/** `execv(path, [name, …])` repeats the program's name. */
const replaceProcess: CallReader = (code) => {
  const [program, ...rest] = code.args.flatMap(membersOf);
  return start(true)({ ...code, args: [listOf([program ?? unknown(), ...rest.slice(1)].map(thing))] });
};

const evaluate: CallReader = ({ library, invocation, args }) => {
  const text = args[0]?.value;
  if (text && vetText(invocation, text)) invocation.code(library.language, text);
  return madeFrom(...args);
};

const print: CallReader = (code) => {
  const { invocation, library, option } = code;
  const content = concat(
    code.args.map(({ value }) => value),
    ' ',
  );
  const [pipedTo, replaced, appended] = ['|', '>', '>>'].map((operator) => option(operator)?.value);
  const stream = option('file')?.stream;
  if (pipedTo && /^(?:\/\w+)*\/?\w{0,2}sh$/.test(pipedTo.text)) library.runShell(content, true);
  else if (pipedTo) invocation.shell(pipedTo, { stdin: content });
  else if (replaced ?? appended)
    invocation.write((replaced ?? appended) as typeof content, content, replaced ? 'replace' : 'append');
  else if (stream) stream.write(content, invocation.context.cause);
  else invocation.print(content);
  return madeFrom();
};

/** `file.write(text)`, `json.dump(data, file)`, `fwrite($file, $text)` and the same on a connection. */
const writeToStream: CallReader = ({ invocation, receiver, args }) => {
  const stream = receiver?.stream ?? args.find((arg) => arg.stream)?.stream;
  const content = concat(args.filter((arg) => !arg.stream).map(({ value }) => value));
  stream?.write(content, invocation.context.cause);
  return stream && madeFrom();
};

function connection({ invocation }: CodeCall, received: Thing): Thing {
  return { ...received, stream: { read: () => received.value, write: (content) => invocation.send(content) } };
}

function webRequest(method?: string): CallReader {
  return (code) => {
    const [address, ...rest] = code.args;
    const bodies = ['data', 'json', 'files', 'params', 'body', 'content'].flatMap((name) => code.option(name) ?? []);
    // Headers and `auth` log in; the other arguments are sent.
    const positional = rest.filter((arg) => !arg.fields?.has('headers') && !arg.fields?.has('method'));
    const sent = [...bodies, ...positional].map(({ value }) => value);
    const urls = membersOf(address ?? code.option('url'));
    const response = request(code.invocation, { method: method ?? code.option('method')?.value.text, urls, sent });
    return connection(code, thing(response));
  };
}

const download: CallReader = ({ invocation, args: [address, file] }) => {
  invocation.write(file?.value ?? unknown(), request(invocation, { urls: membersOf(address) }));
  return madeFrom();
};

const openSocket: CallReader = (code) => {
  code.library.hasSocket = true;
  return connection(code, thing(unknownFrom('socket', 'a socket')));
};

const runQuery: CallReader = ({ invocation, args: [query] }) => {
  if (query && looksLikeSql(query.value.text) && !/:memory:/.test(invocation.context.cause.source))
    readSql(invocation, query.value);
  return undefined;
};

export const PROCESS_CALLS: CallTable = {
  [`os.system os.execute Kernel.system system passthru ruby,perl:exec ruby:spawn Process.spawn subprocess.run subprocess.call
    subprocess.check_call *.Popen pty.spawn *.proc_open javascript:$ Bun.spawn Bun.spawnSync Deno.run shell.exec`]:
    start(true),
  [`*.popen *.check_output *.getoutput *.getstatusoutput *.create_subprocess_shell *.execSync *.execFile *.execFileSync
    *.spawnSync child_process.exec child_process.spawn javascript:exec javascript:spawn execa php:exec *.shell_exec
    Open3.capture2 Open3.capture3 Open3.popen3`]: start(false),
  'os.execv os.execvp os.execl os.execlp': replaceProcess,
  'eval python:exec builtins.exec javascript:Function vm.runInThisContext lua:load instance_eval': evaluate,
  'print printf puts ruby:p pp say echo print_r var_dump *.pprint console.log console.error console.dir stdout.write':
    print,
  '*.write *.writelines *.dump ruby:*.puts fwrite fputs *.send *.sendall *.end': writeToStream,
  [`*.urlopen *.Request requests.get requests.post requests.put requests.patch httpx.get httpx.post httpx.put fetch axios
    axios.get axios.post axios.put http.get https.get http.request https.request HTTP.get HTTP.post HTTP.post_form URI.open
    perl:get`]: webRequest(),
  'requests.delete httpx.delete axios.delete': webRequest('DELETE'),
  '*.urlretrieve': download,
  [`socket.socket socket.create_connection perl:socket net.connect net.createConnection net.Socket net.createServer
    TCPSocket.new TCPSocket.open INET.new fsockopen stream_socket_client`]: openSocket,
  'os.dup2': ({ library }) => {
    library.hasBareShell = true;
    return madeFrom();
  },
  '*.execute *.executescript *.query *.exec *.$executeRawUnsafe': runQuery,
  '*.flushall *.flushdb *.dropDatabase *.drop_database *.drop_all': ({ invocation, library }) => {
    if (!library.isProgramFile) invocation.act('resource.data');
    return madeFrom();
  },
};
