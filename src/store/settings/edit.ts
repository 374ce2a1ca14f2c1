import { existsSync, realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parseToml } from '../../formats/toml.ts';
import type { TomlChange } from '../../formats/toml-edit.ts';
import { withTomlChange } from '../../formats/toml-edit.ts';
import { UserError } from '../../model/errors.ts';
import { readIfPresent, writeAtomically } from '../../system/files.ts';
import type { GuardHome } from '../guard-home.ts';
import { keepAsLastValid, SETTINGS_FILE } from './load.ts';
import { parseSettings } from './parse.ts';

/** Changes one key of the settings file, keeping its comments and order. Nothing is written unless the result is valid. */
export function changeSetting(home: GuardHome, change: TomlChange): void {
  const path = home.path(SETTINGS_FILE);
  const before = readIfPresent(path) ?? '';
  parseToml(before, path);
  const text = withTomlChange(before, change);
  const settings: Record<string, unknown> = parseSettings(text, path);
  const stated = (change.table ? Object(settings[change.table]) : settings)[change.key];
  if (!isDeepStrictEqual(stated, change.value))
    throw new UserError(`Could not change ${change.key} in ${path}; edit the file by hand.`);
  writeAtomically(existsSync(path) ? realpathSync(path) : path, text);
  keepAsLastValid(home, { text, settings });
}
