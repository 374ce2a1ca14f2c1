import WINDOWS_LAUNCHER from './install/launcher.cmd?raw';
import UNIX_LAUNCHER from './install/launcher.sh?raw';
import { filled } from './install/templates.ts';

export interface LauncherFacts {
  readonly node: string;
  readonly boot: string;
  readonly guardHome: string;
  readonly home: string;
  /** Bash, even as `sh`, takes options and functions from the environment unless started with `-p`. */
  readonly shIsBash: boolean;
}

/** The script that harnesses call. It stays at one path, whatever becomes of Node or the package. */
export function unixLauncher({ node, boot, guardHome, home, shIsBash }: LauncherFacts): string {
  const script = filled(UNIX_LAUNCHER, 'sh', { node, boot, guardHome, home });
  return shIsBash ? script.replace('#!/bin/sh', '#!/bin/sh -p') : script;
}

export function windowsLauncher({ node, boot, guardHome }: LauncherFacts): string {
  return filled(WINDOWS_LAUNCHER, 'cmd', { node, boot, guardHome });
}
