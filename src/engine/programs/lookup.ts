import type { Program } from '../interpreter/invocation.ts';
import { words } from '../word-lists.ts';
import { TABLE_NAMES } from './table-names.precomputed.ts';
import { PROGRAM_TABLES } from './tables.ts';

/** What the program of a name does, if we know it. A call names few, so a search is quicker than building a map. */
export function programNamed(name: string): Program | undefined {
  const spaced = ` ${name} `;
  const table = PROGRAM_TABLES[TABLE_NAMES.findIndex((names) => names.includes(spaced))]?.() ?? {};
  const key = Object.keys(table).find((names) => names.includes(name) && words(names).includes(name));
  return key === undefined ? undefined : table[key];
}
