import type { Command } from 'commander';
import { RULES } from '../../engine/rules/index.ts';
import { UserError } from '../../model/errors.ts';
import type { InventoryEntry, ReceiptEntry } from '../../store/search/entries.ts';
import { inventoryKey, outcomeText, publicDigits } from '../../store/search/entries.ts';
import { addCommand, indexOf } from '../common.ts';
import type { CommonOptions } from '../common-options.ts';
import { homeOf } from '../common-options.ts';
import { localTime, printFields, printJson } from '../output.ts';
import { inventoryJson, launchOf } from './inventory.ts';
import { receiptJson } from './receipts.ts';
import { showRule } from './rules.ts';

export function addExplain(program: Command): void {
  addCommand(program, 'explain <id>', 'show one receipt, inventory item or rule in full', [
    'explain 3f9a1c2e',
    'explain git.discard',
  ]).action(explain);
}

function explain(id: string, options: CommonOptions): void {
  const rule = RULES.find((each) => each.id === id);
  if (rule) {
    showRule(rule, options);
    return;
  }
  const index = indexOf(homeOf(options));
  const artifact = index
    .inventory()
    .find((entry) => entry.id === id || `inventory:${publicDigits('inventory', inventoryKey(entry))}` === id);
  if (artifact) {
    showArtifact(artifact, options);
    return;
  }
  const filter = id.startsWith('receipt:') ? { digits: id.slice('receipt:'.length) } : { idPrefix: id.toLowerCase() };
  const [receipt, another] = id === '' ? [] : index.receipts(filter, 2);
  if (another) throw new UserError(`More than one receipt starts with "${id}". Give more of the id.`, 'usage');
  if (!receipt)
    throw new UserError(
      `No receipt, inventory item or rule has the id "${id}". To judge a command, use "hol-guard command explain".`,
      'usage',
    );
  showReceipt(receipt, options);
}

function showReceipt(receipt: ReceiptEntry, { json }: CommonOptions): void {
  const safer = RULES.find(({ id }) => id === receipt.rule)?.safer;
  if (json) {
    printJson({
      artifact: null,
      latest_receipt: receiptJson(receipt),
      latest_diff: null,
      advisories: safer ? [safer[0]] : [],
    });
    return;
  }
  printFields({
    Receipt: receipt.id,
    Time: localTime(receipt.time),
    Harness: receipt.harness,
    Workspace: receipt.workspace,
    Tool: receipt.tool,
    Call: receipt.summary,
    Action: receipt.action,
    Outcome: outcomeText(receipt),
    Rule: receipt.rule && [receipt.rule, receipt.severity].filter(Boolean).join(', '),
    Reason: receipt.reason,
    Undo: receipt.undo,
    Safer: safer?.join(' For example: '),
  });
}

function showArtifact(entry: InventoryEntry, { json }: CommonOptions): void {
  if (json) {
    printJson({ artifact: inventoryJson(entry), latest_receipt: null, latest_diff: null, advisories: [] });
    return;
  }
  printFields({
    Artifact: entry.id,
    Name: entry.name,
    Type: entry.type,
    Workspace: entry.workspace,
    Config: entry.configPath,
    Runs: launchOf(entry),
    Present: entry.present ? 'yes' : 'no',
    'First seen': localTime(entry.firstSeen),
    'Last changed': localTime(entry.lastChanged),
  });
}
