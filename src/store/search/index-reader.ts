import { setImmediate } from 'node:timers/promises';
import { InventoryEntry } from '../../model/inventory.ts';
import { ReceiptEntry } from '../../model/receipt-entry.ts';
import { GuardEvent, verdictEvent } from '../../model/records.ts';
import type { EventEntry, Filter, Order, ReceiptFilter, RecordReader } from '../../model/search.ts';
import type { Remasking } from '../../model/stores.ts';
import type { JournalFiles } from '../journal.ts';
import { readJournalStep, rewriteIfDue } from './catch-up.ts';
import type { Database } from './database.ts';
import type { IndexFile } from './index-file.ts';
import { longWordsOf, receiptQuery, wordsOf } from './query.ts';
import { addTrigramsStep } from './trigrams.ts';

const DIRECTIONS: Readonly<Record<Order, string>> = { 'newest-first': 'DESC', 'oldest-first': 'ASC' };
/** libsql binds every number as a float. */
const LIMIT = 'LIMIT CAST(? AS INTEGER)';

/** Catches up with the journal once, in steps between which a server can do other work, and then answers. */
export class IndexReader implements RecordReader {
  /** The database that has been brought up to date. A damaged one is replaced, and then the new one has not. */
  private caughtUp: Database | undefined;
  private rewritten: Promise<void> | undefined;

  constructor(
    private readonly file: IndexFile,
    private readonly journal: JournalFiles,
    private readonly remasking: Remasking,
    private readonly onBacklog?: () => void,
  ) {}

  receipts(filter: ReceiptFilter, limit: number, order: Order = 'newest-first'): Promise<ReceiptEntry[]> {
    return this.ask((database) => {
      const query = receiptQuery(database, filter);
      const sql = `SELECT entry AS json ${query.from} ORDER BY ${query.order} ${DIRECTIONS[order]} ${LIMIT}`;
      return database.values(ReceiptEntry, sql, [...query.parameters, limit]);
    }, filter.text);
  }

  countReceipts(filter: ReceiptFilter = {}): Promise<number> {
    return this.ask((database) => {
      const { from, parameters } = receiptQuery(database, filter);
      return database.rows<{ count: number }>(`SELECT count(*) AS count ${from}`, parameters)[0]?.count ?? 0;
    }, filter.text);
  }

  /** Verdicts are kept as receipts, and the rest as events of their own. */
  async events(name: string | undefined, limit: number): Promise<EventEntry[]> {
    const receipts = name === undefined || name === 'verdict' ? await this.receipts({}, limit) : [];
    const sql = `SELECT number, entry FROM events WHERE name = coalesce(?, name) ORDER BY number DESC ${LIMIT}`;
    const rows = await this.ask((database) =>
      database.rows<{ number: number; entry: string }>(sql, [name ?? null, limit]),
    );
    const events = [
      ...rows.map(({ number, entry }) => ({ ...GuardEvent.parse(JSON.parse(entry)), id: `event-${number}` })),
      ...receipts.map((receipt) => ({ ...verdictEvent(receipt), id: receipt.id })),
    ];
    return events.sort((one, other) => other.time.localeCompare(one.time)).slice(0, limit);
  }

  async inventory({ text, workspace, harness }: Filter = {}): Promise<InventoryEntry[]> {
    const words = wordsOf(text);
    const sql = 'SELECT search, entry FROM inventory ORDER BY key';
    const rows = await this.ask((database) => database.rows<{ search: string; entry: string }>(sql));
    return rows
      .filter(({ search }) => words.every((word) => search.includes(word)))
      .map(({ entry }) => InventoryEntry.parse(JSON.parse(entry)))
      .filter((entry) => workspace === undefined || entry.workspace === '' || entry.workspace === workspace)
      .filter((entry) => harness === undefined || entry.harness === harness)
      .sort((one, other) => other.lastChanged.localeCompare(one.lastChanged));
  }

  /** Trigrams take most of the time to build, so a question that searches for no words does not wait for them. */
  private async ask<Answer>(question: (database: Database) => Answer, searchedText?: string): Promise<Answer> {
    const needsTrigrams = longWordsOf(searchedText).length > 0;
    this.rewritten ??= rewriteIfDue(this.remasking, () => {
      this.onBacklog?.();
      return true;
    });
    await this.rewritten;
    for (;;) {
      const result = this.file.use((database) => {
        const isBehind = this.readJournal(database) || (needsTrigrams && addTrigramsStep(database));
        return isBehind ? undefined : { answer: question(database) };
      });
      if (result) return result.answer;
      this.onBacklog?.();
      await setImmediate();
    }
  }

  /** Takes one step, and returns true if another may be needed. */
  private readJournal(database: Database): boolean {
    if (database !== this.caughtUp && readJournalStep(database, this.journal, this.remasking.mask)) return true;
    this.caughtUp = database;
    return false;
  }
}
