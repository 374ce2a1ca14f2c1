import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import type { Harness } from '../../harnesses/harness.ts';
import { UserError } from '../../model/errors.ts';
import { writeAtomically } from '../../system/atomic-write.ts';
import { realPath } from '../../system/workspace.ts';

/** A change to a harness's config file. Undefined stands for a file that does not exist. */
export interface ConfigChange {
  readonly harness: Harness;
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** Text that is not UTF-8 could not be written back as it was. */
export function readConfig(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new UserError(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`);
  return bytes.toString('utf8');
}

/** Writes through a symbolic link, and keeps the file's permissions. */
export function applyConfigChange({ path, before, after }: ConfigChange): void {
  if (after === before) return;
  const file = realPath(path);
  if (after === undefined) rmSync(file);
  else writeAtomically(file, after, statSync(file, { throwIfNoEntry: false })?.mode);
}
