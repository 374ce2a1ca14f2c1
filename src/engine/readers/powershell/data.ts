import { concat, derivedFrom, EMPTY, literal, mapText, texts, type Value, withText } from '../../interpreter/value.ts';
import { childOf } from '../../paths/resolve.ts';
import type { ScriptBlock } from './syntax/tree.ts';

/** A variable or loop is followed for this many values; any more count as one unknown value. */
const MAX_VALUES = 64;

/** What a PowerShell expression or pipeline gives. An object stands as its text: a file as its path. */
export interface Data {
  readonly values: readonly Value[];
  /** Set when it is one of the values, we do not know which, and not a list of them. */
  readonly isChoice?: boolean;
  /** Set for `@(…)`, which is a list even with one member. */
  readonly isList?: boolean;
  /** A hash table's entries, by lower-case key. */
  readonly fields?: ReadonlyMap<string, Data>;
  readonly block?: ScriptBlock;
  /** The lower-case name of a .NET or WMI class, where that matters. */
  readonly className?: string;
}

export const NOTHING: Data = { values: [] };
export const TRUE = textData('true');

export function dataOf(...values: Value[]): Data {
  return { values };
}

export function textData(text: string): Data {
  return dataOf(literal(text));
}

/** Something unknown that may hold anything of the given data. */
export function opaque(...sources: (Data | undefined)[]): Data {
  return dataOf(derivedFrom(concat(sources.flatMap((source) => source?.values ?? []))));
}

/** All the values as one text. */
export function textOf(data: Data | undefined, separator = ' '): Value {
  return concat(data?.values ?? [], separator);
}

/** Each text that the data may turn into. */
export function possibleTexts(data: Data): readonly Value[] {
  return data.isChoice ? data.values : [textOf(data)];
}

/** The values that are followed one by one, and one unknown value for the rest. */
export function bounded(values: readonly Value[]): readonly Value[] {
  return values.length > MAX_VALUES ? [...values.slice(0, MAX_VALUES), derivedFrom(concat(values))] : values;
}

/** Combines texts that may each be one of several, so that every one of them has its turn. */
export function combined(operands: readonly Data[], combine: (values: Value[]) => Value): Data {
  const choices = operands.map(possibleTexts);
  const length = choices.reduce((most, options) => Math.max(most, options.length), 1);
  const values = Array.from({ length }, (_, turn) =>
    combine(choices.map((options) => options[turn % options.length] ?? EMPTY)),
  );
  return { values, isChoice: length > 1 };
}

/** The output of several statements in a row. */
export function gathered(outputs: readonly Data[]): Data {
  const present = outputs.filter((output) => output.values.length > 0);
  const [first] = present;
  return first && present.length === 1 ? first : { values: present.flatMap(({ values }) => values) };
}

/** One of the options, where we do not know which. */
export function either(options: readonly Data[]): Data {
  if (options.every((option) => option === options[0])) return options[0] ?? NOTHING;
  const values = options.flatMap((option) => (option.values.length > 0 ? option.values : [EMPTY]));
  const byText = new Map(values.map((value) => [value.text, value]));
  return { ...options.at(-1), values: bounded([...byText.values()]), isChoice: true };
}

/** The data with the text of each value changed. */
export function mapTexts(data: Data, change: (text: string) => string): Data {
  return { ...data, values: data.values.map((value) => mapText(value, change)) };
}

/** Joins each part to the path so far, as `Join-Path` does. */
export function joinedPaths(parts: readonly Data[]): Data {
  return combined(parts, (values) => withText(concat(values), texts(values).reduce(childOf)));
}

export function isTrue(data: Data | undefined): boolean {
  return data !== undefined && !['false', '0', ''].includes(textOf(data).text.toLowerCase());
}
