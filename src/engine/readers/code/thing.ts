import type { Stream } from '../../interpreter/analysis.ts';
import { concat, derivedFrom, unknown, type Value } from '../../interpreter/value.ts';

/** What an expression in inline code comes to. */
export interface Thing {
  readonly value: Value;
  /** The dotted name of a module, function or object that the code did not define: `os.path.join`. */
  readonly name?: string;
  /** The members of a list. A loop variable holds its whole list, standing for each member. */
  readonly items?: readonly Thing[];
  readonly fields?: ReadonlyMap<string, Thing>;
  /** The object whose method this is. */
  readonly receiver?: Thing;
  /** Set for a file opened for writing, and for a connection. */
  readonly stream?: Stream;
}

export function thing(value: Value): Thing {
  return { value };
}

/** Something unknown that may hold anything of the given things. */
export function madeFrom(...things: (Thing | undefined)[]): Thing {
  return thing(derivedFrom(...things.flatMap((each) => each?.value ?? [])));
}

export function listOf(items: readonly Thing[], fields?: ReadonlyMap<string, Thing>): Thing {
  const all = [...items, ...(fields?.values() ?? [])];
  return { value: unknown(concat(all.map(({ value }) => value)).origins), items, fields };
}

/** The values that a thing stands for: a list's members, or itself. */
export function membersOf(each: Thing | undefined): Value[] {
  if (!each) return [];
  return each.items && !each.fields?.size ? each.items.map(({ value }) => value) : [each.value];
}
