import { words } from '../word-lists.ts';
import { PROGRAM_TABLES } from './tables.ts';

/** For each of `PROGRAM_TABLES`, the names in it, with a space on both sides of each. */
export const TABLE_NAMES: readonly string[] = PROGRAM_TABLES.map(
  (table) => ` ${Object.keys(table()).flatMap(words).join(' ')} `,
);
