import { shortened } from '../model/display.ts';
import type { Receipt } from '../model/records.ts';
import { now } from '../system/clock.ts';
import { newId } from '../system/ids.ts';
import type { GuardHome } from './guard-home.ts';
import { append } from './journal.ts';

/** How much of an id is shown. Any unique start of one will do. */
export const SHORT_ID = 8;
const MAX_SUMMARY = 8000;
const MAX_FIELD = 1000;

export type ReceiptDraft = Omit<Receipt, 'id' | 'time'>;

/** Redacts a receipt, and only then cuts it to length, so that no cut leaves half a secret. */
export function recordReceipt(home: GuardHome, draft: ReceiptDraft, id = newId()): Receipt {
  const clean = (text: string, length = MAX_FIELD): string => shortened(home.sanitize(text), length);
  const receipt: Receipt = {
    id,
    time: now(),
    ...draft,
    workspace: clean(draft.workspace),
    session: draft.session && clean(draft.session),
    tool: clean(draft.tool),
    summary: clean(draft.summary, MAX_SUMMARY),
    reason: draft.reason && clean(draft.reason, MAX_FIELD * 2),
  };
  append(home, { type: 'receipt', ...receipt });
  return receipt;
}
