import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { HookCommand } from '../../harnesses/hook-command.ts';
import { unixLauncher, windowsLauncher } from '../../harnesses/launcher.ts';
import type { Runtime } from '../../model/stores.ts';
import type { Guard } from '../guard.ts';

/** The arguments with which the guard answers a harness's hook. */
export function hookArguments({ stores }: Guard, harness: string): string[] {
  return ['hook', '--harness', harness, '--guard-home', stores.folder];
}

/** What a harness is to run as its hook. */
export function hookCommand(guard: Guard, harness: string): HookCommand {
  const { folder: guardHome, runtime } = guard.stores;
  const args = hookArguments(guard, harness);
  return process.platform === 'win32'
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', runtime.launcher, ...args], guardHome }
    : { command: runtime.launcher, args, guardHome };
}

/** The text of the launcher that starts a runtime with this Node. */
export function launcherText(guard: Guard, { boot, runFolder }: Runtime): string {
  const facts = { node: process.execPath, boot, runFolder, guardHome: guard.stores.folder, home: guard.userHome };
  if (process.platform === 'win32') return windowsLauncher({ ...facts, shIsBash: false });
  return unixLauncher({
    ...facts,
    shIsBash: process.platform === 'darwin' || basename(realpathSync('/bin/sh')) === 'bash',
  });
}
