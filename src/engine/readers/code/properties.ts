import { SOME_NAME } from '../../interpreter/environment.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { literal, mapText, originOf } from '../../interpreter/value.ts';
import { baseName, childOf, isKnown, parentOf } from '../../paths/resolve.ts';
import { type CodeValue, fromValue, isPathObject, pathObject } from './code-value.ts';

const MAX_PARENTS = 32;
/** How many words of a command line are searched for the script's name. */
const MAX_OPTIONS = 16;
const SCRIPT_NAME = /^[^\s(]{1,500}\.(?:py|[cm]?[jt]s)$/;

/** The folder above a path, which may be relative or partly unknown. */
export function folderAbove(path: string): string {
  const name = baseName(path);
  if (name === '.' || name === '..') return childOf(path, '..');
  if (path.includes('/')) return parentOf(path);
  return isKnown(path) ? '.' : path;
}

/** The value of `__file__`, `__dirname` and their like. Inline code is taken to lie in the working folder. */
export function scriptLocation({ context }: Invocation, name: string): CodeValue | undefined {
  if (name !== '__file__' && name !== '__filename' && name !== '__dirname') return undefined;
  const { script, step } = context.cause;
  const onDisk = script && script.entry === undefined ? script.path : undefined;
  const named = step?.args.slice(0, MAX_OPTIONS).find(({ text }) => SCRIPT_NAME.test(text))?.text;
  const path = onDisk ?? named ?? './[inline]';
  return fromValue(literal(name === '__dirname' ? folderAbove(path) : path));
}

/** The members of library objects that are worked out from their owner. */
export function propertyOf(invocation: Invocation, owner: CodeValue, key: string): CodeValue | undefined {
  if (owner.name === 'import.meta') return scriptLocation(invocation, key === 'url' ? '__filename' : `__${key}`);
  if (key === 'sep' && /\b(?:os|path)$/.test(owner.name ?? '')) return fromValue(literal('/'));
  if (key === 'homedir' && owner.name === 'os.userInfo()') return fromValue(invocation.variable('HOME'));
  if (key === 'pid' && owner.name === 'process') return fromValue(literal(SOME_NAME));
  if (key === 'parsed' && owner.name === 'dotenv.config()') return fromValue(invocation.read(literal('.env')));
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
