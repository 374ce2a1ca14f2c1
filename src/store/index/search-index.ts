import { closeSync, openSync, rmSync, statSync } from 'node:fs';
import { verdictEvent } from '../events.ts';
import { makePrivateFolder } from '../files.ts';
import type { GuardHome } from '../guard-home.ts';
import type { GuardEvent } from '../records.ts';
import { catchUp } from './catch-up.ts';
import { Database, isDamage, type Parameter } from './database.ts';
import { type InventoryEntry, type ReceiptEntry, searchable } from './entries.ts';

/** The trigram index cannot find anything shorter. */
const SHORTEST_INDEXED_WORD = 3;
const MAX_WORDS = 64;

export interface Filter {
  /** Words that must all occur, in any order. */
  readonly text?: string;
  /** As stored: sanitized. */
  readonly workspace?: string;
  readonly harness?: string;
}

export interface ReceiptFilter extends Filter {
  readonly actions?: readonly string[];
  readonly since?: string;
  readonly until?: string;
  /** Only those recorded after the receipt with this id. */
  readonly after?: string;
  readonly idPrefix?: string;
  readonly digits?: string;
  readonly hidesOwnTools?: boolean;
}

/** Answers questions about the journal. Every answer includes what was written a moment ago. */
export class SearchIndex {
  private open: { readonly database: Database; readonly inode: number } | undefined;
  private readonly path: string;

  constructor(private readonly home: GuardHome) {
    this.path = home.path('index.db');
  }

  /** Newest first, unless told otherwise. */
  receipts(filter: ReceiptFilter, limit: number, direction: 'ASC' | 'DESC' = 'DESC'): ReceiptEntry[] {
    const { from, order, parameters } = receiptQuery(filter);
    const sql = `SELECT entry ${from} ORDER BY ${order} ${direction} LIMIT CAST(? AS INTEGER)`;
    return this.rows<{ entry: string }>(sql, [...parameters, limit]).map(({ entry }) => JSON.parse(entry));
  }

  countReceipts(filter: ReceiptFilter = {}): number {
    const { from, parameters } = receiptQuery(filter);
    return this.rows<{ count: number }>(`SELECT count(*) AS count ${from}`, parameters)[0]?.count ?? 0;
  }

  /** Newest first. Verdicts are kept as receipts, and the rest as events of their own. */
  events(name: string | undefined, limit: number): (GuardEvent & { readonly id: string })[] {
    const receipts = name === undefined || name === 'verdict' ? this.receipts({}, limit) : [];
    const sql =
      'SELECT number, entry FROM events WHERE name = coalesce(?, name) ORDER BY number DESC LIMIT CAST(? AS INTEGER)';
    const others = this.rows<{ number: number; entry: string }>(sql, [name ?? null, limit]);
    const events = [
      ...others.map(({ number, entry }) => ({ ...JSON.parse(entry), id: `event-${number}` })),
      ...receipts.map((receipt) => ({ ...verdictEvent(receipt), id: receipt.id })),
    ];
    return events.sort((one, other) => other.time.localeCompare(one.time)).slice(0, limit);
  }

  /** Most recently changed first. */
  inventory({ text, workspace, harness }: Filter = {}): InventoryEntry[] {
    const words = wordsOf(text);
    const rows = this.rows<{ search: string; entry: string }>('SELECT search, entry FROM inventory ORDER BY key', []);
    const entries = rows
      .filter(({ search }) => words.every((word) => search.includes(word)))
      .map(({ entry }): InventoryEntry => JSON.parse(entry));
    return entries
      .filter((entry) => workspace === undefined || entry.workspace === '' || entry.workspace === workspace)
      .filter((entry) => harness === undefined || entry.harness === harness)
      .sort((one, other) => other.lastChanged.localeCompare(one.lastChanged));
  }

  private rows<Row>(sql: string, parameters: readonly Parameter[]): Row[] {
    const query = (): Row[] => {
      const database = this.database();
      catchUp(database, this.home);
      return database.rows<Row>(sql, parameters);
    };
    try {
      return query();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.discard();
      return query();
    }
  }

  private database(): Database {
    const inode = statSync(this.path, { throwIfNoEntry: false })?.ino;
    if (this.open && this.open.inode === inode) return this.open.database;
    this.open?.database.close();
    this.open = undefined;
    makePrivateFolder(this.home.folder);
    // SQLite would make the file readable by everyone. Closing a descriptor drops locks, so never open an existing one.
    if (inode === undefined) closeSync(openSync(this.path, 'a', 0o600));
    this.open = { database: new Database(this.path), inode: statSync(this.path).ino };
    return this.open.database;
  }

  /** The next question rebuilds it. */
  discard(): void {
    this.open?.database.close();
    this.open = undefined;
    for (const suffix of ['', '-wal', '-shm']) rmSync(this.path + suffix, { force: true });
  }
}

function wordsOf(text = ''): string[] {
  return [
    ...new Set(
      searchable(text)
        .split(/[\s\0]+/)
        .filter(Boolean),
    ),
  ];
}

function receiptQuery(filter: ReceiptFilter): { from: string; order: string; parameters: Parameter[] } {
  const conditions = ['1'];
  const parameters: Parameter[] = [];
  const demand = (condition: string, value: Parameter | undefined): void => {
    if (value === undefined) return;
    conditions.push(condition);
    parameters.push(value);
  };

  const words = wordsOf(filter.text);
  if (words.length > MAX_WORDS) throw new RangeError(`a search takes at most ${MAX_WORDS} words`);
  const indexed = words.filter((word) => [...word].length >= SHORTEST_INDEXED_WORD);
  if (indexed.length > 0)
    demand('receipt_text MATCH ?', indexed.map((word) => `"${word.replaceAll('"', '""')}"`).join(' '));
  for (const word of words.filter((each) => !indexed.includes(each))) demand('instr(receipts.search, ?)', word);
  demand('workspace = ?', filter.workspace);
  demand('harness = ?', filter.harness);
  demand('action IN (SELECT value FROM json_each(?))', filter.actions && JSON.stringify(filter.actions));
  demand('time >= ?', filter.since);
  demand('time < ?', filter.until);
  demand('number > coalesce((SELECT number FROM receipts WHERE id = ?), 0)', filter.after);
  demand('digits = ?', filter.digits);
  demand('id >= ?', filter.idPrefix);
  demand('id < ?', filter.idPrefix && `${filter.idPrefix}~`);
  demand('own = ?', filter.hidesOwnTools ? 0 : undefined);

  const tables = indexed.length > 0 ? 'receipt_text CROSS JOIN receipts ON number = receipt_text.rowid' : 'receipts';
  return {
    from: `FROM ${tables} WHERE ${conditions.join(' AND ')}`,
    order: indexed.length > 0 ? 'receipt_text.rowid' : 'number',
    parameters,
  };
}
