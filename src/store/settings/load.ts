import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../text/printable.ts';
import { readIfPresent, writeAtomically } from '../files.ts';
import type { GuardHome } from '../guard-home.ts';
import { type KnownRules, parseSettings, parseToml, plainChoice } from './parse.ts';
import { LEVELS, type Settings } from './schema.ts';

export const SETTINGS_FILE = 'settings.toml';
export const PROJECT_SETTINGS_FILE = '.hol-guard.toml';
const LAST_VALID_FILE = 'settings.last-valid.toml';
const MAX_PROJECT_SETTINGS_BYTES = 256 * 1024;

export interface Loaded {
  readonly settings: Settings;
  /** Why the file was not used; it is to be shown to the user every time. */
  readonly problem?: string;
}

/** The user's settings. A broken file falls back to its last valid copy, else to the defaults. */
export function loadSettings(home: GuardHome, rules: KnownRules): Loaded {
  const path = home.path(SETTINGS_FILE);
  const inherited = pythonLevel(home);
  try {
    const text = readIfPresent(path);
    if (text === undefined) return { settings: inherited };
    const settings = parseSettings(text, path, rules);
    keepAsLastValid(home, text);
    return { settings: { ...inherited, ...settings } };
  } catch (error) {
    const lastValid = lastValidSettings(home, rules);
    const fallback = lastValid ? 'its last valid copy' : 'the defaults';
    return { settings: { ...inherited, ...lastValid }, problem: `${messageOf(error)}. Using ${fallback}.` };
  }
}

/** A project's own settings, which the rules apply only where they are stricter. */
export function loadProjectSettings(workspace: string, rules: KnownRules): Loaded {
  const path = join(workspace, PROJECT_SETTINGS_FILE);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { settings: {} };
    if (!stats.isFile() || stats.size > MAX_PROJECT_SETTINGS_BYTES) throw new Error(`${path} is not a small text file`);
    return { settings: parseSettings(readIfPresent(path) ?? '', path, rules) };
  } catch (error) {
    return { settings: {}, problem: `${messageOf(error)}. The project's settings are not applied.` };
  }
}

export function keepAsLastValid(home: GuardHome, text: string): void {
  try {
    if (readIfPresent(home.path(LAST_VALID_FILE)) !== text) writeAtomically(home.path(LAST_VALID_FILE), text);
  } catch {
    // The settings themselves are sound, so a read-only folder is no reason to stop.
  }
}

function lastValidSettings(home: GuardHome, rules: KnownRules): Settings | undefined {
  try {
    const text = readIfPresent(home.path(LAST_VALID_FILE));
    return text === undefined ? undefined : parseSettings(text, LAST_VALID_FILE, rules);
  } catch {
    return undefined;
  }
}

/** The Python hol-guard may own `config.toml` in the same folder. Only its level is read. */
function pythonLevel(home: GuardHome): Settings {
  try {
    const text = readIfPresent(home.path('config.toml'));
    const stated = text === undefined ? undefined : plainChoice(parseToml(text, 'config.toml').security_level);
    const level = LEVELS.find((each) => each === stated);
    return level ? { security_level: level } : {};
  } catch {
    return {};
  }
}
