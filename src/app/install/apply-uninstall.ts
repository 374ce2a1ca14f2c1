import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Harness } from '../../harnesses/harness.ts';
import type { Installation } from '../../model/installation.ts';
import { removeDraftsOf } from '../../system/atomic-write.ts';
import { readIfPresent } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import type { Guard } from '../guard.ts';
import { userSiteOf } from '../harnesses.ts';
import { dismissResidents } from '../resident/lifetime.ts';
import type { ConfigChange } from './config-file.ts';
import { applyConfigChange, readConfig } from './config-file.ts';
import { installationsOf, saveInstallation } from './installations.ts';

/** If nothing has changed since the install, the plan is the file as it was before, byte for byte. */
export function planUninstall(guard: Guard, harness: Harness): ConfigChange {
  const installation = installationsOf(guard)[harness.name];
  const path = installation?.configPath ?? harness.configPath(userSiteOf(guard));
  const before = readConfig(path);
  if (before === undefined) return { harness, path, before, after: undefined };

  const backup = installation?.backupPath && readIfPresent(installation.backupPath);
  const hasLostBackup = installation?.backupPath !== undefined && backup === undefined;
  const isUntouched = installation?.installedHash === sha256(before) && !hasLostBackup;
  return { harness, path, before, after: isUntouched ? backup : harness.withoutGuard(before, path) };
}

export function applyUninstall(guard: Guard, change: ConfigChange): void {
  const { name } = change.harness;
  const installation = installationsOf(guard)[name];
  applyConfigChange(change);
  if (!installation) return;
  removeFilesOf(installation);
  saveInstallation(guard, name, undefined);
  if (Object.keys(installationsOf(guard)).length > 0) return;
  dismissResidents(guard);
  guard.stores.runtime.remove();
}

function removeFilesOf({ configPath, ownFiles, createdFolders, backupPath }: Installation): void {
  for (const file of ownFiles) {
    rmSync(file, { force: true });
    if (file.endsWith('.py')) rmSync(join(dirname(file), '__pycache__'), { recursive: true, force: true });
  }
  const wasCreated = (folder: string): boolean => createdFolders.some((top) => folder.startsWith(top));
  for (const file of [...ownFiles, configPath]) {
    removeDraftsOf(file);
    for (let folder = dirname(file); wasCreated(folder); folder = dirname(folder)) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }
  if (backupPath) rmSync(backupPath, { force: true });
}
