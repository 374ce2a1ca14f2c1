import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseIfJson } from '../../formats/json.ts';
import { attempt, messageOf } from '../../model/errors.ts';
import type { LoadedSettings } from '../../model/settings.ts';
import { StatedSettings } from '../../model/settings.ts';
import type { SettingsStore } from '../../model/stores.ts';
import { writeAtomically } from '../../system/atomic-write.ts';
import { readIfPresent } from '../../system/files.ts';
import { realPath } from '../../system/workspace.ts';
import { levelOnly, parseSettings } from './parse.ts';

const PROJECT_FILE = '.hol-guard.toml';
const MAX_PROJECT_BYTES = 256 * 1024;

/** The text of the settings when they were last valid, and what it meant. */
const LastValid = z.object({ text: z.string(), settings: StatedSettings });
type LastValid = z.infer<typeof LastValid>;

interface SettingsPaths {
  readonly own: string;
  readonly lastValid: string;
  /** The Python hol-guard may own this file. Only its level is read. */
  readonly python: string;
}

export class SettingsFiles implements SettingsStore {
  readonly path: string;

  constructor(private readonly paths: SettingsPaths) {
    this.path = paths.own;
  }

  load(): LoadedSettings {
    const inherited = this.pythonLevel();
    try {
      return { stated: { ...inherited, ...this.ownSettings() } };
    } catch (error) {
      const lastValid = this.lastValid();
      const fallback = lastValid ? 'its last valid copy' : 'the defaults';
      return { stated: { ...inherited, ...lastValid?.settings }, problem: `${messageOf(error)}. Using ${fallback}.` };
    }
  }

  loadProject(workspace: string): LoadedSettings {
    const path = join(workspace, PROJECT_FILE);
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return { stated: {} };
      if (!stats.isFile() || stats.size > MAX_PROJECT_BYTES) throw new Error(`${path} is not a small text file`);
      return { stated: parseSettings(readFileSync(path, 'utf8'), path) };
    } catch (error) {
      return { stated: {}, problem: `${messageOf(error)}. The project's settings are not applied.` };
    }
  }

  text(): string {
    return readIfPresent(this.path) ?? '';
  }

  save(text: string, check: (stated: StatedSettings) => void): void {
    const settings = parseSettings(text, this.path);
    check(settings);
    writeAtomically(realPath(this.path), text);
    this.keepAsLastValid({ text, settings });
  }

  private ownSettings(): StatedSettings {
    const text = readIfPresent(this.path);
    if (text === undefined) return {};
    const lastValid = this.lastValid();
    if (lastValid?.text === text) return lastValid.settings;
    const settings = parseSettings(text, this.path);
    this.keepAsLastValid({ text, settings });
    return settings;
  }

  private lastValid(): LastValid | undefined {
    return attempt(() => LastValid.parse(parseIfJson(readFileSync(this.paths.lastValid, 'utf8'))));
  }

  /** The settings themselves are sound, so a read-only folder is no reason to stop. */
  private keepAsLastValid(valid: LastValid): void {
    attempt(() => writeAtomically(this.paths.lastValid, JSON.stringify(valid)));
  }

  private pythonLevel(): StatedSettings {
    return (existsSync(this.paths.python) && attempt(() => levelOnly(readFileSync(this.paths.python, 'utf8')))) || {};
  }
}
