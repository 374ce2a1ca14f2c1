import { existsSync, readFileSync, renameSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { HookAttempt } from '../model/attempt.ts';
import { makePrivateFolder, readIfPresent, unlessMissing } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';

/**
 * The notes and approvals that a call uses up. Where a second attempt may follow, each is first moved aside under the
 * call's id: no other call can get it there, and this one still does if its first attempt dies.
 */
export class TakenFiles {
  private readonly held: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly attempt?: HookAttempt,
  ) {}

  /** The text of a file that is gone afterwards. Undefined if it is not there, or another call was quicker. */
  take(path: string): string | undefined {
    if (!this.attempt) return unlessMissing(() => readAndRemove(path));
    if (!this.attempt.isRetry && !existsSync(path)) return undefined;
    const aside = join(this.folder, `taken-${this.attempt.id}-${sha256(path)}`);
    if (this.held.includes(aside)) return undefined;
    if (!existsSync(aside)) {
      makePrivateFolder(this.folder);
      unlessMissing(() => renameSync(path, aside));
    }
    const text = readIfPresent(aside);
    if (text !== undefined) this.held.push(aside);
    return text;
  }

  release(): void {
    for (const path of this.held.splice(0)) rmSync(path, { force: true });
  }
}

function readAndRemove(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, 'utf8');
  unlinkSync(path);
  return text;
}
