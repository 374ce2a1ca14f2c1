import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import type { Harness } from '../../harnesses/harness.ts';
import { UserError } from '../../model/errors.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import type { Installation } from '../../store/machine-record.ts';
import { now } from '../../system/clock.ts';
import { makePrivateFolder, readIfPresent, removeDraftsOf, writeAtomically } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { findProgram } from '../../system/programs.ts';
import { realPath } from '../review/workspace.ts';
import { probeFailure } from './health.ts';
import { copyRuntime, hookCommand, removeRuntime, switchRuntime } from './runtime.ts';

/** A change to one config file. Undefined stands for a file that does not exist. */
export interface Plan {
  readonly harness: Harness;
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

export function planInstall(home: GuardHome, harness: Harness): Plan {
  const path = harness.configPath({ home: home.userHome, env: process.env });
  const before = readConfig(path);
  return { harness, path, before, after: harness.withGuard(before, path, hookCommand(home, harness.name)) };
}

/** If nothing has changed since the install, the plan is the file as it was before, byte for byte. */
export function planUninstall(home: GuardHome, harness: Harness): Plan {
  const installation = home.record()?.installations[harness.name];
  const path = installation?.configPath ?? harness.configPath({ home: home.userHome, env: process.env });
  const before = readConfig(path);
  if (before === undefined) return { harness, path, before, after: undefined };

  const backup = installation?.backupPath && readIfPresent(installation.backupPath);
  const isUntouched =
    installation?.installedHash === sha256(before) && (!installation.backupPath || backup !== undefined);
  return { harness, path, before, after: isUntouched ? backup : harness.withoutGuard(before, path) };
}

/** Installs the runtime from `source`, proves that it denies, and only then changes the launcher and the config. */
export function applyInstall(home: GuardHome, { harness, path, before, after = '' }: Plan, source: string): void {
  makePrivateFolder(home.folder);
  chmodSync(home.folder, 0o700);
  const demand = (failure: string | undefined): void => {
    if (failure) throw new UserError(`${failure} ${path} was not changed.`);
  };
  const boot = copyRuntime(home, source);
  demand(probeFailure(home, harness, boot));
  switchRuntime(home, boot);
  demand(probeFailure(home, harness));

  const known = home.record()?.installations[harness.name];
  const keepsBackup =
    known?.configPath === path && before !== undefined && (before === after || known.installedHash === sha256(before));
  const backupPath = keepsBackup
    ? known.backupPath
    : saveBackup(home, harness, before && harness.withoutGuard(before, path));
  const ownFiles = harness.ownFiles?.(path, hookCommand(home, harness.name)) ?? {};
  const files = [path, ...Object.keys(ownFiles)];
  // They are recorded before they are made, in case this is killed in between.
  const made = files.flatMap((file) => topmostMissing(dirname(file)) ?? []);
  // Two harnesses can share a folder that the first install made, and the last to leave removes it.
  const madeEarlier = Object.values(home.record()?.installations ?? {}).flatMap((each) => each.createdFolders);
  const createdFolders = [
    ...new Set([...madeEarlier.filter((top) => files.some((file) => file.startsWith(top + sep))), ...made]),
  ];
  // An unchanged config keeps its old hash: if the user has edited it since, the backup is no longer the way back.
  const installedHash = keepsBackup && before === after ? known.installedHash : sha256(after);
  saveInstallation(home, harness, {
    configPath: path,
    backupPath,
    installedHash,
    ownFiles: Object.keys(ownFiles),
    createdFolders,
    time: now(),
  });
  for (const file of files) {
    mkdirSync(dirname(file), { recursive: true });
    removeDraftsOf(file);
  }
  for (const [file, text] of Object.entries(ownFiles)) writeAtomically(file, text);
  if (after !== before) writeConfig(path, after);
}

export function applyUninstall(home: GuardHome, { harness, path, before, after }: Plan): void {
  const installation = home.record()?.installations[harness.name];
  if (after !== undefined && after !== before) writeConfig(path, after);
  if (after === undefined && before !== undefined) rmSync(realpathSync(path));
  if (!installation) return;

  const { createdFolders, ownFiles, backupPath } = installation;
  const wasMade = (folder: string): boolean => createdFolders.some((top) => folder.startsWith(top));
  for (const file of ownFiles) rmSync(file, { force: true });
  for (const file of ownFiles.filter((each) => each.endsWith('.py')))
    rmSync(join(dirname(file), '__pycache__'), { recursive: true, force: true });
  for (const file of [...ownFiles, path]) {
    removeDraftsOf(file);
    for (let folder = dirname(file); wasMade(folder); folder = dirname(folder)) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }
  if (backupPath) rmSync(backupPath, { force: true });
  if (saveInstallation(home, harness, undefined) === 0) removeRuntime(home);
}

function topmostMissing(folder: string): string | undefined {
  return existsSync(folder) ? undefined : (topmostMissing(dirname(folder)) ?? folder);
}

/** Text that is not UTF-8 could not be written back as it was. */
function readConfig(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString('utf8');
  if (!bytes.equals(Buffer.from(text)))
    throw new UserError(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`);
  return text;
}

/** Writes through a symbolic link, and keeps the file's permissions. */
function writeConfig(path: string, text: string): void {
  const file = realPath(path);
  writeAtomically(file, text, statSync(file, { throwIfNoEntry: false })?.mode ?? 0o600);
}

function saveBackup(home: GuardHome, harness: Harness, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const path = home.path('backups', harness.name);
  writeAtomically(path, text);
  return path;
}

/** Returns how many harnesses are now installed. */
function saveInstallation(home: GuardHome, harness: Harness, installation: Installation | undefined): number {
  const { [harness.name]: _replaced, ...others } = home.record()?.installations ?? {};
  const installations = installation ? { ...others, [harness.name]: installation } : others;
  home.saveRecord({
    v: 1,
    home: home.userHome,
    temp: realPath(tmpdir()),
    git: findProgram('git', process.env),
    installations,
  });
  return Object.keys(installations).length;
}
