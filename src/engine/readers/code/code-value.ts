import type { Invocation } from '../../interpreter/invocation.ts';
import type { Stream } from '../../interpreter/streams.ts';
import { concat, derivedFrom, type Origin, unknown, type Value } from '../../interpreter/value.ts';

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
  /** Set for a value that depends on the path that the code takes. */
  readonly possibilities?: readonly CodeValue[];
  /** Set for a function or a class that the code defines. */
  readonly local?: LocalFunction;
  /** True for an object of a class that the code defines. */
  readonly isInstance?: boolean;
  /** For `super`, the object that its methods act on. */
  readonly actsOn?: CodeValue;
  /** Set for a query that reaches every row, unless a later call in its chain adds a condition. */
  readonly wipe?: Wipe;
  /** The fields that may hold a whole environment or file of settings, though they are named like one variable. */
  readonly wrappedIn?: readonly string[];
  /** What this is inside the module of the project that it comes from. */
  readonly imported?: Imported;
}

export interface Imported {
  member(key: string): Imported | undefined;
  call(caller: Caller, args: CodeValue): Imported | undefined;
}

export interface Caller {
  readonly invocation: Invocation;
  readonly isSpeculating: boolean;
}

export interface LocalFunction {
  /** The names of a function's parameters. A class has none. */
  readonly parameters?: readonly string[];
  /** For a function that only tests a file's name, the names that pass. */
  readonly selects?: string;
  /** How often it has been called so far. */
  calls: number;
  run(args: CodeValue, self: CodeValue | undefined): CodeValue;
}

export interface Wipe {
  report(): void;
}

/** The languages that have a real parser. */
export const PARSED_LANGUAGES = ['python', 'javascript'] as const;

/** A list is followed for this many members. */
export const MAX_LIST_MEMBERS = 256;

/** Something unknown that holds nothing of note. */
export const OPAQUE: CodeValue = { value: unknown() };

const TRUE: CodeValue = { value: unknown(), name: 'true' };
const FALSE: CodeValue = { value: unknown(), name: 'false' };
/** `None`, `null` and `undefined`. */
export const NOTHING: CodeValue = { value: unknown(), name: 'null' };

/** The name of the list of texts that a tagged template passes. */
export const TEMPLATE_TEXTS = 'template texts';

/** The name of an object that has been turned into text, and keeps its fields only for whatever sends it. */
export const SERIALISED = 'serialised text';

/** The name of the program's own list of arguments. */
export const ARGUMENTS = 'program arguments';

/** Every language's path objects go by Python's name for them, so `Path.glob` finds a method of any. */
const PATH_CLASS = 'Path';

export function fromValue(value: Value): CodeValue {
  return { value };
}

export function constantOf(constant: boolean | null): CodeValue {
  if (constant === null) return NOTHING;
  return constant ? TRUE : FALSE;
}

export function isNothing(subject: CodeValue): boolean {
  return subject.name === NOTHING.name;
}

/** True for an option that is absent, or certain to be false. */
export function isOff(option: CodeValue | undefined): boolean {
  return !option || isNothing(option) || option.name?.toLowerCase() === FALSE.name || option.value.text === '0';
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

/** A list that the code has built up. Past the limit, one unknown member stands for the rest. */
export function boundedList(items: readonly CodeValue[]): CodeValue {
  if (items.length <= MAX_LIST_MEMBERS) return listOf(items);
  return listOf([...items.slice(0, MAX_LIST_MEMBERS - 1), fromValue(listOf(items.slice(MAX_LIST_MEMBERS - 1)).value)]);
}

export function objectOf(fields: ReadonlyMap<string, CodeValue>): CodeValue {
  return { value: listOf([], fields).value, fields };
}

/** A part of something. One setting out of a file of secrets, or out of the environment, is not all of it. */
export function partOf(whole: CodeValue): CodeValue {
  const isSettings = ({ kind }: Origin): boolean => kind === 'config' || kind === 'environment';
  return fromValue(
    unknown(whole.value.origins.map((origin) => (isSettings(origin) ? { ...origin, narrowed: true } : origin))),
  );
}

export function valuesOf(list: readonly CodeValue[]): Value[] {
  return list.map(({ value }) => value);
}

/** The values that something stands for: a list's members, or itself. */
export function membersOf(subject: CodeValue | undefined): Value[] {
  if (!subject) return [];
  return subject.items && !subject.fields?.size ? valuesOf(subject.items) : [subject.value];
}
