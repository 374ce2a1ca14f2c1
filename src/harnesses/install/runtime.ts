import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { makePrivateFolder, readIfPresent, writeAtomically } from '../../store/files.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { sha256 } from '../../text/hash.ts';
import type { HookCommand } from '../hook-command.ts';
import { unixLauncher, windowsLauncher } from './launcher.ts';

const IS_WINDOWS = process.platform === 'win32';

export function hookCommand(home: GuardHome, harness: string): HookCommand {
  const args = ['hook', '--harness', harness, '--guard-home', home.folder];
  return IS_WINDOWS
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', home.launcher, ...args], guardHome: home.folder }
    : { command: home.launcher, args, guardHome: home.folder };
}

/**
 * Copies the built guard from `source` into the guard home and points the launcher at it. The copy is complete before
 * the launcher changes, so no call meets half a runtime.
 */
export function installRuntime(home: GuardHome, source: string): void {
  const version = fingerprint(source);
  const folder = home.path('runtime', version);
  if (!existsSync(folder) || fingerprint(folder) !== version) {
    const draft = `${folder}.${process.pid}.draft`;
    makePrivateFolder(draft);
    for (const bundle of bundlesIn(source)) cpSync(join(source, bundle), join(draft, bundle));
    copyPackage('libsql', source, join(draft, 'node_modules'));
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  }

  const previous = readIfPresent(home.launcher) ?? '';
  const shIsBash = process.platform === 'darwin' || (!IS_WINDOWS && basename(realpathSync('/bin/sh')) === 'bash');
  const facts = {
    node: process.execPath,
    boot: join(folder, 'boot.cjs'),
    guardHome: home.folder,
    home: home.userHome,
    shIsBash,
  };
  writeAtomically(home.launcher, IS_WINDOWS ? windowsLauncher(facts) : unixLauncher(facts), 0o700);
  // Plugins that run inside a harness find the runtime by this file.
  writeAtomically(home.path('bin', 'runtime'), version);

  // The version before stays, for any hook that is starting from it just now.
  const stale = readdirSync(home.path('runtime')).filter(
    (name) => name !== version && !previous.includes(join('runtime', name, 'boot.cjs')),
  );
  for (const name of stale) rmSync(home.path('runtime', name), { recursive: true, force: true });
}

export function currentRuntime(home: GuardHome): string {
  return readIfPresent(home.path('bin', 'runtime')) ?? '';
}

/** True when the installed runtime is a copy of the build in `source`. */
export function isRuntimeOf(home: GuardHome, source: string): boolean {
  return currentRuntime(home) === fingerprint(source);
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
