import { printable, shortened } from '../model/display.ts';
import type { GuardHome } from '../store/guard-home.ts';
import {
  contractDecision,
  type InventoryEntry,
  inventoryKey,
  isChangedSinceApproval,
  outcomeText,
  publicDigits,
  type ReceiptEntry,
} from '../store/search/entries.ts';
import type { SearchIndex } from '../store/search/search-index.ts';
import { HARNESS_LABELS, type Item, MAX_RESULTS, MAX_TEXT_BYTES, MAX_TITLE_LENGTH, type Payload } from './contract.ts';

/** Inventory keeps this many places in a result, however many receipts match. */
const INVENTORY_SHARE = 5;

/** The store as MCP clients see it. */
export class Records {
  private readonly scope: { readonly workspace?: string; readonly hidesOwnTools: true };

  constructor(
    private readonly home: GuardHome,
    private readonly index: SearchIndex,
    workspace?: string,
  ) {
    this.scope = { workspace: workspace && home.sanitize(workspace), hidesOwnTools: true };
  }

  counts(): { receiptCount: number; inventoryCount: number } {
    return {
      receiptCount: this.index.countReceipts(this.scope),
      inventoryCount: this.index.inventory(this.scope).length,
    };
  }

  search(query: string): Payload<'search'> {
    const filter = { ...this.scope, text: query };
    const receipts = this.index.receipts(filter, MAX_RESULTS);
    const inventory = this.index.inventory(filter).slice(0, Math.max(INVENTORY_SHARE, MAX_RESULTS - receipts.length));
    const results = [
      ...receipts.slice(0, MAX_RESULTS - inventory.length).map((receipt) => this.receiptItem(receipt)),
      ...inventory.map((entry) => this.inventoryItem(entry)),
    ].sort((one, other) => other.time.localeCompare(one.time));
    return { results, count: results.length };
  }

  fetch(id: string): Payload<'fetch'> {
    const [, kind = '', digits] = /^(receipt|inventory|artifact|device):([0-9a-f]{24})$/.exec(id) ?? [];
    if (kind === 'receipt') {
      const [receipt] = this.index.receipts({ ...this.scope, digits }, 1);
      if (receipt) return this.found(this.receiptItem(receipt), receiptFields(receipt));
    } else if (digits) {
      const entry = this.index.inventory(this.scope).find((each) => publicDigits(kind, inventoryKey(each)) === digits);
      if (entry) return this.found(this.inventoryItem(entry), inventoryFields(entry));
    }
    return {
      found: false,
      id: this.home.redactor
        .text(id)
        .replace(/[^\w:-]/g, '')
        .slice(0, 256),
      text: null,
    };
  }

  private found(item: Item, fields: Fields): Payload<'fetch'> {
    const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${this.inert(value)}` : []));
    const whole = lines.join('\n');
    const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MAX_TEXT_BYTES));
    return { found: true, ...item, text: whole.slice(0, read), truncated: read < whole.length };
  }

  /** Normalising can turn look-alike characters into a real secret, so masking comes after it. */
  private inert(text: string): string {
    return printable(this.home.redactor.text(text.normalize('NFKC')));
  }

  private receiptItem(receipt: ReceiptEntry): Item {
    return {
      id: `receipt:${publicDigits('receipt', receipt.id)}`,
      title: shortened(this.inert([receipt.tool, receipt.summary].filter(Boolean).join(': ')), MAX_TITLE_LENGTH),
      kind: 'receipt',
      harness: harnessLabel(receipt.harness),
      decision: contractDecision(receipt),
      changedSinceLastApproval: false,
      time: receipt.time,
    };
  }

  private inventoryItem(entry: InventoryEntry): Item {
    return {
      id: `inventory:${publicDigits('inventory', inventoryKey(entry))}`,
      title: shortened(this.inert(entry.name), MAX_TITLE_LENGTH) || 'Inventory item',
      kind: 'inventory',
      harness: harnessLabel(entry.harness),
      decision: 'unknown',
      changedSinceLastApproval: isChangedSinceApproval(entry),
      time: entry.lastChanged,
    };
  }
}

type Fields = Readonly<Record<string, string | undefined>>;

function harnessLabel(harness: string): Item['harness'] {
  return HARNESS_LABELS.find((label) => label === harness.replace('claude-code', 'claude')) ?? '';
}

function receiptFields(receipt: ReceiptEntry): Fields {
  return {
    Decision: receipt.action,
    Harness: receipt.harness,
    Artifact: receipt.tool,
    Outcome: outcomeText(receipt),
    Time: receipt.time,
    Workspace: receipt.workspace,
    Rule: receipt.rule,
    Severity: receipt.severity,
    Reason: receipt.reason,
    Undo: receipt.undo,
    Receipt: receipt.id,
    Command: receipt.summary,
  };
}

function inventoryFields(entry: InventoryEntry): Fields {
  return {
    Artifact: entry.name,
    Harness: entry.harness,
    Type: entry.type,
    Present: entry.present ? 'True' : 'False',
    Scope: entry.scope,
    Workspace: entry.workspace,
    Config: entry.configPath,
    'First seen': entry.firstSeen,
    'Last changed': entry.lastChanged,
    URL: entry.url,
    Command: entry.command && [entry.command, ...(entry.args ?? [])].join(' '),
  };
}
