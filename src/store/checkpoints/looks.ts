import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseIfJson } from '../../formats/json.ts';
import type { PendingLook } from '../../model/checkpoint.ts';
import { pendingLook } from '../../model/checkpoint.ts';
import { lazy } from '../../model/lazy.ts';
import type { PendingLookStore } from '../../model/stores.ts';
import { namesIn, PRIVATE_FILE, readIfPresent, unlessMissing } from '../../system/files.ts';

const lookSchema = lazy(pendingLook);

/** One file for each, named `<owner's process id>-<call's id>`. */
export class PendingLookFiles implements PendingLookStore {
  constructor(
    private readonly folder: string,
    private readonly prepare: (folder: string) => void,
  ) {}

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
    const rename = (): boolean => {
      renameSync(this.pathOf(look, owner), this.pathOf(look));
      return true;
    };
    return unlessMissing(rename) ?? false;
  }

  isOwn(look: PendingLook): boolean {
    return existsSync(this.pathOf(look));
  }

  remove(look: PendingLook, owner?: number): void {
    rmSync(this.pathOf(look, owner), { force: true });
  }

  private pathOf({ id }: PendingLook, owner = process.pid): string {
    return join(this.folder, `${owner}-${id}`);
  }
}
