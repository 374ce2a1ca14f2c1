import type { InventoryEntry } from '../../model/inventory.ts';
import type { ReceiptEntry } from '../../model/receipt-entry.ts';
import { contractDecision } from '../../model/receipt-entry.ts';

/** The form in which text is both indexed and searched for. */
export function searchable(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

export function receiptSearchText(receipt: ReceiptEntry): string {
  const decision = contractDecision(receipt);
  const decisionWords = decision === 'deny' || decision === 'block' ? 'deny block' : decision;
  const { tool, summary, harness, action, rule, reason, workspace } = receipt;
  return searchable([tool, summary, harness, action, decisionWords, rule, reason, workspace].join('\n'));
}

export function inventorySearchText({ name, harness, type, command, args, url }: InventoryEntry): string {
  return searchable([name, harness, type, command, args?.join(' '), url].join('\n'));
}
