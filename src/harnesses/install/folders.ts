import { join } from 'node:path';
import type { CatalogEntry } from '../../catalog/entry.ts';
import type { Scope } from '../../model/artifact-id.ts';
import type { Environment } from '../../model/caller.ts';

/** What decides where a harness keeps the user's settings. */
export interface UserSite {
  readonly home: string;
  readonly env: Environment;
}

/** The same, with the project whose own settings count as well. */
export interface ProjectSite extends UserSite {
  readonly workspace: string;
}

export interface ScopedFolder {
  readonly scope: Scope;
  readonly folder: string;
}

/** Where one harness keeps its settings, for one user and project. */
export interface HarnessFolders extends ProjectSite {
  readonly userFolder: string;
  /** The user folder, and the project's folder if the harness has one. */
  readonly settingsFolders: readonly ScopedFolder[];
}

export function userFolderOf(entry: CatalogEntry, { home, env }: UserSite): string {
  for (const { name, subfolder = '' } of entry.folderVariables ?? []) {
    const moved = env[name];
    if (moved) return join(moved, subfolder);
  }
  const onWindows = process.platform === 'win32' ? entry.windowsUserFolder : undefined;
  return join(home, onWindows ?? entry.userFolder);
}

export function entryPathOf(entry: CatalogEntry, user: UserSite): string {
  return join(userFolderOf(entry, user), entry.entryFile);
}

/** The user folder that an entry file lies in. */
export function userFolderAbove({ entryFile }: CatalogEntry, entryPath: string): string {
  return join(entryPath, ...entryFile.split('/').map(() => '..'));
}

export function foldersOf(entry: CatalogEntry, site: ProjectSite): HarnessFolders {
  const userFolder = userFolderOf(entry, site);
  const projectFolder = entry.projectFolder && join(site.workspace, entry.projectFolder);
  return { ...site, userFolder, settingsFolders: scoped(userFolder, projectFolder) };
}

/** The user's folder and the project's, which are one when the workspace is the home folder. */
export function scoped(userFolder: string, projectFolder: string | undefined): ScopedFolder[] {
  const users: ScopedFolder = { scope: 'global', folder: userFolder };
  const hasOwnFolder = projectFolder !== undefined && projectFolder !== userFolder;
  return hasOwnFolder ? [users, { scope: 'project', folder: projectFolder }] : [users];
}
