import type { Policies } from '../../model/settings.ts';
import type { CleanOptions } from '../interpreter/effect.ts';
import type { Disk } from '../interpreter/files.ts';
import type { Machine } from '../paths/machine.ts';
import type { Target } from '../paths/target.ts';

/** What would be lost, as paths or descriptions; undefined when the look failed or was too large. */
export type Loss = readonly string[] | undefined;

/** The questions that rules may put to the disk and to git. */
export interface Host extends Disk {
  /** Content within a target that git cannot restore and a build cannot regenerate. */
  unsavedWork(target: Target): Loss;
  /** No paths means the whole repository. */
  uncommittedEdits(folder: string, paths: readonly Target[], staged: boolean): Loss;
  untrackedFiles(folder: string, paths: readonly Target[], options: CleanOptions): Loss;
  /** One stash entry, or all of them. */
  stashes(folder: string, entry: string | undefined): Loss;
  /** Commits that only this branch holds, and that it would no longer hold at `movedTo`. */
  orphanedCommits(folder: string, branch: string, movedTo: string | undefined): Loss;
  branchNames(folder: string): { readonly current?: string; readonly main?: string };
  /** True when git holds the file as it is now, or holds this one entry of it. */
  isCommitted(path: string, entry: string | undefined): boolean;
}

/** All that a verdict depends on, besides the call. */
export interface ReviewContext {
  readonly machine: Machine;
  /** The canonical folder that the call runs in, and any others that it may run in. */
  readonly folder: string;
  readonly otherFolders?: readonly string[];
  readonly policies: Policies;
  /** Absent in static mode. */
  readonly host?: Host;
  /** Whether secrets in the tool's output will be masked before the model sees them. */
  readonly masksOutput: boolean;
  /** The first of the guard's own masks in a text. Absent where the call carries none. */
  strayMask?(text: string): string | undefined;
}
