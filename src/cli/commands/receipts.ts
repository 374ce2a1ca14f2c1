import { type Command, InvalidArgumentError } from 'commander';
import { POLICY_ACTIONS } from '../../harnesses/hook.ts';
import { harnessNamed } from '../../harnesses/names.ts';
import { RULES } from '../../rules/index.ts';
import { ACTIONS } from '../../rules/policy.ts';
import { UserError } from '../../store/files.ts';
import {
  type InventoryEntry,
  inventoryKey,
  outcomeText,
  publicDigits,
  type ReceiptEntry,
} from '../../store/index/entries.ts';
import { SearchIndex } from '../../store/index/search-index.ts';
import { pruneJournal } from '../../store/journal.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { plainChoice } from '../../store/settings/parse.ts';
import { counted } from '../../text/counted.ts';
import { printable } from '../../text/printable.ts';
import { addCommand, localTime, parseLimit } from '../common.ts';
import { type CommonOptions, chosenWorkspace, homeOf } from '../common-options.ts';
import { inertJson, print, printFields, printJson, printTable } from '../output.ts';
import { inventoryJson, launchOf } from './inventory.ts';
import { streamReceipts } from './receipt-stream.ts';
import { showRule } from './rules.ts';

const DEFAULT_LIMIT = 50;
const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

interface ReceiptOptions extends CommonOptions {
  readonly action?: string[];
  readonly harness?: string;
  readonly since?: string;
  readonly until?: string;
  readonly text?: string;
  readonly jsonl?: boolean;
  readonly follow?: boolean;
  readonly limit: number;
}

export function addReceipts(program: Command): void {
  const examples = ['receipts --action ask,deny --since 2h', 'receipts --text "git push" --limit 5 --json'];
  const receipts = addCommand(program, 'receipts', 'list reviewed calls, newest first', examples)
    .option('--action <actions>', `only these, separated by commas: ${ACTIONS.join(', ')}`, parseActions)
    .option('--harness <name>', 'only this harness')
    .option('--since <time>', 'from this date, or this long ago (30m, 2h, 7d)', parseTime)
    .option('--until <time>', 'before this date, or this long ago', parseTime)
    .option('--text <words>', 'words that must all occur in the command, rule or reason')
    .option('--limit <count>', 'at most this many', parseLimit, DEFAULT_LIMIT)
    .option('--jsonl', 'print every match as a line of JSON, oldest first')
    .option('--follow', 'print new receipts as they arrive')
    .action(listReceipts);
  addCommand(receipts, 'prune', 'remove old receipts for good', ['receipts prune --before 90d'])
    .requiredOption('--before <time>', 'a date, or an age; whole UTC days are removed', parseTime)
    .action((_options, command: Command) => prune(command.optsWithGlobals()));
  addCommand(program, 'explain <id>', 'show one receipt, inventory item or rule in full', [
    'explain 3f9a1c2e',
    'explain git.discard',
  ]).action(explain);
}

function parseActions(text: string): string[] {
  const actions = text.split(',').map((each) => String(plainChoice(each)));
  if (!actions.every((action) => ACTIONS.some((known) => known === action)))
    throw new InvalidArgumentError(`Use ${ACTIONS.join(', ')}.`);
  return actions;
}

function parseTime(text: string): string {
  const [, count, unit = ''] = /^(\d{1,6})([smhdw])$/i.exec(text) ?? [];
  // A date alone is midnight where the user is, as the times in the listing are.
  const dated = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  const time = count ? Date.now() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0) : dated;
  if (Number.isNaN(time))
    throw new InvalidArgumentError(
      'Use a date such as 2027-01-31 or 2027-01-31T09:00, or an age such as 30m, 2h or 7d.',
    );
  return new Date(time).toISOString();
}

function receiptJson(receipt: ReceiptEntry): object {
  return {
    receipt_id: receipt.id,
    timestamp: receipt.time,
    harness: receipt.harness,
    workspace: receipt.workspace,
    session_id: receipt.session ?? null,
    artifact_id: `${receipt.harness}:tool:${receipt.tool}`,
    artifact_name: receipt.tool,
    policy_decision: POLICY_ACTIONS[receipt.action],
    action: receipt.action,
    outcome: outcomeText(receipt),
    undo: receipt.undo ?? null,
    rule_id: receipt.rule ?? null,
    severity: receipt.severity ?? null,
    reason: receipt.reason ?? null,
    raw_command_text: receipt.summary,
    changed_capabilities: [],
    scanner_evidence: [],
  };
}

function prune(options: CommonOptions & { readonly before: string }): void {
  const home = homeOf(options);
  const removed = pruneJournal(home, options.before);
  new SearchIndex(home).discard();
  if (options.json) printJson({ removed });
  else print(`Removed ${counted(removed, 'receipt')}.`);
}

async function listReceipts(options: ReceiptOptions): Promise<void> {
  const home = homeOf(options);
  const { action: actions, since, until, text, limit } = options;
  const workspace = chosenWorkspace(home, options);
  const filter = {
    actions,
    since,
    until,
    text,
    harness: options.harness && harnessNamed(options.harness),
    workspace: workspace && home.sanitize(workspace),
  };
  const row = ({ id, time, action, rule = '', tool, summary }: ReceiptEntry): string[] => [
    id.slice(0, SHORT_ID),
    localTime(time),
    action,
    rule,
    `${tool}: ${summary}`,
  ];

  if (options.jsonl || options.follow) {
    const lineOf = (receipt: ReceiptEntry): string =>
      options.jsonl || options.json ? inertJson(receiptJson(receipt)) : printable(row(receipt).join('  '));
    return streamReceipts(new SearchIndex(home), filter, options.follow === true, lineOf);
  }
  const receipts = new SearchIndex(home).receipts(filter, limit);
  if (options.json) printJson({ items: receipts.map(receiptJson) });
  else if (receipts.length > 0) printTable(['Id', 'Time', 'Action', 'Rule', 'Call'], receipts.map(row));
  else
    print(
      Object.values(filter).some(Boolean)
        ? 'No receipts match.'
        : 'No receipts yet. They appear once a guarded agent makes a call.',
    );
}

function explain(id: string, options: CommonOptions): void {
  const rule = RULES.find((each) => each.id === id);
  if (rule) {
    showRule(rule, options);
    return;
  }
  const index = new SearchIndex(homeOf(options));
  const artifact = index
    .inventory()
    .find((entry) => entry.id === id || `inventory:${publicDigits('inventory', inventoryKey(entry))}` === id);
  if (artifact) {
    showArtifact(artifact, options);
    return;
  }
  const filter = id.startsWith('receipt:') ? { digits: id.slice('receipt:'.length) } : { idPrefix: id.toLowerCase() };
  const [receipt, another] = id === '' ? [] : index.receipts(filter, 2);
  if (another) throw new UserError(`More than one receipt starts with "${id}". Give more of the id.`, 2);
  if (!receipt)
    throw new UserError(
      `No receipt, inventory item or rule has the id "${id}". To judge a command, use "hol-guard command explain".`,
      2,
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
