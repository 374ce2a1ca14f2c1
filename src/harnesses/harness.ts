import type { HarnessName } from '../catalog/index.ts';
import type { Environment } from '../model/caller.ts';
import type { Artifact } from '../model/records.ts';
import type { Collector } from './collector.ts';
import type { HookCommand } from './hook-command.ts';

/** What decides where a harness keeps the user's settings. */
export interface UserSite {
  readonly home: string;
  readonly env: Environment;
}

/** The same, with the project whose own settings count as well. */
export interface ProjectSite extends UserSite {
  readonly workspace: string;
}

/** The guard must deny this. It names no real device, and is only ever judged. */
export const PROBE_COMMAND = 'mkfs /dev/hol-guard-probe';

export interface Detection {
  /** The harness has settings, or its program is on the `PATH`. */
  readonly isPresent: boolean;
  readonly hasProgram: boolean;
  readonly configPaths: readonly string[];
  readonly artifacts: readonly Artifact[];
  /** Files that could not be read, by name and cause. */
  readonly warnings: readonly string[];
}

/** Where one harness keeps its settings, and how the guard gets into them. */
export interface Harness {
  readonly name: HarnessName;
  readonly title: string;
  readonly program: string;
  /** Its user-level folder. */
  folder(home: string): string;
  /** The file in that folder that shows the harness to be present, where the folder alone does not. */
  readonly presenceFile?: string;
  /** The engine runs inside the harness. */
  readonly isInProcess?: boolean;
  /** The user-level file that takes the guard's entry. */
  configPath(user: UserSite): string;
  /** The config's text with the guard's entry in it. Throws, naming the line, on a config that the harness would discard. */
  withGuard(text: string | undefined, path: string, hook: HookCommand): string;
  /** Files that are the guard's alone, by path. */
  ownFiles?(configPath: string, hook: HookCommand): Readonly<Record<string, string>>;
  /** Undefined where the whole file is the guard's. */
  withoutGuard(text: string, path: string): string | undefined;
  /** Reasons why the harness would not run the guard in this workspace, though the entry is in place. */
  obstacles?(folders: ProjectSite, configPath: string): string[];
  detect(found: Collector, folders: ProjectSite): void;
  /** A payload that the guard must deny. */
  probe(cwd: string): object;
}
