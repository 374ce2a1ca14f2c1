import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type { HookCommand } from '../../harnesses/hook-command.ts';
import { unixLauncher, windowsLauncher } from '../../harnesses/launcher.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { makePrivateFolder, readIfPresent, writeAtomically } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';

const IS_WINDOWS = process.platform === 'win32';

export function hookCommand(home: GuardHome, harness: string): HookCommand {
  const args = ['hook', '--harness', harness, '--guard-home', home.folder];
  return IS_WINDOWS
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', home.launcher, ...args], guardHome: home.folder }
    : { command: home.launcher, args, guardHome: home.folder };
}

/** Copies the built guard from `source` into the guard home, beside the copy in use. Returns the script that starts it. */
export function copyRuntime(home: GuardHome, source: string): string {
  const version = fingerprint(source);
  const folder = home.path('runtime', version);
  if (!existsSync(folder) || fingerprint(folder) !== version) {
    placeFolder(folder, (draft) => {
      for (const bundle of bundlesIn(source)) cpSync(join(source, bundle), join(draft, bundle));
    });
  }
  const modules = join(folder, 'node_modules');
  if (!existsSync(join(modules, 'libsql'))) placeFolder(modules, (draft) => copyPackage('libsql', source, draft));
  return join(folder, 'boot.cjs');
}

/** A folder takes its place only once it is full, so a killed install leaves none half done. */
function placeFolder(folder: string, fill: (draft: string) => void): void {
  const draft = `${folder}.${process.pid}.draft`;
  makePrivateFolder(draft);
  fill(draft);
  rmSync(folder, { recursive: true, force: true });
  renameSync(draft, folder);
}

/** Points the launcher at a copy, in one step, so that every call meets either the old guard or the new. */
export function switchRuntime(home: GuardHome, boot: string): void {
  const [version, previous] = [basename(dirname(boot)), currentRuntime(home)];
  const shIsBash = process.platform === 'darwin' || (!IS_WINDOWS && basename(realpathSync('/bin/sh')) === 'bash');
  const facts = { node: process.execPath, boot, guardHome: home.folder, home: home.userHome, shIsBash };
  writeAtomically(home.launcher, IS_WINDOWS ? windowsLauncher(facts) : unixLauncher(facts), 0o700);
  if (version === previous) return;
  // Plugins that run inside a harness find the runtime by this file.
  writeAtomically(home.path('bin', 'runtime'), version);

  // The version before stays until the next upgrade, for any hook or server that is running from it.
  const stale = readdirSync(home.path('runtime')).filter((name) => name !== version && name !== previous);
  for (const name of stale) rmSync(home.path('runtime', name), { recursive: true, force: true });
}

export function currentRuntime(home: GuardHome): string {
  return readIfPresent(home.path('bin', 'runtime')) ?? '';
}

/** What to tell a user whose harnesses run another build than the one in `source`. */
export function upgradeNotices(home: GuardHome, source: string): string[] {
  const installed = currentRuntime(home);
  const isOther = installed !== '' && installed !== fingerprint(source);
  return isOther
    ? ['The installed guard is another version than this one. "hol-guard doctor --repair" replaces it.']
    : [];
}

export function removeRuntime(home: GuardHome): void {
  rmSync(home.launcher, { force: true });
  rmSync(home.path('bin', 'runtime'), { force: true });
  rmSync(home.path('runtime'), { recursive: true, force: true });
}

function bundlesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.cjs'))
    .sort();
}

function fingerprint(folder: string): string {
  const bundles = bundlesIn(folder).map((bundle) => readFileSync(join(folder, bundle)));
  return sha256(Buffer.concat(bundles)).slice(0, 12);
}

/** Copies a package with those of its dependencies that are installed; libsql's native code cannot be bundled. */
function copyPackage(name: string, from: string, destination: string): void {
  const candidates = createRequire(join(from, 'index.js')).resolve.paths(name) ?? [];
  const found = candidates
    .map((modules) => join(modules, name))
    .find((path) => statSync(path, { throwIfNoEntry: false }));
  if (!found) return;
  const folder = realpathSync(found);
  cpSync(folder, join(destination, name), { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies }))
    copyPackage(dependency, folder, destination);
}
