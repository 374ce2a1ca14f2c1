import { listed, originOf, unknown } from '../../../interpreter/value.ts';
import { anyOf } from '../alternatives.ts';
import { callValue, callWith } from '../calls.ts';
import type { CodeEnvironment, FunctionReader, KnownFunction } from '../code-environment.ts';
import { boundedList, type CodeValue, listOf, OPAQUE } from '../code-value.ts';
import { NARROW } from '../syntax/guards.ts';

function isCallable(environment: CodeEnvironment, subject: CodeValue | undefined): subject is CodeValue {
  return subject !== undefined && (subject.local !== undefined || environment.knows(subject));
}

function mapped(environment: CodeEnvironment, source: CodeValue, callback: CodeValue): CodeValue {
  return environment.control.forEach(source, (element) => callWith(environment, callback, element));
}

/** A listing of every name in a folder becomes one of the names that pass a test. */
function narrowedTo(source: CodeValue, names: string): CodeValue {
  const { text, glob } = source.value;
  if (!glob || !(text === '*' || text.endsWith('/*'))) return source;
  return { ...source, value: { ...source.value, text: text.slice(0, -1) + names } };
}

/** What a test leaves of a list: any of its members, or part of a listing. */
function filtered(environment: CodeEnvironment, source: CodeValue, callback: CodeValue): CodeValue {
  mapped(environment, source, callback);
  if (callback.local?.selects && source.value.glob) return narrowedTo(source, callback.local.selects);
  const isListing = !source.items && originOf(source.value, 'listing') !== undefined;
  return isListing ? { ...source, value: listed(source.value, { isFiltered: true }) } : source;
}

type ListFunction = typeof mapped;

/** `list.map(callback)` */
function asMethod(run: ListFunction): FunctionReader {
  return ({ environment, receiver, args: [callback] }) =>
    receiver && isCallable(environment, callback) ? run(environment, receiver, callback) : undefined;
}

/** `map(callback, list)` */
function asFunction(run: ListFunction): FunctionReader {
  return ({ environment, args: [callback, source] }) =>
    source && isCallable(environment, callback) ? run(environment, source, callback) : undefined;
}

const flatMapped: ListFunction = (...args) =>
  boundedList((mapped(...args).items ?? []).flatMap((each) => each.items ?? [each]));

const found: ListFunction = (...args) => {
  const source = filtered(...args);
  return source.items?.length ? anyOf(source.items) : source;
};

/** A promise is taken for its value. */
const then: FunctionReader = ({ environment, receiver = OPAQUE, args: [callback] }) =>
  isCallable(environment, callback) ? callWith(environment, callback, receiver) : receiver;

const settle: FunctionReader = ({ environment, receiver, args: [callback] }) => {
  if (callback?.local) environment.control.perhaps(() => callWith(environment, callback, OPAQUE));
  return receiver;
};

const newPromise: FunctionReader = ({ environment, args: [executor] }) => {
  if (!executor?.local) return undefined;
  const resolved: CodeValue[] = [];
  const resolve = functionValue(({ items = [] }) => {
    resolved.push(items[0] ?? OPAQUE);
    return OPAQUE;
  });
  callWith(environment, executor, resolve, OPAQUE);
  return resolved.length > 0 ? anyOf(resolved) : OPAQUE;
};

function functionValue(run: (args: CodeValue) => CodeValue): CodeValue {
  return { value: unknown(), local: { calls: 0, run } };
}

function partial(environment: CodeEnvironment, callee: CodeValue, first: CodeValue): CodeValue {
  return functionValue(({ items = [], fields }) => {
    const args = listOf([...(first.items ?? []), ...items], new Map([...(first.fields ?? []), ...(fields ?? [])]));
    environment.invocation.countStep();
    return callValue(environment, callee, args);
  });
}

/** The function among the arguments is called with those after it: `submit(function, argument)`. */
const callLater: FunctionReader = ({ environment, args, fields }) => {
  const at = args.slice(0, 2).findIndex((arg) => isCallable(environment, arg));
  const callee = args[at];
  return callee && callValue(environment, callee, listOf(args.slice(at + 1), fields));
};

const startThread: FunctionReader = ({ environment, option }) => {
  const target = option('target');
  return target && callValue(environment, target, listOf(option('args')?.items ?? [], option('kwargs')?.fields));
};

const setTimer: FunctionReader = ({ environment, args: [callback, , ...args] }) =>
  isCallable(environment, callback)
    ? environment.control.perhaps(() => callWith(environment, callback, ...args))
    : undefined;

/** `function.call(self, …)` and its like. */
function onFunction(
  use: (environment: CodeEnvironment, callee: CodeValue, args: CodeValue[]) => CodeValue,
): FunctionReader {
  return ({ environment, receiver, args: [self, ...args] }) => {
    if (!isCallable(environment, receiver)) return undefined;
    return use(environment, receiver.local ? { ...receiver, receiver: self } : receiver, args);
  };
}

/** Functions that call other functions. */
export const CALLBACK_FUNCTIONS: readonly KnownFunction[] = [
  {
    onAnyOwner: [NARROW],
    read: ({ receiver = OPAQUE, args: [names] }) => narrowedTo(receiver, names?.value.text ?? '*'),
  },
  { languages: ['javascript'], onAnyOwner: ['forEach', 'map', 'some', 'every'], read: asMethod(mapped) },
  { languages: ['javascript'], onAnyOwner: ['flatMap'], read: asMethod(flatMapped) },
  { languages: ['javascript'], onAnyOwner: ['filter'], read: asMethod(filtered) },
  { languages: ['javascript'], onAnyOwner: ['find', 'findLast'], read: asMethod(found) },
  { languages: ['javascript'], onAnyOwner: ['then'], read: then },
  { languages: ['javascript'], onAnyOwner: ['catch', 'finally'], read: settle },
  { languages: ['javascript'], names: ['Promise'], read: newPromise },
  { languages: ['javascript'], names: ['setTimeout', 'setInterval'], read: setTimer },
  {
    languages: ['javascript'],
    onAnyOwner: ['promisify', '__toESM', '__importDefault', '__importStar'],
    read: ({ args }) => args[0],
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['call'],
    read: onFunction((environment, callee, args) => callValue(environment, callee, listOf(args))),
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['apply'],
    read: onFunction((environment, callee, [args]) => callValue(environment, callee, listOf(args?.items ?? [OPAQUE]))),
  },
  {
    languages: ['javascript'],
    onAnyOwner: ['bind'],
    read: onFunction((environment, callee, args) =>
      args.length > 0 ? partial(environment, callee, listOf(args)) : callee,
    ),
  },
  { languages: ['python'], onAnyOwner: ['map', 'imap', 'imap_unordered'], read: asFunction(mapped) },
  { languages: ['python'], names: ['filter'], read: asFunction(filtered) },
  {
    languages: ['python'],
    names: ['functools.partial'],
    read: ({ environment, args: [callee, ...args], fields }) =>
      callee && partial(environment, callee, listOf(args, fields)),
  },
  {
    languages: ['python'],
    names: ['atexit.register', 'asyncio.to_thread'],
    onAnyOwner: ['submit', 'run_in_executor', 'addCleanup'],
    read: callLater,
  },
  { languages: ['python'], onAnyOwner: ['Thread', 'Process'], read: startThread },
];
