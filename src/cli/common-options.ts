import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { workspaceOf } from '../app/review/workspace.ts';
import { UserError } from '../model/errors.ts';
import { GuardHome } from '../store/guard-home.ts';

export interface CommonOptions {
  readonly home?: string;
  readonly guardHome?: string;
  readonly workspace?: string;
  readonly json?: boolean;
}

export function homeOf({ home, guardHome }: CommonOptions): GuardHome {
  // The launcher in a guard home acts on that home.
  return new GuardHome({ home, guardHome: guardHome ?? (home ? undefined : process.env.HOL_GUARD_LAUNCHER_HOME) });
}

export function startFolderOf({ workspace = '.' }: CommonOptions): string {
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`The workspace ${workspace} is not a folder.`, 'usage');
  return resolve(workspace);
}

export function currentWorkspace(home: GuardHome, options: CommonOptions): string {
  return workspaceOf(home, startFolderOf(options));
}

/** The workspace to narrow records to, if one was given. It may have been deleted since they were made. */
export function chosenWorkspace(home: GuardHome, { workspace }: CommonOptions): string | undefined {
  return workspace === undefined ? undefined : workspaceOf(home, resolve(workspace));
}
