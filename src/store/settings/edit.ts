import { existsSync, realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { lineEndOf } from '../../formats/lines.ts';
import { parseToml } from '../../formats/toml.ts';
import { UserError } from '../../model/errors.ts';
import { plainKey } from '../../model/settings.ts';
import { readIfPresent, writeAtomically } from '../../system/files.ts';
import type { GuardHome } from '../guard-home.ts';
import { keepAsLastValid, SETTINGS_FILE } from './load.ts';
import { parseSettings } from './parse.ts';

export interface SettingChange {
  /** Absent for a key at the top of the file. */
  readonly table?: string;
  readonly key: string;
  /** Absent to remove the key. */
  readonly value?: string | readonly string[];
}

/** Changes one key of the settings file, keeping its comments and order. Nothing is written unless the result is valid. */
export function changeSetting(home: GuardHome, change: SettingChange): void {
  const path = home.path(SETTINGS_FILE);
  const before = readIfPresent(path) ?? '';
  parseToml(before, path);
  const text = edited(before, change);
  const settings: Record<string, unknown> = parseSettings(text, path);
  const stated = (change.table ? Object(settings[change.table]) : settings)[change.key];
  if (!isDeepStrictEqual(stated, change.value))
    throw new UserError(`Could not change ${change.key} in ${path}; edit the file by hand.`);
  writeAtomically(existsSync(path) ? realpathSync(path) : path, text);
  keepAsLastValid(home, { text, settings });
}

function edited(text: string, { table, key, value }: SettingChange): string {
  const lineEnd = lineEndOf(text);
  const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  const statement = `${table ? JSON.stringify(key) : key} = ${JSON.stringify(value)}`;

  const isHeader = (line: string): boolean => /^\s*\[/.test(line);
  let start = table ? lines.findIndex((line) => plainKey(line.replace(/\s|#.*/g, '')) === `[${table}]`) + 1 : 0;
  if (table && start === 0)
    start = value === undefined ? lines.length : lines.push(...(lines.length > 0 ? [''] : []), `[${table}]`);
  const next = lines.findIndex((line, at) => at >= start && isHeader(line));
  const end = next < 0 ? lines.length : next;

  const at = lines.findIndex((line, index) => index >= start && index < end && plainKey(keyOf(line)) === plainKey(key));
  if (at >= 0) {
    const comment = /\s+#[^"']*$/.exec(lines[at] ?? '')?.[0] ?? '';
    lines.splice(at, linesOfStatement(lines, at), ...(value === undefined ? [] : [statement + comment]));
  } else if (value !== undefined) {
    // A blank line or comment just above the next table belongs to that table.
    const lastUsed =
      next < 0 ? end - 1 : lines.findLastIndex((line, index) => index < end && !/^\s*(?:#|$)/.test(line));
    lines.splice(Math.max(lastUsed + 1, start), 0, statement);
  }
  return lines.map((line) => line + lineEnd).join('');
}

function keyOf(line: string): string {
  return /^\s*["']?([\w.-]+)["']?\s*=/.exec(line)?.[1] ?? '';
}

/** A list may run over several lines; the statement ends where it first parses. */
function linesOfStatement(lines: readonly string[], start: number): number {
  for (let count = 1; start + count <= lines.length; count++) {
    try {
      parseToml(lines.slice(start, start + count).join('\n'), SETTINGS_FILE);
      return count;
    } catch {
      // Not complete yet.
    }
  }
  return 1;
}
