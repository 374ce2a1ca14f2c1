import { SECRET_TABLES } from './secrets/tables.ts';
import { indexOfTables } from './table-search.ts';
import { PROGRAM_TABLES } from './tables.ts';

export const PROGRAM_INDEX: readonly string[] = indexOfTables(PROGRAM_TABLES);

export const SECRET_INDEX: readonly string[] = indexOfTables(SECRET_TABLES);
