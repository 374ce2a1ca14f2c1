import type { Database, Parameter } from './database.ts';
import { publicDigits, searchable } from './entries.ts';
import { TRIGRAM_LENGTH, trigramQuery } from './trigrams.ts';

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

export function wordsOf(text = ''): string[] {
  return [
    ...new Set(
      searchable(text)
        .split(/[\s\0]+/)
        .filter(Boolean),
    ),
  ];
}

export interface ReceiptQuery {
  /** The statement from `FROM` to the end of `WHERE`. */
  readonly from: string;
  /** The column by which the rows come in the order of recording. */
  readonly order: string;
  readonly parameters: readonly Parameter[];
}

/** The words that the trigram table can find. */
export function longWordsOf(text: string | undefined): string[] {
  return wordsOf(text).filter((word) => [...word].length >= TRIGRAM_LENGTH);
}

export function receiptQuery(database: Database, filter: ReceiptFilter): ReceiptQuery {
  const conditions = ['1'];
  const parameters: Parameter[] = [];
  const demand = (condition: string, value: Parameter | undefined): void => {
    if (value === undefined) return;
    conditions.push(condition);
    parameters.push(value);
  };

  const words = wordsOf(filter.text);
  if (words.length > MAX_WORDS) throw new RangeError(`a search takes at most ${MAX_WORDS} words`);
  const long = longWordsOf(filter.text);
  const usesTrigrams = long.length > 0;
  // The first table decides the order in which the others are looked at.
  let [tables, order] = ['receipts', 'receipts.number'];
  if (words.length > 0) [tables, order] = ['receipt_words CROSS JOIN receipts USING (number)', 'receipt_words.number'];
  if (usesTrigrams) [tables, order] = [`trigrams CROSS JOIN ${tables}`, 'trigrams.rowid'];

  if (usesTrigrams) demand('receipt_words.number = trigrams.rowid AND trigrams MATCH ?', trigramQuery(database, long));
  for (const word of words) {
    // `LIKE` goes through a whole table a third faster, but limits the length of its pattern.
    if (long.includes(word)) demand('instr(receipt_words.search, ?)', word);
    else demand("receipt_words.search LIKE ? ESCAPE '!'", `%${word.replace(/[%_!]/g, '!$&')}%`);
  }
  demand('workspace = ?', filter.workspace);
  demand('harness = ?', filter.harness);
  demand('action IN (SELECT value FROM json_each(?))', filter.actions && JSON.stringify(filter.actions));
  demand('time >= ?', filter.since);
  demand('time < ?', filter.until);
  demand(
    `${order} > coalesce((SELECT number FROM receipts WHERE digits = unhex(?)), 0)`,
    filter.after && publicDigits('receipt', filter.after),
  );
  demand('digits = unhex(?)', filter.digits);
  demand('instr(id, ?) = 1', filter.idPrefix);
  demand('own = ?', filter.hidesOwnTools ? 0 : undefined);
  return { from: `FROM ${tables} WHERE ${conditions.join(' AND ')}`, order, parameters };
}
