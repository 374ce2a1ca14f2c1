import type { Encoding } from '../../../interpreter/encoding.ts';
import { decoded } from '../../../interpreter/encoding.ts';
import { isBuildDefault } from '../../../interpreter/environment.ts';
import type { Value } from '../../../interpreter/value.ts';
import {
  concat,
  ENVIRONMENT,
  isLiteral,
  literal,
  mapText,
  split,
  unknown,
  withText,
} from '../../../interpreter/value.ts';
import { childOf, parentOf } from '../../../paths/resolve.ts';
import { anyOf } from '../alternatives.ts';
import type { FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  fromValue,
  isPathObject,
  listOf,
  MAX_LIST_MEMBERS,
  membersOf,
  OPAQUE,
  pathObject,
  valuesOf,
} from '../code-value.ts';

const HOME_AT_START = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;

function subjectOf({ receiver, args }: FunctionCall): Value {
  return (args[0] ?? receiver)?.value ?? unknown();
}

const importModule: FunctionReader = ({ environment, args: [name] }) => environment.module(name);

const getMember: FunctionReader = ({ environment, args: [owner, key] }) =>
  owner && key && environment.member(owner, key.value.text);

function joinedPath(parts: readonly Value[]): CodeValue {
  const text = parts.reduce((joined, part) => (joined === '' ? part.text : childOf(joined, part.text)), '');
  return pathObject(withText(concat(parts), text || '.'));
}

/** A loop variable at the end gives one path for each of its members. */
const joinPaths: FunctionReader = ({ receiver, args }) => {
  const parts = receiver && isPathObject(receiver) ? [receiver, ...args] : args;
  const last = parts.at(-1);
  if (!last?.items) return joinedPath(valuesOf(parts));
  const folders = valuesOf(parts.slice(0, -1));
  return listOf(membersOf(last).map((name) => joinedPath([...folders, name])));
};

const expandHome: FunctionReader = (functionCall) => {
  const home = functionCall.invocation.variable('HOME').text;
  return pathObject(mapText(subjectOf(functionCall), (text) => text.replace(HOME_AT_START, () => home)));
};

const homeFolder: FunctionReader = ({ invocation }) => pathObject(invocation.variable('HOME'));
const workingFolder: FunctionReader = () => pathObject(literal('.'));
const tempFolder: FunctionReader = ({ invocation }) => pathObject(literal(invocation.machine.temp));
const parentFolder: FunctionReader = (functionCall) => pathObject(mapText(subjectOf(functionCall), parentOf));

const variable: FunctionReader = ({ environment, invocation, args: [name, fallback] }) => {
  if (!name) return fromValue(ENVIRONMENT);
  const found = fromValue(environment.variable(name.value.text));
  const isInherited = !environment.variables.has(name.value.text) && !invocation.context.exported(name.value.text);
  if (fallback && isInherited && isBuildDefault(found.value, fallback.value)) return fallback;
  return fallback && !isLiteral(found.value) && isLiteral(fallback.value) ? anyOf([found, fallback]) : found;
};

export const sameAsArgument: FunctionReader = ({ args: [first] }) => first;
const sameAsReceiver: FunctionReader = ({ receiver }) => receiver && { ...receiver, receiver: undefined };
/** `text.encode('utf-8')` is the text, while `qs.encode(fields)` is made of what it is handed. */
const transcoded: FunctionReader = (call) => {
  const handed = call.args.map(({ value }) => value).filter(({ origins }) => origins.length > 0);
  return handed.length > 0 ? fromValue(unknown(concat(handed).origins)) : sameAsReceiver(call);
};
/** A count, a test or a hash gives away none of what it was made from. */
const summary: FunctionReader = () => OPAQUE;

function decode(encoding?: Encoding): FunctionReader {
  return (functionCall) => fromValue(decoded(subjectOf(functionCall), encoding));
}

const bufferFrom: FunctionReader = ({ args: [data, encoding] }) => {
  const name = encoding?.value.text;
  return data && (name === 'base64' || name === 'hex') ? fromValue(decoded(data.value, name)) : data;
};

