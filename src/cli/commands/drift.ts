import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { type Command, Option } from 'commander';
import { type Drift, driftOf, holdChanges } from '../../app/inventory/drift.ts';
import { recordSurvey, surveyAll } from '../../app/inventory/survey.ts';
import { withVerdicts } from '../../app/inventory/verdicts.ts';
import { guardCommand } from '../../app/review/guard-command.ts';
import { harnessNamed } from '../../catalog/index.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { HARNESSES } from '../../harnesses/index.ts';
import { counted } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { inventoryKey } from '../../store/search/entries.ts';
import { findProgram } from '../../system/programs.ts';
import { addCommand, harnessesNamed, indexOf } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf, startFolderOf } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, printTable, warn } from '../output.ts';
import { inventoryJson, launchOf } from './inventory.ts';

interface RunOptions extends CommonOptions {
  readonly dryRun?: boolean;
  readonly arg: readonly string[];
}

export function addDrift(program: Command): void {
  addCommand(program, 'diff <harness>', 'show what a harness loads that has changed since it was approved', [
    'diff codex',
  ]).action(diff);
  addCommand(program, 'run <harness> [args...]', 'start a harness, unless what it loads is new or has changed', [
    'run codex --dry-run',
    'run claude-code -- -p "Fix the build"',
  ])
    .option('--dry-run', 'check, and do not start it')
    .option(
      '--arg <argument>',
      'one argument for the harness',
      (arg: string, earlier: string[]) => [...earlier, arg],
      [],
    )
    .action(run);
  addCommand(program, 'abom', 'export all that the harnesses load', ['abom --format json'])
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(abom);
}

function refresh(harnesses: readonly Harness[], options: CommonOptions): { home: GuardHome; workspace: string } {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  for (const found of surveyAll(home, harnesses, workspace)) {
    recordSurvey(home, withVerdicts(home, found), workspace);
    for (const warning of found.warnings) warn(warning);
  }
  return { home, workspace };
}

function driftJson({ entry, fields }: Drift): object {
  const changed = fields.length > 0;
  return {
    artifact_id: entry.id,
    artifact_name: entry.name,
    changed,
    changed_fields: fields,
    policy_action: changed && entry.present ? 'require-reapproval' : 'allow',
    artifact_hash: entry.hash,
    risk_summary: entry.scan ?? null,
    why_now: changed ? fields.join(', ') : null,
  };
}

function printChanges(changes: readonly Drift[]): void {
  const row = ({ entry, fields }: Drift): string[] => {
    const [before, after] = [entry.approved && launchOf(entry.approved), launchOf(entry)];
    return [
      entry.id,
      fields.join(', '),
      entry.scan ?? '',
      before && before !== after ? `${before} -> ${after}` : after,
    ];
  };
  printTable(['Artifact', 'Change', 'Scan', 'Runs'], changes.map(row));
}

function diff(name: string, options: CommonOptions): void {
  const harness = harnessNamed(name);
  const { home, workspace } = refresh([HARNESSES[harness]], options);
  const drift = driftOf(home, harness, workspace);
  const changes = drift.filter(({ fields }) => fields.length > 0);
  if (options.json) printJson({ harness, artifacts: drift.map(driftJson) });
  else if (changes.length > 0) printChanges(changes);
  else print('Nothing has changed since it was approved.');
}

function run(name: string, rest: readonly string[], options: RunOptions): void {
  const harness = HARNESSES[harnessNamed(name)];
  const { home, workspace } = refresh([harness], options);
  const held = holdChanges(home, harness.name, workspace);
  const drift = driftOf(home, harness.name, workspace);
  const args = [...options.arg, ...rest];
  const launches = held.size === 0 && !options.dryRun;
  const program = findProgram(harness.program, process.env);
  if (launches && !program) throw new UserError(`${harness.program} is not on the PATH.`, 'program-missing');

  if (options.json) {
    const launch = {
      launched: launches,
      launch_command: [harness.program, ...args].map(home.sanitize),
      dry_run: options.dryRun === true,
    };
    printJson({
      harness: harness.name,
      artifacts: drift.map(driftJson),
      blocked: held.size > 0,
      ...launch,
      receipts_recorded: held.size,
      approval_request_ids: [...held.values()],
    });
  } else if (held.size > 0) {
    printChanges(drift.filter(({ entry }) => held.has(inventoryKey(entry))));
    const commands = [...held.values()].map(
      (id) => `  ${guardCommand(home)} approvals approve ${id.slice(0, SHORT_ID)}`,
    );
    print('', `${harness.title} was not started. Approve each change, then run this again:`, ...commands);
  } else if (options.dryRun) {
    print(
      `${harness.title} would start, with ${counted(drift.filter(({ entry }) => entry.present).length, 'approved artifact')}.`,
    );
  }
  if (held.size > 0) process.exitCode = EXIT.failure;
  if (!launches || !program) return;
  // Ctrl-C belongs to the harness.
  process.on('SIGINT', () => undefined);
  const { status, signal, error } = spawnSync(program, args, { cwd: startFolderOf(options), stdio: 'inherit' });
  if (error) throw new UserError(`${harness.program} could not be started: ${error.message}`, 'program-unstartable');
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
}

function abom(options: CommonOptions & { readonly format: string }): void {
  const { home, workspace } = refresh(harnessesNamed(undefined), options);
  const entries = indexOf(home)
    .inventory({ workspace: home.sanitize(workspace) })
    .filter(({ present }) => present);
  if (options.json || options.format === 'json')
    printJson({ workspace: home.sanitize(workspace), artifacts: entries.map(inventoryJson) });
  else
    printTable(
      ['Artifact', 'Hash', 'Scan', 'Config'],
      entries.map(({ id, hash, scan = '', configPath }) => [id, hash.slice(0, 12), scan, configPath]),
    );
}
