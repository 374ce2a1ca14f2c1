import { SOME_NAME } from '../../../interpreter/environment.ts';
import { originOf, unknownFrom } from '../../../interpreter/value.ts';
import { withForwardSlashes } from '../../../interpreter/written-paths.ts';
import { baseName, childOf, isKnown, parentOf } from '../../../paths/resolve.ts';
import { entryOf, oneOf } from '../../../word-lists.ts';
import type { Data } from '../data.ts';
import { dataOf, mapTexts, opaque, textData, textOf } from '../data.ts';
import { INSTANCE_METHODS } from './instance-methods.ts';
import type { MethodCall } from './method.ts';
import { STATIC_METHODS } from './static-methods.ts';

const isPathProperty = oneOf(`
  fullname path pspath providerpath name value content source line currentuserallhosts currentusercurrenthost
  allusersallhosts`);
const isParentProperty = oneOf('parent directoryname directory');
const isSummaryProperty = oneOf('length count keys statuscode exists hash lastwritetime linenumber extension');

/** Runs a method by its lower-case name, and returns its result. */
export function runMethod(name: string, given: Pick<MethodCall, 'session' | 'runner' | 'target' | 'args'>): Data {
  const { session, target, args } = given;
  const own = given.runner.method(target, name, args);
  if (own) return own;
  const className = target.className?.slice(target.className.lastIndexOf('.') + 1) ?? '';
  const method = entryOf(entryOf(STATIC_METHODS, className) ?? {}, name) ?? entryOf(INSTANCE_METHODS, name);
  const result = method?.({
    ...given,
    invocation: session.invocation(),
    first: textOf(args[0]),
    second: textOf(args[1]),
  });
  return result ?? { ...opaque(target, ...args), className: target.className };
}

/** Reads a property by its lower-case name. */
export function readProperty(target: Data, name: string): Data {
  const field = target.fields?.get(name);
  if (field) return field;
  // `[Environment+SpecialFolder]::Desktop` is as good as its name.
  if (target.className?.endsWith('specialfolder')) return textData(name);
  if (name === 'responsetext' || name === 'responsebody') return dataOf(unknownFrom('download', 'the network'));
  if (name === 'name' && originOf(textOf(target), 'environment')) return opaque();
  if (name === 'name' && !target.className) return mapTexts(target, (path) => baseName(withForwardSlashes(path)));
  if (isParentProperty(name)) return mapTexts(target, (path) => folderAbove(withForwardSlashes(path)));
  if (isPathProperty(name)) return target;
  return isSummaryProperty(name) ? textData(SOME_NAME) : { ...opaque(target), className: target.className };
}

/** An item knows its full path, so it has a parent even where the path as written shows none. */
function folderAbove(path: string): string {
  const showsParent = path.includes('/') && !/\/\.{0,2}$/.test(path);
  return showsParent || !isKnown(path) ? parentOf(path) : childOf(path, '..');
}
