import { lazy } from '../../../model/lazy.ts';
import { words } from '../../word-lists.ts';
import { dataSecrets } from './data.ts';
import type { SecretTable, SecretUse } from './declare.ts';
import { machineSecrets } from './machine.ts';
import { serviceSecrets } from './services.ts';
import { windowsSecrets } from './windows.ts';

const posixTable = lazy(() => ({ ...dataSecrets(), ...machineSecrets(), ...serviceSecrets() }));
const windowsTable = lazy(windowsSecrets);

export interface SecretUses {
  readonly uses: readonly SecretUse[];
  readonly ignoresCase: boolean;
}

/** Where the program of a name takes secrets, if we know of any. */
export function secretUsesOf(program: string): SecretUses | undefined {
  const posix = entryIn(posixTable(), program);
  const entry = posix ?? entryIn(windowsTable(), program);
  return entry && { uses: [entry].flat(), ignoresCase: posix === undefined };
}

function entryIn(table: SecretTable, program: string): SecretTable[string] | undefined {
  const key = Object.keys(table).find((names) => names.includes(program) && words(names).includes(program));
  return key === undefined ? undefined : table[key];
}
