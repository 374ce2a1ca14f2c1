import type { Stream } from '../../interpreter/streams.ts';
import { concat, derivedFrom, unknown, type Value } from '../../interpreter/value.ts';

/** What an expression in inline code comes to. */
export interface CodeValue {
  readonly value: Value;
  /** The dotted name of a module, function or object that the code did not define: `os.path.join`. */
  readonly name?: string;
  /** The members of a list. A loop variable holds its whole list, standing for each member. */
  readonly items?: readonly CodeValue[];
  readonly fields?: ReadonlyMap<string, CodeValue>;
  /** The object whose method this is. */
  readonly receiver?: CodeValue;
  /** Set for a file opened for writing, and for a connection. */
  readonly stream?: Stream;
}

/** A list is followed for this many members. */
export const MAX_LIST_MEMBERS = 256;

/** Something unknown that holds nothing of note. */
export const OPAQUE: CodeValue = { value: unknown() };

/** Every language's path objects go by Python's name for them, so `Path.glob` finds a method of any. */
const PATH_CLASS = 'Path';

export function fromValue(value: Value): CodeValue {
  return { value };
}

export function pathObject(value: Value): CodeValue {
  return { value, name: PATH_CLASS };
}

export function isPathObject(subject: CodeValue | undefined): boolean {
  return subject?.name === PATH_CLASS;
}

/** Something unknown that may hold anything of the given sources. */
export function madeFrom(...sources: (CodeValue | undefined)[]): CodeValue {
  return fromValue(derivedFrom(...sources.flatMap((source) => source?.value ?? [])));
}

/** A list, an object, or the arguments of a function call, which may be both. */
export function listOf(items: readonly CodeValue[], fields?: ReadonlyMap<string, CodeValue>): CodeValue {
  const all = [...items, ...(fields?.values() ?? [])];
  return { value: unknown(concat(valuesOf(all)).origins), items, fields };
}

export function valuesOf(list: readonly CodeValue[]): Value[] {
  return list.map(({ value }) => value);
}

/** The values that something stands for: a list's members, or itself. */
export function membersOf(subject: CodeValue | undefined): Value[] {
  if (!subject) return [];
  return subject.items && !subject.fields?.size ? valuesOf(subject.items) : [subject.value];
}
