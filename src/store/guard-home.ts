import { existsSync, linkSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Redactor } from '../redact/redactor.ts';
import { lazy } from '../text/lists.ts';
import { readIfPresent, UserError, writeAtomically } from './files.ts';
import { loadSettings } from './settings/load.ts';
import type { Settings } from './settings/schema.ts';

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

export interface HomeOptions {
  readonly guardHome?: string;
  readonly home?: string;
  /** Settings from a harness's own config, which take the place of the user's. */
  readonly overrides?: Settings;
  /** The command line's script, for messages, where no launcher has been installed. */
  readonly program?: string;
}

const KEY_BYTES = 32;

/** The guard's own folder. Nothing is created until there is something to store. */
export class GuardHome {
  readonly folder: string;
  readonly redactor = new Redactor(
    lazy(() => this.maskKey()),
    () => {
      const { unmasked_kinds: kinds, unmasked_values: values } = this.statedSettings();
      return { kinds, values };
    },
  );
  private stated: { readonly time: number; readonly settings: Settings } | undefined;
  private loaded: { readonly record: MachineRecord | undefined } | undefined;

  constructor(readonly options: HomeOptions = {}) {
    this.folder = resolve(options.guardHome ?? join(options.home ?? accountHome(), '.hol-guard'));
  }

  path(...names: string[]): string {
    return join(this.folder, ...names);
  }

  /** The small program that hooks call, which outlives any one copy of the package. */
  get launcher(): string {
    return this.path('bin', process.platform === 'win32' ? 'hol-guard.cmd' : 'hol-guard');
  }

  get userHome(): string {
    return resolve(this.options.home ?? this.record()?.home ?? accountHome());
  }

  record(): MachineRecord | undefined {
    this.loaded ??= { record: this.readRecord() };
    return this.loaded.record;
  }

  /** The settings that the store itself obeys. A long-running process sees a change within a second. */
  statedSettings(): Settings {
    if (!this.stated || Math.abs(Date.now() - this.stated.time) > 1000)
      this.stated = { time: Date.now(), settings: loadSettings(this).settings };
    return this.stated.settings;
  }

  saveRecord(record: MachineRecord): void {
    this.loaded = { record };
    writeAtomically(this.path('machine.json'), `${JSON.stringify(record, null, 2)}\n`);
  }

  /** Masks secrets and shows the home folder as `~`. Everything stored or shown goes through here. */
  sanitize(text: string): string {
    return withTilde(this.redactor.text(text), this.userHome);
  }

  private readRecord(): MachineRecord | undefined {
    const path = this.path('machine.json');
    const text = readIfPresent(path);
    if (text === undefined) return undefined;
    try {
      const record = JSON.parse(text);
      const isWhole = ({ configPath, ownFiles }: Installation): boolean => !!configPath && Array.isArray(ownFiles);
      if (
        record.v === 1 &&
        typeof record.home === 'string' &&
        Object.values<Installation>(record.installations).every(isWhole)
      )
        return record;
    } catch {
      // Reported below, with the remedy.
    }
    throw new UserError(`${path} is damaged or from a newer version. Delete it and run "hol-guard install" again.`);
  }

  private maskKey(): Uint8Array {
    const path = this.path('mask.key');
    const fresh = (): Uint8Array => process.getBuiltinModule('node:crypto').randomBytes(KEY_BYTES);
    const draft = `${path}.${process.pid}`;
    try {
      if (!existsSync(path)) {
        writeAtomically(draft, fresh());
        // Linking fails if another process got there first, so all agree on one key.
        linkSync(draft, path);
      }
    } catch {
      // Either that, or the folder is read-only; the read below tells which.
    }
    if (existsSync(draft)) rmSync(draft);
    const key = existsSync(path) ? readFileSync(path) : undefined;
    // A key that cannot be stored still masks; only the tags then differ between runs.
    return key?.length === KEY_BYTES ? key : fresh();
  }
}

function accountHome(): string {
  return process.getBuiltinModule('node:os').homedir();
}

const NAME_CHARACTERS = 'abcdefghijklmnopqrstuvwxyz0123456789_-';

/** Replaces the home folder where it stands as a whole path: not in `/home/devon` or `/mnt/home/dev`. */
function withTilde(text: string, home: string): string {
  if (dirname(home) === home) return text;
  const continuesName = (character: string | undefined): boolean =>
    !!character && NAME_CHARACTERS.includes(character.toLowerCase());
  const replace = (found: string, at: number, whole: string): string => {
    const end = at + found.length;
    return continuesName(whole[at - 1]) || continuesName(whole[whole[end] === '.' ? end + 1 : end]) ? found : '~';
  };
  return text.replaceAll(home, replace).replaceAll(home.replaceAll('\\', '/'), replace);
}
