import { existsSync } from 'node:fs';
import { shellQuoted } from '../../formats/shell-words.ts';
import type { GuardHome } from '../../store/guard-home.ts';

/** A command that starts this guard from any shell, even if the package is not on the `PATH`. */
export function guardCommand(home: GuardHome): string {
  const quoted = (path: string): string => {
    if (process.platform === 'win32') return path.includes(' ') ? `"${path}"` : path;
    const belowHome = path.slice(home.userHome.length + 1);
    return path.startsWith(`${home.userHome}/`) ? `~/${shellQuoted(belowHome)}` : shellQuoted(path);
  };
  if (existsSync(home.launcher)) return quoted(home.launcher);
  return home.options.program ? `node ${quoted(home.options.program)}` : 'hol-guard';
}
