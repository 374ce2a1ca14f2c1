import type { Command } from 'commander';
import { Option } from 'commander';
import { harnessNamed } from '../../catalog/index.ts';
import { toolArtifactId } from '../../model/artifact-id.ts';
import { ACTIONS, POLICY_ACTIONS } from '../../model/decision.ts';
import { counted, inertJson, printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { pruneJournal } from '../../store/journal.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { outcomeText, publicDigits, type ReceiptEntry } from '../../store/search/entries.ts';
import { addCommand, indexOf } from '../common.ts';
import { type CommonOptions, chosenWorkspace, homeOf } from '../common-options.ts';
import { parseActions, parseLimit, parseTime } from '../option-values.ts';
import { localTime, print, printJson, printTable } from '../output.ts';
import { streamReceipts } from './receipt-stream.ts';

const DEFAULT_LIMIT = 50;
const PRUNE_OPTIONS = ['before', 'json', 'home', 'guardHome'];
interface ReceiptOptions extends CommonOptions {
  readonly action?: string[];
  readonly harness?: string;
  readonly since?: string;
  readonly after?: string;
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
    .option('--after <id>', 'recorded after the receipt with this full id')
    .option('--text <words>', 'words that must all occur in the command, rule or reason')
    .addOption(
      new Option('--limit <count>', 'at most this many')
        .argParser(parseLimit)
        .default(DEFAULT_LIMIT)
        .conflicts(['jsonl', 'follow']),
    )
    .option('--jsonl', 'print every match as a line of JSON, oldest first')
    .option('--follow', 'print new receipts as they arrive, after any that --since or --after selects')
    .action(listReceipts);
  addCommand(receipts, 'prune', 'remove old receipts for good', ['receipts prune --before 90d'])
    .requiredOption('--before <time>', 'a date, or an age; whole UTC days are removed', parseTime)
    .action((_options, command: Command) => prune(command));
}

export function receiptJson(receipt: ReceiptEntry): object {
  return {
    receipt_id: receipt.id,
    timestamp: receipt.time,
    harness: receipt.harness,
    workspace: receipt.workspace,
    session_id: receipt.session ?? null,
    artifact_id: toolArtifactId(receipt.harness, receipt.tool),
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

function prune(command: Command): void {
  const options = command.optsWithGlobals<CommonOptions & { readonly before: string }>();
  // The listing's filters are accepted here too, and passing over one would remove more than was meant.
  const isGiven = (name: string): boolean => command.getOptionValueSourceWithGlobals(name) === 'cli';
  const filter = Object.keys(options).find((name) => isGiven(name) && !PRUNE_OPTIONS.includes(name));
  if (filter) throw new UserError(`prune removes whole days, and takes no --${filter}. Nothing was removed.`, 'usage');
  const home = homeOf(options);
  const removed = pruneJournal(home, options.before);
  indexOf(home).discard();
  if (options.json) printJson({ removed });
  else print(`Removed ${counted(removed, 'receipt')}.`);
}

async function listReceipts(options: ReceiptOptions): Promise<void> {
  const home = homeOf(options);
  const { action: actions, since, until, after, text, limit } = options;
  const workspace = chosenWorkspace(home, options);
  const filter = {
    actions,
    since,
    until,
    after,
    text,
    harness: options.harness && harnessNamed(options.harness),
    workspace: workspace && home.sanitize(workspace),
  };
  const index = indexOf(home);
  if (after !== undefined && index.receipts({ digits: publicDigits('receipt', after) }, 1).length === 0)
    throw new UserError(`No receipt has the id "${after}".`, 'usage');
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
    return streamReceipts(index, filter, options.follow === true, lineOf);
  }
  const receipts = index.receipts(filter, limit);
  if (options.json) printJson({ items: receipts.map(receiptJson) });
  else if (receipts.length > 0) printTable(['Id', 'Time', 'Action', 'Rule', 'Call'], receipts.map(row));
  else
    print(
      Object.values(filter).some(Boolean)
        ? 'No receipts match.'
        : 'No receipts yet. They appear once a guarded agent makes a call.',
    );
}
