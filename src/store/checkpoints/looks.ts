import { existsSync, renameSync, rmSync, type Stats, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseIfJson } from '../../formats/json.ts';
import type { PendingLook } from '../../model/checkpoint.ts';
import { pendingLook } from '../../model/checkpoint.ts';
import { lazy } from '../../model/lazy.ts';
import type { PendingLookStore } from '../../model/stores.ts';
import { pause } from '../../system/clock.ts';
import { doneUnlessMissing, namesIn, PRIVATE_FILE, readIfPresent, unlessMissing } from '../../system/files.ts';

const LONGEST_TICK_MS = 12;
const POLL_MS = 0.25;

const lookSchema = lazy(pendingLook);

/** One file for each, named `<owner's process id>-<call's id>`. */
export class PendingLookFiles implements PendingLookStore {
  constructor(
    private readonly folder: string,
    private readonly prepare: (folder: string) => void,
  ) {}

  nextFileTime(workspace: string): number | undefined {
    this.prepare(this.folder);
    const touched = (): Stats => {
      utimesSync(this.folder, new Date(), new Date());
      return statSync(this.folder);
    };
    const { dev, ctimeMs: start } = touched();
    if (statSync(workspace, { throwIfNoEntry: false })?.dev !== dev) return undefined;
    for (let waited = 0; waited < LONGEST_TICK_MS; waited += POLL_MS) {
      const { ctimeMs } = touched();
      if (ctimeMs > start) return ctimeMs;
      pause(POLL_MS);
    }
    return undefined;
  }

  add(look: PendingLook): void {
    this.prepare(this.folder);
    writeFileSync(this.pathOf(look), JSON.stringify(look), { mode: PRIVATE_FILE });
  }

  all(): ReturnType<PendingLookStore['all']> {
    return namesIn(this.folder).flatMap((name) => {
      const text = unlessMissing(() => readIfPresent(join(this.folder, name)));
      const look = lookSchema().safeParse(parseIfJson(text ?? '')).data;
      return look ? { look, owner: Number.parseInt(name, 10) } : [];
    });
  }

  takeOver(look: PendingLook, owner: number): boolean {
    return doneUnlessMissing(() => renameSync(this.pathOf(look, owner), this.pathOf(look)));
  }

  isOwn(look: PendingLook): boolean {
    return existsSync(this.pathOf(look));
  }

  remove(look: PendingLook): void {
    rmSync(this.pathOf(look), { force: true });
  }

  private pathOf({ id }: PendingLook, owner = process.pid): string {
    return join(this.folder, `${owner}-${id}`);
  }
}
