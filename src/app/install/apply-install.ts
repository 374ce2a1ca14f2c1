import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import type { Harness } from '../../harnesses/harness.ts';
import { UserError } from '../../model/errors.ts';
import type { Installation } from '../../model/installation.ts';
import { removeDraftsOf, writeAtomically } from '../../system/atomic-write.ts';
import { now } from '../../system/clock.ts';
import { makePrivateFolder, PRIVATE_FOLDER, readIfPresent } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import type { Guard } from '../guard.ts';
import { userSiteOf } from '../harnesses.ts';
import { dismissResidents } from '../resident/lifetime.ts';
import { tryResident } from '../resident/trial.ts';
import type { ConfigChange } from './config-file.ts';
import { applyConfigChange, readConfig } from './config-file.ts';
import { hookCommand, launcherText } from './hook-command.ts';
import { installationsOf, saveInstallation } from './installations.ts';
import { hookFailure, runtimeFailure } from './probes.ts';

export function planInstall(guard: Guard, harness: Harness): ConfigChange {
  const path = harness.configPath(userSiteOf(guard));
  const before = readConfig(path);
  return { harness, path, before, after: harness.withGuard(before, path, hookCommand(guard, harness.name)) };
}

/** Installs the runtime from `build`, proves that it denies, and only then changes the launcher and the config. */
export async function applyInstall(guard: Guard, change: ConfigChange, build: string): Promise<void> {
  const { harness, path } = change;
  await installRuntime(guard, change, build);

  const ownFiles = harness.ownFiles?.(path, hookCommand(guard, harness.name)) ?? {};
  const files = [path, ...Object.keys(ownFiles)];
  // They are recorded before they are made, in case this is killed in between.
  saveInstallation(guard, harness.name, {
    configPath: path,
    ...wayBack(guard, change),
    ownFiles: Object.keys(ownFiles),
    ownFileHashes: Object.fromEntries(Object.entries(ownFiles).map(([file, text]) => [file, sha256(text)])),
    createdFolders: foldersCreatedFor(guard, files),
    time: now(),
  });
  for (const file of files) {
    mkdirSync(dirname(file), { recursive: true });
    removeDraftsOf(file);
  }
  for (const [file, text] of Object.entries(ownFiles)) writeAtomically(file, text);
  applyConfigChange(change);
}

async function installRuntime(guard: Guard, { harness, path }: ConfigChange, build: string): Promise<void> {
  const { folder, runtime: runtimes } = guard.stores;
  const refuseOn = (failure: string | undefined): void => {
    if (failure) throw new UserError(`${failure} ${path} was not changed.`);
  };
  makePrivateFolder(folder);
  chmodSync(folder, PRIVATE_FOLDER);
  const runtime = runtimes.add(build);
  const launcher = launcherText(guard, runtime);
  // A launcher that stays as it is starts this runtime already, so the second probe covers both.
  if (readIfPresent(runtimes.launcher) !== launcher) refuseOn(await runtimeFailure(guard, harness, runtime));
  runtimes.switchTo(runtime, launcher);
  dismissResidents(guard, runtime);
  refuseOn(await hookFailure(guard, harness));
  await tryResident(guard, harness, runtime);
}

/** What `uninstall` needs to bring the config back as it was. */
function wayBack(
  guard: Guard,
  { harness, path, before, after = '' }: ConfigChange,
): Pick<Installation, 'backupPath' | 'installedHash'> {
  const known = installationsOf(guard)[harness.name];
  if (known?.configPath === path && before !== undefined) {
    // An unchanged config keeps its old hash: if the user has edited it since, the backup is no longer the way back.
    if (before === after) return { backupPath: known.backupPath, installedHash: known.installedHash };
    if (known.installedHash === sha256(before)) return { backupPath: known.backupPath, installedHash: sha256(after) };
  }
  const original = before && harness.withoutGuard(before, path);
  const backupPath = original === undefined ? undefined : guard.stores.installs.saveBackup(harness.name, original);
  return { backupPath, installedHash: sha256(after) };
}

/** Two harnesses can share a folder that the first install made, and the last to leave removes it. */
function foldersCreatedFor(guard: Guard, files: readonly string[]): string[] {
  const createdEarlier = Object.values(installationsOf(guard))
    .flatMap(({ createdFolders }) => createdFolders)
    .filter((top) => files.some((file) => file.startsWith(top + sep)));
  const missing = files.flatMap((file) => topmostMissing(dirname(file)) ?? []);
  return [...new Set([...createdEarlier, ...missing])];
}

function topmostMissing(folder: string): string | undefined {
  return existsSync(folder) ? undefined : (topmostMissing(dirname(folder)) ?? folder);
}