/** `list.join(separator)`, or Python's `separator.join(list)`. */
const joinText: FunctionReader = ({ receiver, args: [first] }) => {
  const [list, separator] = receiver?.items ? [receiver, first] : [first, receiver];
  return list?.items ? fromValue(concat(membersOf(list), separator?.value.text ?? '')) : undefined;
};

/** Only a split into words is worked out, since that is how a command line becomes a list. */
const splitText: FunctionReader = ({ receiver, args: [first] }) => {
  const isShlex = receiver?.name === 'shlex';
  const text = isShlex ? first : receiver;
  const splitsOnBlanks = isShlex || first === undefined || first.value.text === ' ';
  if (!text || !splitsOnBlanks) return undefined;
  return listOf(split(text.value, /\s+/).slice(0, MAX_LIST_MEMBERS).map(fromValue));
};

const formatReceiver: FunctionReader = ({ environment, receiver, args }) =>
  receiver && environment.format(receiver, args);
const formatArgument: FunctionReader = ({ environment, args: [template, ...args] }) =>
  template && environment.format(template, args);

/** Functions that have no effect, but whose results become paths and commands. */
export const VALUE_FUNCTIONS: readonly KnownFunction[] = [
  {
    names: [
      'require',
      'import',
      '__import__',
      'importlib.import_module',
      'mainModule.require',
      'module.require',
      'process.getBuiltinModule',
    ],
    read: importModule,
  },
  { onAnyOwner: ['createRequire'], read: () => ({ value: unknown(), name: 'require' }) },
  { names: ['getattr', 'Reflect.get'], read: getMember },
  {
    names: ['Pathname', 'Pathname.new', 'File.join'],
    read: joinPaths,
  },
  { names: ['File.expand_path'], onAnyOwner: ['expanduser'], read: expandHome },
  { names: ['Path.home', 'Dir.home'], onAnyOwner: ['homedir'], read: homeFolder },
  { names: ['os.getcwd', 'Path.cwd', 'process.cwd', 'Dir.pwd', 'getcwd'], read: workingFolder },
  { names: ['sys_get_temp_dir'], onAnyOwner: ['gettempdir', 'tmpdir'], read: tempFolder },
  { names: ['File.dirname'], read: parentFolder },
  { names: ['environ.get', 'ENV.fetch', 'env.get'], onAnyOwner: ['getenv'], read: variable },
  {
    names: ['path.abspath', 'path.realpath', 'path.normpath', 'str', 'String', 'sorted', 'list', 'URI'],
    read: sameAsArgument,
  },
  {
    names: ['Path.resolve', 'Path.absolute', 'stdin.read', 'STDIN.read'],
    onAnyOwner: ['toString', 'to_s', 'strip', 'trim', 'chomp'],
    read: sameAsReceiver,
  },
  { onAnyOwner: ['decode', 'encode'], read: transcoded },
  {
    names: ['len', 'bool', 'int', 'Boolean'],
    onAnyOwner: ['keys', 'exists', 'existsSync', 'hexdigest', 'digest', 'includes', 'startswith', 'startsWith'],
    read: summary,
  },
  {
    names: ['atob', 'base64_decode'],
    onAnyOwner: ['b64decode', 'urlsafe_b64decode', 'decode64', 'decode_base64'],
    read: decode('base64'),
  },
  { names: ['hex2bin'], onAnyOwner: ['fromhex', 'unhexlify'], read: decode('hex') },
  { names: ['zlib.decompress', 'codecs.decode', 'marshal.loads', 'gzinflate', 'str_rot13'], read: decode() },
  { names: ['Buffer.from'], read: bufferFrom },
  { onAnyOwner: ['join'], read: joinText },
  { onAnyOwner: ['split'], read: splitText },
  { onAnyOwner: ['format'], read: formatReceiver },
  { names: ['sprintf'], read: formatArgument },
];
