import { type Command, Option } from 'commander';
import { guardCommand } from '../../app/guard-command.ts';
import type { Drift } from '../../app/inventory/drift.ts';
import { diffHarness } from '../../app/inventory/drift.ts';
import { billOfMaterials } from '../../app/inventory/inventory.ts';
import { checkLaunch } from '../../app/inventory/launch.ts';
import { driftJson, inventoryJson, launchJson } from '../../app/python-json/inventory.ts';
import { counted } from '../../model/display.ts';
import { shortId } from '../../model/ids.ts';
import { launchOf } from '../../model/inventory.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, printTable, warn } from '../output.ts';

const SHOWN_HASH_DIGITS = 12;

interface RunOptions extends CommonOptions {
  readonly dryRun?: boolean;
  readonly arg: readonly string[];
}

export function addDrift(program: Command): void {
  addCommand(program, {
    usage: 'diff <harness>',
    description: 'show what a harness loads that has changed since it was approved',
    examples: ['diff codex'],
  }).action(diff);
  addCommand(program, {
    usage: 'run <harness> [args...]',
    description: 'start a harness, unless what it loads is new or has changed',
    examples: ['run codex --dry-run', 'run claude-code -- -p "Fix the build"'],
  })
    .option('--dry-run', 'check, and do not start it')
    .option(
      '--arg <argument>',
      'one argument for the harness',
      (arg: string, earlier: string[]) => [...earlier, arg],
      [],
    )
    .action(run);
  addCommand(program, {
    usage: 'abom',
    description: 'export all that the harnesses load',
    examples: ['abom --format json'],
  })
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(abom);
}

function printChanges(changes: readonly Drift[]): void {
  const row = ({ entry, fields }: Drift): string[] => {
    const before = entry.approved && launchOf(entry.approved);
    const after = launchOf(entry);
    return [
      entry.id,
      fields.join(', '),
      entry.scan ?? '',
      before && before !== after ? `${before} -> ${after}` : after,
    ];
  };
  printTable(['Artifact', 'Change', 'Scan', 'Runs'], changes.map(row));
}

async function diff(name: string, options: CommonOptions): Promise<void> {
  const { harness, drift, warnings } = await diffHarness(guardFor(options), name, options.workspace);
  warn(...warnings);
  const changes = drift.filter(({ fields }) => fields.length > 0);
  if (options.json) printJson({ harness, artifacts: drift.map(driftJson) });
  else if (changes.length > 0) printChanges(changes);
  else print('Nothing has changed since it was approved.');
}

async function run(harness: string, rest: readonly string[], options: RunOptions): Promise<void> {
  const guard = guardFor(options);
  const check = await checkLaunch(guard, { ...options, harness, args: [...options.arg, ...rest] });
  const { title, held, drift, start } = check;
  warn(...check.warnings);
  if (options.json) {
    printJson(launchJson(check, options));
  } else if (held.length > 0) {
    printChanges(held);
    const commands = held.map(({ requestId }) => `  ${guardCommand(guard)} approvals approve ${shortId(requestId)}`);
    print('', `${title} was not started. Approve each change, then run this again:`, ...commands);
  } else if (options.dryRun) {
    print(
      `${title} would start, with ${counted(drift.filter(({ entry }) => entry.present).length, 'approved artifact')}.`,
    );
  }
  if (held.length > 0) process.exitCode = EXIT.failure;
  if (!start) return;
  // Ctrl-C belongs to the harness.
  process.on('SIGINT', () => undefined);
  process.exitCode = await start();
}

async function abom(options: CommonOptions & { readonly format: string }): Promise<void> {
  const { workspace, entries, warnings } = await billOfMaterials(guardFor(options), options.workspace);
  warn(...warnings);
  if (options.json || options.format === 'json') {
    printJson({ workspace, artifacts: entries.map(inventoryJson) });
    return;
  }
  const rows = entries.map(({ id, hash, scan = '', configPath }) => [
    id,
    hash.slice(0, SHOWN_HASH_DIGITS),
    scan,
    configPath,
  ]);
  printTable(['Artifact', 'Hash', 'Scan', 'Config'], rows);
}
