import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { ReceiptEntry } from '../../store/search/entries.ts';
import type { ReceiptFilter } from '../../store/search/query.ts';
import type { SearchIndex } from '../../store/search/search-index.ts';

const PAGE = 1000;
const POLL_MS = 250;

/** Prints a line for every receipt that matches, oldest first. To follow is never to end. */
export async function streamReceipts(
  index: SearchIndex,
  filter: ReceiptFilter,
  follows: boolean,
  lineOf: (receipt: ReceiptEntry) => string,
): Promise<void> {
  // A reader that has gone away, as `head` does, ends the stream.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  const newest = (): string | undefined => index.receipts({}, 1)[0]?.id;
  const skipsEarlier = follows && filter.after === undefined && filter.since === undefined;
  let after = skipsEarlier ? newest() : filter.after;
  for (;;) {
    const lookedAt = newest();
    const page = index.receipts({ ...filter, after }, PAGE, 'ASC');
    after = page.at(-1)?.id ?? lookedAt;
    if (!process.stdout.write(page.map((receipt) => `${lineOf(receipt)}\n`).join('')))
      await once(process.stdout, 'drain');
    if (page.length === PAGE) continue;
    if (!follows) return;
    await setTimeout(POLL_MS);
  }
}
