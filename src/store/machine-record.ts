import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { isJsonObject } from '../model/json.ts';
import { readIfPresent } from '../system/files.ts';

export const MACHINE_FILE = 'machine.json';

/** What `install` noted about one harness, so that `uninstall` can undo exactly that. */
export interface Installation {
  readonly configPath: string;
  /** A copy of the config from before the install; absent when there was none. */
  readonly backupPath?: string;
  /** SHA-256 of the config as the install left it. */
  readonly installedHash: string;
  /** Files that the install added beside the config. */
  readonly ownFiles: readonly string[];
  /** The topmost folders that the install had to make. */
  readonly createdFolders: readonly string[];
  readonly time: string;
}

/** Facts noted at install, because a project can set the environment that a hook runs in. */
export interface MachineRecord {
  readonly v: 1;
  readonly home: string;
  readonly temp: string;
  readonly git?: string;
  readonly installations: Readonly<Record<string, Installation>>;
}

export function readMachineRecord(path: string): MachineRecord | undefined {
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  const record = Object(parseIfJson(text));
  const isWhole = (installation: unknown): boolean =>
    isJsonObject(installation) && !!installation.configPath && Array.isArray(installation.ownFiles);
  const hasInstallations = isJsonObject(record.installations) && Object.values(record.installations).every(isWhole);
  if (record.v === 1 && typeof record.home === 'string' && hasInstallations) return record;
  throw new UserError(`${path} is damaged or from a newer version. Delete it and run "hol-guard install" again.`);
}
