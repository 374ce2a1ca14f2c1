import { join, resolve } from 'node:path';
import { lazy } from '../engine/lazy.ts';
import { withTilde } from '../engine/paths/tilde.ts';
import { Redactor } from '../engine/redact/redactor.ts';
import type { StatedSettings } from '../model/settings.ts';
import { accountHome } from '../system/account.ts';
import { writeAtomically } from '../system/files.ts';
import type { MachineRecord } from './machine-record.ts';
import { MACHINE_FILE, readMachineRecord } from './machine-record.ts';
import { maskKeyAt } from './mask-key.ts';
import { loadSettings } from './settings/load.ts';

export interface HomeOptions {
  readonly guardHome?: string;
  readonly home?: string;
  /** Settings from a harness's own config, which take the place of the user's. */
  readonly overrides?: StatedSettings;
  /** The command line's script, for messages, where no launcher has been installed. */
  readonly program?: string;
}

const LONGEST_SANITIZED = 64 * 1024;

/** The guard's own folder. Nothing is created until there is something to store. */
export class GuardHome {
  readonly folder: string;
  readonly redactor = new Redactor(
    lazy(() => maskKeyAt(this.path('mask.key'))),
    () => {
      const { unmasked_kinds: kinds, unmasked_values: values } = this.statedSettings();
      return { kinds, values };
    },
  );
  private stated: { readonly time: number; readonly settings: StatedSettings } | undefined;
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
    this.loaded ??= { record: readMachineRecord(this.path(MACHINE_FILE)) };
    return this.loaded.record;
  }

  /** The settings that the store itself obeys. A long-running process sees a change within a second. */
  statedSettings(): StatedSettings {
    if (!this.stated || Math.abs(Date.now() - this.stated.time) > 1000)
      this.stated = { time: Date.now(), settings: loadSettings(this).settings };
    return this.stated.settings;
  }

  saveRecord(record: MachineRecord): void {
    this.loaded = { record };
    writeAtomically(this.path(MACHINE_FILE), `${JSON.stringify(record, null, 2)}\n`);
  }

  /** Masks secrets and shows the home folder as `~`. Everything stored or shown goes through here. */
  readonly sanitize = (text: string): string => {
    const { redactor } = this;
    if (text.length <= LONGEST_SANITIZED) return withTilde(redactor.text(text), this.userHome);
    // Nothing is kept at such a length. The hash keeps two long texts apart, which grants rely on.
    return `${withTilde(redactor.excerpt(text, 0, LONGEST_SANITIZED), this.userHome)}… ${redactor.digest(text)}`;
  };
}
