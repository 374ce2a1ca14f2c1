import type { Command } from 'commander';
import type { Guard } from '../../app/guard.ts';
import type { HarnessChange, InstallRequest, InstallResult } from '../../app/install/install.ts';
import { install, uninstall } from '../../app/install/install.ts';
import { installJson } from '../../app/python-json/installation.ts';
import { printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { print, printJson, styled, warn } from '../output.ts';

interface InstallOptions extends CommonOptions {
  readonly all?: boolean;
  readonly dryRun?: boolean;
}

export function addInstall(program: Command, build: string): void {
  addCommand(program, {
    usage: 'install [harness]',
    description: 'add the guard to a harness',
    examples: ['install claude-code', 'install claude-code --dry-run'],
  })
    .option('--all', 'every harness found on this machine')
    .option('--dry-run', 'show the change without making it')
    .action((harness: string | undefined, options: InstallOptions) => add(requestOf(harness, options), options, build));
  addCommand(program, {
    usage: 'uninstall [harness]',
    description: 'take the guard out of a harness; receipts are kept',
    examples: ['uninstall claude-code'],
  })
    .option('--all', 'every harness')
    .option('--dry-run', 'show the change without making it')
    .action((harness: string | undefined, options: InstallOptions) => remove(requestOf(harness, options), options));
}

function requestOf(harness: string | undefined, { all, workspace, dryRun }: InstallOptions): InstallRequest {
  if (harness === undefined && !all) throw new UserError('Name a harness, such as claude-code, or use --all.', 'usage');
  return { harness, workspace, dryRun };
}

async function add(request: InstallRequest, options: InstallOptions, build: string): Promise<void> {
  const guard = guardFor(options);
  const result = await install(guard, request, build);
  const describe = ({ harness, title, configPath, diff }: HarnessChange): string[] => [
    `${title} ${diff === '' ? 'was already' : 'is now'} guarded: the installed hook denied a test call.`,
    `Settings: ${configPath}`,
    `Sessions that are already open need a restart. To undo: ${result.launcher} uninstall ${harness}`,
  ];
  if (options.json) printJson(installJson(result, request));
  else printChanges(guard, result, request, describe);
  warn(...result.warnings);
}

function remove(request: InstallRequest, options: InstallOptions): void {
  const guard = guardFor(options);
  const result = uninstall(guard, request);
  const describe = ({ title, configPath, diff }: HarnessChange): string[] => [
    diff === ''
      ? `The guard was not installed in ${title}.`
      : `Removed the guard from ${configPath}. Receipts stay in ${result.guardHome}.`,
  ];
  if (options.json) printJson(installJson(result, request));
  else if (result.changes.length === 0) print('The guard is not installed in any harness.');
  else printChanges(guard, result, request, describe);
}

function printChanges(
  guard: Guard,
  { changes }: InstallResult,
  { dryRun }: InstallRequest,
  describe: (change: HarnessChange) => string[],
): void {
  for (const change of changes) {
    if (dryRun)
      print(...change.diff.split(/\r?\n/).map(diffLine), `Dry run: ${printable(change.configPath)} was not changed.`);
    else print(...describe(change).map((line) => printable(guard.sanitize(line))));
  }
}

function diffLine(line: string): string {
  const text = printable(line.replaceAll('\t', '  '));
  if (line.startsWith('+')) return styled('green', text);
  return line.startsWith('-') ? styled('red', text) : text;
}
