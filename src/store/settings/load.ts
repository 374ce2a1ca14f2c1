import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, messageOf } from '../../model/errors.ts';
import type { StatedSettings } from '../../model/settings.ts';
import { readIfPresent, writeAtomically } from '../../system/files.ts';
import type { GuardHome } from '../guard-home.ts';
import { levelOnly, parseSettings } from './parse.ts';

export const SETTINGS_FILE = 'settings.toml';
const PROJECT_SETTINGS_FILE = '.hol-guard.toml';
const LAST_VALID_FILE = 'settings.last-valid.json';
const MAX_PROJECT_SETTINGS_BYTES = 256 * 1024;

export interface Loaded {
  readonly settings: StatedSettings;
  /** Why the file was not used; it is to be shown to the user every time. */
  readonly problem?: string;
}

/** The text of the settings when they were last valid, and what it meant. */
interface LastValid {
  readonly text: string;
  readonly settings: StatedSettings;
}

/** The user's settings. A broken file falls back to its last valid copy, else to the defaults. */
export function loadSettings(home: GuardHome): Loaded {
  const loaded = loadFromFile(home);
  const { overrides } = home.options;
  if (!overrides) return loaded;
  const { settings } = loaded;
  return { ...loaded, settings: { ...settings, ...overrides, rules: { ...settings.rules, ...overrides.rules } } };
}

function loadFromFile(home: GuardHome): Loaded {
  const path = home.path(SETTINGS_FILE);
  const inherited = pythonLevel(home);
  try {
    const text = readIfPresent(path);
    if (text === undefined) return { settings: inherited };
    const known = lastValid(home);
    const settings = known?.text === text ? known.settings : parseSettings(text, path);
    if (known?.text !== text) keepAsLastValid(home, { text, settings });
    return { settings: { ...inherited, ...settings } };
  } catch (error) {
    const known = lastValid(home);
    const fallback = known ? 'its last valid copy' : 'the defaults';
    return { settings: { ...inherited, ...known?.settings }, problem: `${messageOf(error)}. Using ${fallback}.` };
  }
}

/** A project's own settings, which the rules apply only where they are stricter. */
export function loadProjectSettings(workspace: string): Loaded {
  const path = join(workspace, PROJECT_SETTINGS_FILE);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { settings: {} };
    if (!stats.isFile() || stats.size > MAX_PROJECT_SETTINGS_BYTES) throw new Error(`${path} is not a small text file`);
    return { settings: parseSettings(readIfPresent(path) ?? '', path) };
  } catch (error) {
    return { settings: {}, problem: `${messageOf(error)}. The project's settings are not applied.` };
  }
}

/** The settings themselves are sound, so a read-only folder is no reason to stop. */
export function keepAsLastValid(home: GuardHome, valid: LastValid): void {
  attempt(() => writeAtomically(home.path(LAST_VALID_FILE), JSON.stringify(valid)));
}

function lastValid(home: GuardHome): LastValid | undefined {
  const known = attempt(() => JSON.parse(readIfPresent(home.path(LAST_VALID_FILE)) ?? 'null'));
  return known?.settings ? known : undefined;
}

/** The Python hol-guard may own `config.toml` in the same folder. Only its level is read. */
function pythonLevel(home: GuardHome): StatedSettings {
  const text = attempt(() => readIfPresent(home.path('config.toml')));
  return text === undefined ? {} : (attempt(() => levelOnly(text)) ?? {});
}
