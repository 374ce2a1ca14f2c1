import { lazy } from '../../../model/lazy.ts';
import { words } from '../../word-lists.ts';
import { dataSecrets } from './data.ts';
import type { SecretTable, SecretUse } from './declare.ts';
import { machineSecrets } from './machine.ts';
import { serviceSecrets } from './services.ts';
import { windowsSecrets } from './windows.ts';

const windowsTable = lazy(windowsSecrets);
/** Each is built when a search first gets as far, so the one with the most used programs comes first. */
const TABLES = [lazy(serviceSecrets), lazy(machineSecrets), lazy(dataSecrets), windowsTable];

export interface SecretUses {
  readonly uses: readonly SecretUse[];
  readonly ignoresCase: boolean;
}

/** Where the program of a name takes secrets, if we know of any. */
export function secretUsesOf(program: string): SecretUses | undefined {
  for (const table of TABLES) {
    const entry = entryIn(table(), program);
    if (entry) return { uses: [entry].flat(), ignoresCase: table === windowsTable };
  }
  return undefined;
}

function entryIn(table: SecretTable, program: string): SecretTable[string] | undefined {
  const key = Object.keys(table).find((names) => names.includes(program) && words(names).includes(program));
  return key === undefined ? undefined : table[key];
}
