import type { InventoryEntry } from './inventory.ts';
import type { ReceiptEntry } from './receipt-entry.ts';
import type { GuardEvent } from './records.ts';
import type { Redacted } from './redacted.ts';

export interface Filter {
  /** Words that must all occur, in any order. */
  readonly text?: string;
  readonly workspace?: Redacted;
  readonly harness?: string;
}

export interface ReceiptFilter extends Filter {
  readonly actions?: readonly string[];
  readonly since?: string;
  readonly until?: string;
  /** Only those recorded after the receipt with this id. */
  readonly after?: string;
  readonly idPrefix?: string;
  /** The digits of a public id. */
  readonly digits?: string;
  readonly hidesOwnTools?: boolean;
}

export type Order = 'newest-first' | 'oldest-first';

export type EventEntry = GuardEvent & { readonly id: string };

/** Answers one request's questions about the records. It sees all that was written before its first question. */
export interface RecordReader {
  receipts(filter: ReceiptFilter, limit: number, order?: Order): Promise<ReceiptEntry[]>;
  countReceipts(filter?: ReceiptFilter): Promise<number>;
  /** Newest first. */
  events(name: string | undefined, limit: number): Promise<EventEntry[]>;
  /** Most recently changed first. */
  inventory(filter?: Filter): Promise<InventoryEntry[]>;
}
