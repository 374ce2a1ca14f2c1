import type { Artifact } from '../store/records.ts';
import type { HarnessName } from './names.ts';

export interface Folders {
  readonly home: string;
  readonly workspace: string;
}

/** The program and arguments that a harness is to run as its hook. */
export interface HookCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly guardHome: string;
}

/** The guard must deny this. It names no real device, and is only ever judged. */
export const PROBE_COMMAND = 'mkfs /dev/hol-guard-probe';

export interface Detection {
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
  /** The user-level file that takes the guard's entry. */
  configPath(home: string): string;
  /** The config's text with the guard's entry in it. Throws, naming the line, on a config that the harness would discard. */
  withGuard(text: string | undefined, path: string, hook: HookCommand): string;
  /** Files that are the guard's alone, by path. */
  ownFiles(configPath: string, hook: HookCommand): Readonly<Record<string, string>>;
  withoutGuard(text: string, path: string): string;
  /** Reasons why the harness would not run the guard in this workspace, though the entry is in place. */
  obstacles(folders: Folders, configPath: string, hook: HookCommand): string[];
  detect(folders: Folders): Detection;
  /** A payload that the guard must deny. */
  probe(cwd: string): object;
}
