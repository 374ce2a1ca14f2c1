import { setImmediate } from 'node:timers/promises';
import type { GuardEvent } from '../../model/records.ts';
import { verdictEvent } from '../events.ts';
import type { GuardHome } from '../guard-home.ts';
import { readJournalStep } from './catch-up.ts';
import type { Database, Parameter } from './database.ts';
import type { InventoryEntry, ReceiptEntry } from './entries.ts';
import { IndexFile } from './index-file.ts';
import type { Filter, ReceiptFilter } from './query.ts';
import { longWordsOf, receiptQuery, wordsOf } from './query.ts';
import { addTrigramsStep } from './trigrams.ts';

/** Answers questions about the journal. Every answer includes what was written a moment ago. */
export class SearchIndex {
  private readonly file: IndexFile;
  private current: Database | undefined;

  /** `onBacklog` is called between the steps of a catch-up that a question has to wait for. */
  constructor(
    private readonly home: GuardHome,
    private readonly onBacklog?: () => void,
  ) {
    this.file = new IndexFile(home.path('index.db'));
  }

  /** Newest first, unless told otherwise. */
  receipts(filter: ReceiptFilter, limit: number, direction: 'ASC' | 'DESC' = 'DESC'): ReceiptEntry[] {
    const rows = this.ask(filter.text, (database) => {
      const { from, order, parameters } = receiptQuery(database, filter);
      const sql = `SELECT entry ${from} ORDER BY ${order} ${direction} LIMIT CAST(? AS INTEGER)`;
      return database.rows<{ entry: string }>(sql, [...parameters, limit]);
    });
    return rows.map(({ entry }) => JSON.parse(entry));
  }

  countReceipts(filter: ReceiptFilter = {}): number {
    return this.ask(filter.text, (database) => {
      const { from, parameters } = receiptQuery(database, filter);
      return database.rows<{ count: number }>(`SELECT count(*) AS count ${from}`, parameters)[0]?.count ?? 0;
    });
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

  /** Reads any backlog in steps, between which a server can do other work, for as long as that is wanted. */
  async catchUp(isWanted: () => boolean): Promise<void> {
    while (isWanted() && this.file.use((database) => this.step(database, true))) await setImmediate();
  }

  /** Catches up in the same way, and then lets several questions share that one look at the journal. */
  async whenCurrent<T>(ask: () => T): Promise<T> {
    await this.catchUp(() => true);
    this.current = this.file.use((database) => database);
    try {
      return ask();
    } finally {
      this.current = undefined;
    }
  }

  /** The next question rebuilds it. */
  discard(): void {
    this.file.discard();
  }

  private rows<Row>(sql: string, parameters: readonly Parameter[]): Row[] {
    return this.ask(undefined, (database) => database.rows<Row>(sql, parameters));
  }

  private ask<T>(searchedText: string | undefined, question: (database: Database) => T): T {
    const usesTrigrams = longWordsOf(searchedText).length > 0;
    return this.file.use((database) => {
      while (database !== this.current && this.step(database, usesTrigrams)) this.onBacklog?.();
      return question(database);
    });
  }

  /** Trigrams take most of the time to build, so a command that does not search for words leaves them out. */
  private step(database: Database, withTrigrams: boolean): boolean {
    return readJournalStep(database, this.home) || (withTrigrams && addTrigramsStep(database));
  }
}
