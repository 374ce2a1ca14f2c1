import type { Program } from '../interpreter/invocation.ts';
import { PROGRAM_INDEX } from './table-names.precomputed.ts';
import { entryNamed, tableHolding } from './table-search.ts';
import { PROGRAM_TABLES } from './tables.ts';

/** What the program of a name does, if we know it. */
export function programNamed(name: string): Program | undefined {
  return entryNamed(name, tableHolding(name, PROGRAM_TABLES, PROGRAM_INDEX));
}
