import { setTimeout } from 'node:timers/promises';
import { harnessNamed } from '../catalog/index.ts';
import { UserError } from '../model/errors.ts';
import { publicDigits } from '../model/public-id.ts';
import type { ReceiptEntry } from '../model/receipt-entry.ts';
import type { EventEntry, ReceiptFilter, RecordReader } from '../model/search.ts';
import { bestEffort } from './best-effort.ts';
import type { Guard } from './guard.ts';
import { workspaceFilter } from './workspace.ts';

const PAGE = 1000;
const POLL_MS = 250;

/** A filter as a person gives it. */
export interface ReceiptSearch
  extends Pick<ReceiptFilter, 'actions' | 'since' | 'until' | 'after' | 'text' | 'harness'> {
  readonly workspace?: string;
}

/** Newest first. */
export async function listReceipts(guard: Guard, search: ReceiptSearch, limit: number): Promise<ReceiptEntry[]> {
  const records = guard.records();
  return records.receipts(await filterOf(guard, records, search), limit);
}

/** Gives every receipt that matches, oldest first, a page at a time. One that follows goes on with new ones for ever. */
export async function* streamReceipts(
  guard: Guard,
  search: ReceiptSearch,
  { follows }: { readonly follows: boolean },
): AsyncIterable<ReceiptEntry[]> {
  const filter = await filterOf(guard, guard.records(), search);
  const skipsEarlier = follows && filter.after === undefined && filter.since === undefined;
  let after = skipsEarlier ? await newestId(guard.records()) : filter.after;
  for (;;) {
    const records = guard.records();
    const newest = await newestId(records);
    const page = await records.receipts({ ...filter, after }, PAGE, 'oldest-first');
    // Without a match, all up to the newest has been looked at.
    after = page.at(-1)?.id ?? newest;
    if (page.length > 0) yield page;
    if (page.length === PAGE) continue;
    if (!follows) return;
    await setTimeout(POLL_MS);
  }
}

/** Removes the receipts of the days that ended before a time, and counts them. */
export function pruneReceipts({ stores }: Guard, before: string): number {
  const removed = stores.journal.prune(before);
  stores.search.discard();
  return removed;
}

/** Does any rewrite that is due, and returns what to tell the user if it fails. */
export function rewriteRecords(guard: Guard): readonly string[] {
  return bestEffort('mask earlier records again', () => [...guard.remasking.rewrite()]).notices;
}

export function listEvents(guard: Guard, name: string | undefined, limit: number): Promise<EventEntry[]> {
  return guard.records().events(name, limit);
}

async function newestId(records: RecordReader): Promise<string | undefined> {
  const [newest] = await records.receipts({}, 1);
  return newest?.id;
}

async function filterOf(guard: Guard, records: RecordReader, search: ReceiptSearch): Promise<ReceiptFilter> {
  const { harness, workspace, after } = search;
  const filter = { ...search, harness: harness && harnessNamed(harness), workspace: workspaceFilter(guard, workspace) };
  if (after !== undefined && (await records.countReceipts({ digits: publicDigits('receipt', after) })) === 0)
    throw new UserError(`No receipt has the id "${after}".`, 'usage');
  return filter;
}
