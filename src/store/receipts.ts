import { rmSync } from 'node:fs';
import { shortened } from '../text/printable.ts';
import { now } from '../text/time.ts';
import { recordEvent } from './events.ts';
import { readIfPresent, writeAtomically } from './files.ts';
import type { GuardHome } from './guard-home.ts';
import { append } from './journal.ts';
import type { Receipt } from './records.ts';

const MAX_SUMMARY = 8000;
const MAX_FIELD = 1000;

export type ReceiptDraft = Omit<Receipt, 'id' | 'time'>;

/** Ids only have to differ, and loading `node:crypto` would slow every call. */
export function newId(): string {
  const digits = (): string =>
    Math.floor(Math.random() * 2 ** 32)
      .toString(16)
      .padStart(8, '0');
  return digits() + digits() + digits() + digits();
}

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

function pendingPath(home: GuardHome, callId: string): string {
  return home.path('pending', callId.replace(/[^\w-]/g, '_').slice(-200));
}

/** Notes that a call was put to the harness's own prompt, whose answer the guard does not see. */
export function awaitOutcome(home: GuardHome, callId: string, receipt: string): void {
  writeAtomically(pendingPath(home, callId), receipt);
}

/** Records that a call ran, if it was one that had been asked about. */
export function recordRun(home: GuardHome, harness: string, callId: string): void {
  const path = pendingPath(home, callId);
  const receipt = readIfPresent(path);
  if (receipt === undefined) return;
  append(home, { type: 'outcome', time: now(), receipt, outcome: 'ran' });
  rmSync(path, { force: true });
  recordEvent(home, { name: 'approval', harness, details: { outcome: 'ran', receipt } });
}
