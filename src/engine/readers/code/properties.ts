import type { Invocation } from '../../interpreter/invocation.ts';
import { literal, mapText, originOf } from '../../interpreter/value.ts';
import { baseName, childOf, isKnown, parentOf } from '../../paths/resolve.ts';
import { type CodeValue, fromValue, isPathObject, pathObject } from './code-value.ts';

const MAX_PARENTS = 32;

/** The folder above a path, which may be relative or partly unknown. */
export function folderAbove(path: string): string {
  const name = baseName(path);
  if (name === '.' || name === '..') return childOf(path, '..');
  if (path.includes('/')) return parentOf(path);
  return isKnown(path) ? '.' : path;
}

/** The value of `__file__`, `__dirname` and their like, for a script on disk. */
export function scriptLocation({ context }: Invocation, name: string): CodeValue | undefined {
  const { script } = context.cause;
  if (!script || script.entry !== undefined) return undefined;
  if (name === '__file__' || name === '__filename') return fromValue(literal(script.path));
  return name === '__dirname' ? fromValue(literal(parentOf(script.path))) : undefined;
}

/** The members of library objects that are worked out from their owner. */
export function propertyOf(invocation: Invocation, owner: CodeValue, key: string): CodeValue | undefined {
  if (owner.name === 'import.meta') return scriptLocation(invocation, key === 'url' ? '__filename' : `__${key}`);
  if (key === 'sep' && /\b(?:os|path)$/.test(owner.name ?? '')) return fromValue(literal('/'));
  if (key === 'homedir' && owner.name === 'os.userInfo()') return fromValue(invocation.variable('HOME'));
  const isListed = originOf(owner.value, 'listing') !== undefined;
  if (!isPathObject(owner) && !isListed) return undefined;
  if (key === 'parent') return pathObject(mapText(owner.value, folderAbove));
  if (key === 'name') return fromValue(mapText(owner.value, baseName));
  return key === 'path' ? fromValue(owner.value) : undefined;
}

/** `path.parents[index]` */
export function parentAt({ name, receiver }: CodeValue, index: number): CodeValue | undefined {
  if (name !== 'Path.parents' || !receiver || index < 0 || index > MAX_PARENTS) return undefined;
  let path = receiver.value;
  for (let level = 0; level <= index; level++) path = mapText(path, folderAbove);
  return pathObject(path);
}
