import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../model/errors.ts';
import type { Redacted } from '../model/redacted.ts';
import { workspaceOf } from '../system/workspace.ts';
import type { Guard } from './guard.ts';

/** The folder that the user named, else the caller's. */
export function startFolderOf({ caller }: Guard, written = '.'): string {
  const folder = resolve(caller.cwd, written);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`The workspace ${written} is not a folder.`, 'usage');
  return folder;
}

export function currentWorkspace(guard: Guard, written: string | undefined): string {
  return workspaceOf(guard.userHome, startFolderOf(guard, written));
}

/** The workspace to narrow a listing to, if one was named. It may have been deleted since. */
export function namedWorkspace(guard: Guard, written: string | undefined): string | undefined {
  return written === undefined ? undefined : workspaceOf(guard.userHome, resolve(guard.caller.cwd, written));
}

/** The same, as records hold it. */
export function workspaceFilter(guard: Guard, written: string | undefined): Redacted | undefined {
  return guard.sanitizeIfGiven(namedWorkspace(guard, written));
}
