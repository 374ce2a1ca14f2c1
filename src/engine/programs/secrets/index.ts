import { SECRET_INDEX } from '../table-names.precomputed.ts';
import { entryNamed, tableHolding } from '../table-search.ts';
import type { SecretUse } from './declare.ts';
import { SECRET_TABLES, WINDOWS_TABLE } from './tables.ts';

export interface SecretUses {
  readonly uses: readonly SecretUse[];
  readonly ignoresCase: boolean;
}

/** Where the program of a name takes secrets, if we know of any. */
export function secretUsesOf(program: string): SecretUses | undefined {
  const table = tableHolding(program, SECRET_TABLES, SECRET_INDEX);
  const entry = entryNamed(program, table);
  return entry && { uses: [entry].flat(), ignoresCase: table === WINDOWS_TABLE };
}
