import { readFileSync } from 'node:fs';
import type { SparseCheckout } from '../../model/checkpoint.ts';
import { encodePath } from '../byte-paths.ts';
import { statsAt } from './file-states.ts';

export function patternsFileOf(gitFolder: string): string {
  return `${gitFolder}/info/sparse-checkout`;
}

/** For a checkout whose settings make it sparse. Null if it has no patterns, and so is whole. Throws if they cannot be read. */
export function readSparseCheckout(gitFolder: string, isCone: boolean): SparseCheckout | null {
  const file = patternsFileOf(gitFolder);
  const stats = statsAt(file);
  if (!stats) return null;
  if (!stats.isFile()) throw new Error(`${file} is not a plain file`);
  return { patterns: readFileSync(encodePath(file), 'latin1'), isCone };
}

export function isSameSparseCheckout(one: SparseCheckout | null, other: SparseCheckout | null): boolean {
  return one?.patterns === other?.patterns && one?.isCone === other?.isCone;
}
