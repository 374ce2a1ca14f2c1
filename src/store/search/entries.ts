import type { Answer, Artifact, Receipt } from '../../model/records.ts';
import { sha256 } from '../../system/hash.ts';

export interface ReceiptEntry extends Receipt {
  readonly answer?: Answer;
}

export interface InventoryEntry extends Artifact {
  readonly harness: string;
  /** Empty for an artifact that applies to every workspace. */
  readonly workspace: string;
  readonly present: boolean;
  readonly firstSeen: string;
  readonly lastSeen: string;
  readonly lastChanged: string;
  /** The artifact as it was when last approved, and when that was. */
  readonly approved?: Artifact & { readonly time: string };
}

/** The 24 digits by which MCP clients know an entry. */
export function publicDigits(kind: string, internalId: string): string {
  return sha256(`${kind}:${internalId}`).slice(0, 24);
}

/** An artifact's id names its harness; a project's also needs the workspace to be unique. */
export function inventoryKey({ id, workspace }: Pick<InventoryEntry, 'id' | 'workspace'>): string {
  return workspace === '' ? id : `${id}@${workspace}`;
}

/** The decision in the words of `guard-mcp.v1`, which has none for an ask. */
export function contractDecision({ action, answer }: ReceiptEntry): 'allow' | 'warn' | 'deny' | 'block' {
  if (action !== 'ask') return action;
  return answer?.outcome === 'ran' ? 'warn' : 'block';
}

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

export function outcomeText({ action, answer, liftedBy }: ReceiptEntry): string {
  if (liftedBy) return `allowed: approved by ${liftedBy}`;
  const decided = { allow: 'allowed', warn: 'allowed, with a warning', ask: 'asked', deny: 'denied' }[action];
  if (!answer) return action === 'ask' ? 'asked, and has not run' : decided;
  const answered = {
    ran: `approved by ${answer.by} in the harness's prompt, and ran`,
    refused: `rejected by ${answer.by} in the harness's prompt`,
    approved: `approved by ${answer.by} with the CLI`,
    rejected: `rejected by ${answer.by} with the CLI`,
    expired: 'and the request expired',
    unattended: 'with nobody to answer',
  }[answer.outcome];
  return `${decided}, ${answered}${answer.reason ? ` (${answer.reason})` : ''}`;
}

export function isChangedSinceApproval({ approved, hash }: InventoryEntry): boolean {
  return approved !== undefined && approved.hash !== hash;
}
