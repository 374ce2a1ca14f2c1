import { setImmediate } from 'node:timers/promises';
import type { RecordReader } from '../../model/search.ts';
import type { RecordSearch } from '../../model/stores.ts';
import type { JournalFiles } from '../journal.ts';
import { readJournalStep } from './catch-up.ts';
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

  reader(onBacklog?: () => void): RecordReader {
    return new IndexReader(this.file, this.journal, onBacklog);
  }

  async readAhead(isWanted: () => boolean): Promise<void> {
    // With nothing to read, no index is made.
    if (this.journal.sizes().size === 0) return;
    const step = (database: Database): boolean => readJournalStep(database, this.journal) || addTrigramsStep(database);
    while (isWanted() && this.file.use(step)) await setImmediate();
  }

  discard(): void {
    this.file.discard();
  }
}
