import { hostname, userInfo } from 'node:os';
import type { Environment } from '../model/caller.ts';
import { attempt } from '../model/errors.ts';

export function accountName(): string {
  // A container's user often has no name.
  return attempt(() => userInfo().username) ?? `uid ${process.getuid?.()}`;
}

export function deviceName(): string {
  return hostname();
}

export function homeFolderOf(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || userInfo().homedir;
}
