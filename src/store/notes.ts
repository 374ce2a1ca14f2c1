import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NoteStore, NoteTopic } from '../model/stores.ts';
import { DAY_MS } from '../model/time.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE, readIfPresent } from '../system/files.ts';
import type { TakenFiles } from './taken.ts';

const KEPT_MS = 7 * DAY_MS;
const LONGEST_KEY = 200;
/** What some file system refuses in a name, or might: all but digits, letters and a few marks. */
const UNSAFE_IN_NAME = /[^\w;=@[\]^`]/gu;

/** One small file for each note. */
export class NoteFiles implements NoteStore {
  constructor(
    private readonly folder: string,
    private readonly taken: TakenFiles,
  ) {}

  leave(topic: NoteTopic, key: string, text = ''): void {
    if (!existsSync(this.folder)) makePrivateFolder(this.folder);
    writeFileSync(this.pathOf(topic, key), text, { mode: PRIVATE_FILE });
  }

  append(topic: NoteTopic, key: string, text: string): void {
    if (!existsSync(this.folder)) makePrivateFolder(this.folder);
    appendFileSync(this.pathOf(topic, key), text, { mode: PRIVATE_FILE });
  }

  read(topic: NoteTopic, key: string): string | undefined {
    return readIfPresent(this.pathOf(topic, key));
  }

  take(topic: NoteTopic, key: string): string | undefined {
    return this.taken.take(this.pathOf(topic, key));
  }

  /** Some notes are never taken, as when a prompt is refused and no event tells of it. */
  removeOld(): void {
    for (const name of namesIn(this.folder)) {
      const path = join(this.folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(path, { force: true });
    }
  }

  private pathOf(topic: NoteTopic, key: string): string {
    return join(this.folder, `${topic}-${key.slice(-LONGEST_KEY).replace(UNSAFE_IN_NAME, '_')}`);
  }
}
