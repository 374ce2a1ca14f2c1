import { words } from '../word-lists.ts';

/** Gives a table whose keys are space-separated names. */
type Table<T> = () => Readonly<Record<string, T>>;

/** For each table, the names in it, with a space on both sides of each. */
export function indexOfTables(tables: readonly Table<unknown>[]): string[] {
  return tables.map((table) => ` ${Object.keys(table()).flatMap(words).join(' ')} `);
}

/** The first table that holds a name, by the tables' index. None of them is built. */
export function tableHolding<T>(
  name: string,
  tables: readonly Table<T>[],
  index: readonly string[],
): Table<T> | undefined {
  const spaced = ` ${name} `;
  return tables[index.findIndex((names) => names.includes(spaced))];
}

/** A call names few programs, so a search is quicker than building a map. */
export function entryNamed<T>(name: string, table: Table<T> | undefined): T | undefined {
  const entries = table?.() ?? {};
  const key = Object.keys(entries).find((names) => names.includes(name) && words(names).includes(name));
  return key === undefined ? undefined : entries[key];
}
