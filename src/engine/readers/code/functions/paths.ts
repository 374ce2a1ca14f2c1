import { concat, mapText, type Value, withText } from '../../../interpreter/value.ts';
import { baseName, childOf, isKnown } from '../../../paths/resolve.ts';
import type { CodeEnvironment, FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import { type CodeValue, fromValue, isPathObject, PARSED_LANGUAGES, pathObject, valuesOf } from '../code-value.ts';
import { folderAbove } from '../properties.ts';

const ABSOLUTE = /^(?:[\\/]|[a-z]:[\\/])/i;
const VARIABLE = /\$(\w+)|\$\{(\w+)\}|%(\w+)%/g;
const SUFFIX = /(?<=[^/])\.[^./]{1,16}$|$/;

/** With `restarts`, an absolute part discards those before it, as it does everywhere but in Node's `path.join`. */
export function joinedPath(
  environment: CodeEnvironment,
  parts: readonly Value[],
  { restarts }: { restarts: boolean },
): CodeValue {
  const start = restarts ? parts.findLastIndex(({ text }) => ABSOLUTE.test(text)) : 0;
  const kept = parts.slice(Math.max(start, 0)).filter(({ text }) => text !== '');
  const text = kept.reduce((joined, part) => (joined === '' ? part.text : childOf(joined, part.text)), '');
  environment.spend(text.length + parts.length);
  return pathObject(withText(concat(kept), text || '.'));
}

function join(restarts: boolean): FunctionReader {
  return ({ environment, receiver, args }) => {
    const parts = receiver && isPathObject(receiver) ? [receiver, ...args] : args;
    return joinedPath(environment, valuesOf(parts), { restarts });
  };
}

function changed(change: (path: string, functionCall: FunctionCall) => string): FunctionReader {
  return (functionCall) => {
    const subject = isPathObject(functionCall.receiver) ? functionCall.receiver : functionCall.args[0];
    return subject && pathObject(mapText(subject.value, (path) => change(path, functionCall)));
  };
}

const firstText = ({ args }: FunctionCall): string => args[0]?.value.text ?? '';

const expandVariables: FunctionReader = ({ environment, args: [template] }) => {
  if (!template) return undefined;
  const used: Value[] = [];
  const text = template.value.text.replace(VARIABLE, (_whole, bare?: string, braced?: string, windows?: string) => {
    const value = environment.variable(bare ?? braced ?? windows ?? '');
    environment.spend(value.text.length);
    used.push(value);
    return value.text;
  });
  return fromValue(withText(concat([template.value, ...used]), text));
};

/** `new URL('../dist', import.meta.url)` */
const resolveUrl: FunctionReader = ({ environment, args: [address, base] }) => {
  if (!address || !base) return address;
  if (!base.value.text.startsWith('/')) return fromValue(concat(valuesOf([base, address])));
  return joinedPath(environment, [mapText(base.value, folderAbove), address.value], { restarts: true });
};

const nameOf = (path: string): string => (isKnown(path) || path.includes('/') ? baseName(path) : path);

/** How Python and JavaScript build paths. */
export const PATH_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: ['python'],
    names: [
      'Path',
      'pathlib.Path',
      'pathlib.PurePath',
      'pathlib.PosixPath',
      'pathlib.WindowsPath',
      'path.join',
      'Path.joinpath',
    ],
    read: join(true),
  },
  { languages: ['javascript'], names: ['path.join', 'posix.join', 'win32.join', 'join'], read: join(false) },
  { languages: ['javascript'], names: ['path.resolve', 'posix.resolve'], read: join(true) },
  { languages: PARSED_LANGUAGES, names: ['path.dirname'], read: changed(folderAbove) },
  { languages: PARSED_LANGUAGES, names: ['path.basename'], read: changed(nameOf) },
  {
    languages: PARSED_LANGUAGES,
    names: ['path.normalize', 'os.fspath', 'Path.as_posix', 'fs.realpathSync', 'url.fileURLToPath'],
    read: changed((path) => path),
  },
  { names: ['Path.with_name'], read: changed((path, call) => childOf(folderAbove(path), firstText(call))) },
  { names: ['Path.with_suffix'], read: changed((path, call) => path.replace(SUFFIX, () => firstText(call))) },
  { languages: ['python'], onAnyOwner: ['expandvars'], read: expandVariables },
  { languages: ['javascript'], names: ['URL', 'url.URL'], read: resolveUrl },
];
