import { setImmediate } from 'node:timers/promises';
import type { RecordReader } from '../../model/search.ts';
import type { RecordSearch, Remasking } from '../../model/stores.ts';
import type { JournalFiles } from '../journal.ts';
import { readJournalStep, rewriteIfDue } from './catch-up.ts';
import type { Database } from './database.ts';
import { IndexFile } from './index-file.ts';
import { IndexReader } from './index-reader.ts';
import { addTrigramsStep } from './trigrams.ts';

/** A SQLite index of the journal, which whoever reads it brings up to date. */
export class SearchIndex implements RecordSearch {
  private readonly file: IndexFile;

  constructor(
    path: string,
    private readonly journal: JournalFiles,
  ) {
    this.file = new IndexFile(path);
  }

  reader(remasking: Remasking, onBacklog?: () => void): RecordReader {
    return new IndexReader(this.file, this.journal, remasking, onBacklog);
  }

  async readAhead(remasking: Remasking, isWanted: () => boolean): Promise<void> {
    // With nothing to read, no index is made.
    if (this.journal.sizes().size === 0) return;
    await rewriteIfDue(remasking, isWanted);
    const step = (database: Database): boolean =>
      readJournalStep(database, this.journal, remasking.mask) || addTrigramsStep(database);
    while (isWanted() && this.file.use(step)) await setImmediate();
  }

  discardIfOutdated(): void {
    this.file.discardIfOutdated();
  }

  discard(): void {
    this.file.discard();
  }
}
