import type { Command } from 'commander';
import { createTwoFilesPatch } from 'diff';
import { applyInstall, applyUninstall, type Plan, planInstall, planUninstall } from '../../app/install/install.ts';
import { survey } from '../../app/inventory/survey.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { now } from '../../system/clock.ts';
import { addCommand, harnessesNamed } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf } from '../common-options.ts';
import { print, printJson, styled, warn } from '../output.ts';

interface InstallOptions extends CommonOptions {
  readonly all?: boolean;
  readonly dryRun?: boolean;
}

export function addInstall(program: Command, bundleFolder: string): void {
  addCommand(program, 'install [harness]', 'add the guard to a harness', [
    'install claude-code',
    'install claude-code --dry-run',
  ])
    .option('--all', 'every harness found on this machine')
    .option('--dry-run', 'show the change without making it')
    .action((name: string | undefined, options: InstallOptions) => install(name, options, bundleFolder));
  addCommand(program, 'uninstall [harness]', 'take the guard out of a harness; receipts are kept', [
    'uninstall claude-code',
  ])
    .option('--all', 'every harness')
    .option('--dry-run', 'show the change without making it')
    .action(uninstall);
}

function chosen(name: string | undefined, { all }: InstallOptions): Harness[] {
  if (name === undefined && !all) throw new UserError('Name a harness, such as claude-code, or use --all.', 'usage');
  return harnessesNamed(name);
}

function install(name: string | undefined, options: InstallOptions, bundleFolder: string): void {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  const harnesses = chosen(name, options).filter(
    (harness) => name !== undefined || survey(home, harness, workspace).isPresent,
  );
  if (harnesses.length === 0)
    throw new UserError('No supported harness was found. Name one to install the guard ahead of it.');
  const plans = harnesses.map((harness) => planInstall(home, harness));
  if (!options.dryRun) for (const plan of plans) applyInstall(home, plan, bundleFolder);

  report(home, plans, options, true, ({ harness, path, before, after }) => [
    `${harness.title} ${before === after ? 'was already' : 'is now'} guarded: the installed hook denied a test call.`,
    `Settings: ${path}`,
    `Sessions that are already open need a restart. To undo: ${home.launcher} uninstall ${harness.name}`,
  ]);
  for (const { harness, path } of plans) {
    for (const obstacle of harness.obstacles?.({ home: home.userHome, env: process.env, workspace }, path) ?? [])
      warn(`The guard will not run here: ${obstacle}`);
    for (const warning of survey(home, harness, workspace).warnings) warn(warning);
  }
}

function uninstall(name: string | undefined, options: InstallOptions): void {
  const home = homeOf(options);
  const installed = home.record()?.installations ?? {};
  const harnesses = chosen(name, options).filter((harness) => name !== undefined || harness.name in installed);
  const plans = harnesses.map((harness) => planUninstall(home, harness));
  if (plans.length === 0 && !options.json) print('The guard is not installed in any harness.');
  if (!options.dryRun) for (const plan of plans) applyUninstall(home, plan);
  report(home, plans, options, false, ({ harness, path, before, after }) => [
    before === after
      ? `The guard was not installed in ${harness.title}.`
      : `Removed the guard from ${path}. Receipts stay in ${home.folder}.`,
  ]);
}

function report(
  home: GuardHome,
  plans: readonly Plan[],
  options: InstallOptions,
  active: boolean,
  done: (plan: Plan) => string[],
): void {
  const diffOf = ({ path, before = '', after = '' }: Plan): string =>
    before === after
      ? ''
      : home.redactor.text(createTwoFilesPatch(path, path, before, after)).replace(/^(?:Index.*\n)?=+\n/, '');
  if (options.json) {
    const installs = plans.map((plan) => ({
      harness: plan.harness.name,
      active: options.dryRun ? plan.harness.name in (home.record()?.installations ?? {}) : active,
      workspace: options.workspace ?? null,
      config_path: plan.path,
      updated_at: now(),
      manifest: { launcher: home.launcher, changed: plan.before !== plan.after, diff: diffOf(plan) },
    }));
    const single = installs.length === 1 ? installs[0] : undefined;
    printJson({
      dry_run: options.dryRun === true,
      auto_detected: options.all === true,
      managed_installs: installs,
      managed_install: single,
    });
    return;
  }
  for (const plan of plans) {
    if (options.dryRun)
      print(...diffOf(plan).split(/\r?\n/).map(diffLine), `Dry run: ${printable(plan.path)} was not changed.`);
    else print(...done(plan).map((line) => printable(home.sanitize(line))));
  }
}

function diffLine(line: string): string {
  const text = printable(line.replaceAll('\t', '  '));
  if (line.startsWith('+')) return styled('green', text);
  return line.startsWith('-') ? styled('red', text) : text;
}
