import { unite } from '../../interpreter/folders.ts';
import { UNKNOWN } from '../../paths/resolve.ts';

/** The folders that the shell may be in after a command, by its status. Both are empty when it does not return. */
export interface Outcome {
  readonly ok: readonly string[];
  readonly failed: readonly string[];
}

/** The outcome of `exit`, and of a command that is never reached. */
export const DOES_NOT_RETURN: Outcome = { ok: [], failed: [] };
/** The outcome of a command that may have gone to any folder. */
export const ANYWHERE: Outcome = { ok: [UNKNOWN], failed: [UNKNOWN] };

export function mayReturn({ ok, failed }: Outcome): boolean {
  return ok.length > 0 || failed.length > 0;
}

/** The folders that the shell may be in, whatever the status. */
export function foldersOf({ ok, failed }: Outcome): readonly string[] {
  return unite(ok, failed);
}
