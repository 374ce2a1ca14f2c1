import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../model/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../system/files.ts';
import { Database } from './database.ts';
import { INDEX_VERSION, versionOfIndex } from './schema.ts';

const DAMAGED = /malformed|not a database|corrupt|no such (?:table|column)|vtable constructor/i;
const UNWRITABLE = /EACCES|EPERM|EROFS|ENOSPC|readonly database|unable to open|disk is full|disk I\/O error/i;
/** SQLite's name for a private file in the temporary folder, which goes when the process does. */
const THROWAWAY = '';

/** The index on disk. It holds nothing of its own, so whatever is wrong with the file, a new one will do. */
export class IndexFile {
  private open: { readonly database: Database; readonly inode?: number } | undefined;
  private throwaway: Database | undefined;

  constructor(private readonly path: string) {}

  use<T>(work: (database: Database) => T): T {
    if (this.throwaway) return work(this.throwaway);
    try {
      return work(this.database());
    } catch (error) {
      if (DAMAGED.test(String(error))) attempt(() => this.discard());
      else if (!UNWRITABLE.test(String(error))) throw error;
      // A read-only or full disk, as in an agent's sandbox, must not hide the receipts.
      if (existsSync(this.path) || UNWRITABLE.test(String(error))) this.throwaway = new Database(THROWAWAY);
      return work(this.throwaway ?? this.database());
    }
  }

  discard(): void {
    this.close();
    for (const suffix of ['', '-wal', '-shm']) rmSync(this.path + suffix, { force: true });
  }

  /** Dropping its tables would leave their text in the file's free pages, and that text may be masked by now. */
  discardIfOutdated(): void {
    // Without SQLite there is no telling which version made it.
    if (existsSync(this.path) && !attempt(() => this.database())) this.discard();
  }

  private database(): Database {
    const database = this.connected();
    if ([0, INDEX_VERSION].includes(versionOfIndex(database))) return database;
    // Another process may have put a new file in its place already.
    if (statSync(this.path, { throwIfNoEntry: false })?.ino === this.open?.inode) this.discard();
    return this.connected();
  }

  /** Another process may have replaced the file since it was opened. */
  private connected(): Database {
    const inode = statSync(this.path, { throwIfNoEntry: false })?.ino;
    if (this.open && this.open.inode === inode) return this.open.database;
    this.close();
    makePrivateFolder(dirname(this.path));
    // SQLite would make the file readable by everyone. Closing a descriptor drops locks, so never open an existing one.
    if (inode === undefined) closeSync(openSync(this.path, 'a', PRIVATE_FILE));
    this.open = { database: new Database(this.path), inode: statSync(this.path).ino };
    return this.open.database;
  }

  private close(): void {
    this.open?.database.close();
    this.open = undefined;
  }
}
