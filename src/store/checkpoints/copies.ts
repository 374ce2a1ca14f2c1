import {
  chmodSync,
  constants,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../model/errors.ts';
import type { CopyStore } from '../../model/stores.ts';
import { placeAtomically, withDraftOf } from '../../system/atomic-write.ts';
import { encodePath } from '../../system/byte-paths.ts';
import { doneUnlessMissing, PRIVATE_FILE, readIfPresent } from '../../system/files.ts';
import { gitBlobId, gitBlobIdOfFile } from '../../system/hash.ts';

/**
 * One file for each content. Its modification time is when a checkpoint last needed it, so that nothing has to count
 * references. Copies are not flushed, which would be slow for many files: a damaged one is noticed by its hash.
 */
export class CopyFiles implements CopyStore {
  /** Since this store was opened, or last pruned. */
  bytesAdded = 0;

  constructor(
    readonly folder: string,
    /** Format 1 has a folder of its own, since a guard of that version removes every copy there that it does not know. */
    readonly formatOneFolder: string,
    private readonly droppedStamp: string,
    private readonly prepare: (folder: string) => void,
  ) {}

  keep(content: Uint8Array, id = gitBlobId(content)): string {
    const path = this.pathOf(id);
    const isKept = statSync(path, { throwIfNoEntry: false })?.size === content.length && this.renew(id);
    if (isKept) return id;
    this.prepare(this.folder);
    placeAtomically(path, (draft) => writeFileSync(draft, content, { mode: PRIVATE_FILE }));
    this.bytesAdded += content.length;
    return id;
  }

  keepFile(path: string): string {
    this.prepare(this.folder);
    return withDraftOf(this.pathOf('large'), (draft) => {
      copyFileSync(encodePath(path), draft, constants.COPYFILE_FICLONE);
      chmodSync(draft, PRIVATE_FILE);
      // The copy is hashed, since the file itself may be changing.
      const id = gitBlobIdOfFile(draft);
      this.bytesAdded += statSync(draft).size;
      renameSync(draft, this.pathOf(id));
      this.renew(id);
      return id;
    });
  }

  renew(id: string): boolean {
    const time = new Date();
    return doneUnlessMissing(() => utimesSync(this.pathOf(id), time, time));
  }

  content(id: string): Buffer | undefined {
    const readIn = (folder: string): Buffer | undefined => attempt(() => readFileSync(`${folder}/${id}`));
    const content = readIn(this.folder) ?? readIn(this.formatOneFolder);
    return content && gitBlobId(content, id) === id ? content : undefined;
  }

  drop(ids: Iterable<string>): void {
    for (const id of ids) {
      for (const folder of [this.folder, this.formatOneFolder]) rmSync(join(folder, id), { force: true });
    }
    this.noteDrop();
  }

  noteDrop(): void {
    this.prepare(this.folder);
    writeFileSync(this.droppedStamp, String(Date.now()), { mode: PRIVATE_FILE });
  }

  droppedAt(): number {
    return Number(readIfPresent(this.droppedStamp) ?? 0);
  }

  private pathOf(id: string): string {
    return `${this.folder}/${id}`;
  }
}
