import type { Command } from 'commander';
import { healthOf } from '../../app/install/health.ts';
import { applyInstall, planInstall } from '../../app/install/install.ts';
import { upgradeNotices } from '../../app/install/runtime.ts';
import { survey } from '../../app/inventory/survey.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { printable } from '../../model/display.ts';
import { messageOf } from '../../model/errors.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import type { SearchIndex } from '../../store/search/search-index.ts';
import { addCommand, harnessesNamed, indexOf } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { localTime, orWarn, print, printJson, styled, warn } from '../output.ts';

interface DoctorOptions extends CommonOptions {
  readonly repair?: boolean;
  readonly fix?: boolean;
}

export function addDoctor(program: Command, bundleFolder: string): void {
  addCommand(program, 'doctor [harness]', 'check that each guarded harness would really call the guard', [
    'doctor',
    'doctor codex --repair',
  ])
    .option('--repair', 'install again wherever that would mend something')
    .option('--fix', 'the same as --repair')
    .action((name: string | undefined, options: DoctorOptions) => doctor(name, options, bundleFolder));
}

interface Examination {
  readonly harness: string;
  readonly installed: boolean;
  readonly command_available: boolean;
  readonly setup_status: 'protected' | 'broken' | 'not_installed';
  readonly config_paths: readonly string[];
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
  readonly last_call_at: string | null;
}

function examine(
  home: GuardHome,
  harness: Harness,
  workspace: string,
  index: SearchIndex,
  notices: readonly string[],
): Examination {
  const { isPresent, hasProgram, configPaths, warnings } = survey(home, harness, workspace);
  const { managed, problems } = healthOf(home, harness, workspace);

  const state = problems.length === 0 ? 'protected' : 'broken';
  return {
    harness: harness.name,
    installed: isPresent,
    command_available: hasProgram,
    setup_status: managed ? state : 'not_installed',
    config_paths: configPaths,
    problems: problems.map(home.sanitize),
    warnings: [...warnings, ...(managed ? notices : [])],
    last_call_at: managed ? (orWarn(() => index.receipts({ harness: harness.name }, 1))?.[0]?.time ?? null) : null,
  };
}

function repair(home: GuardHome, harness: Harness, bundleFolder: string): void {
  try {
    if (harness.name in (home.record()?.installations ?? {}))
      applyInstall(home, planInstall(home, harness), bundleFolder);
  } catch (error) {
    process.exitCode = EXIT.failure;
    warn(`Could not repair ${harness.title}: ${home.sanitize(messageOf(error))}`);
  }
}

function doctor(name: string | undefined, options: DoctorOptions, bundleFolder: string): void {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  const harnesses = harnessesNamed(name);
  if (options.repair || options.fix) for (const harness of harnesses) repair(home, harness, bundleFolder);
  const index = indexOf(home);
  const notices = upgradeNotices(home, bundleFolder);
  const reports = harnesses.map((harness) => examine(home, harness, workspace, index, notices));
  if (reports.some(({ problems }) => problems.length > 0)) process.exitCode = EXIT.failure;
  if (options.json) {
    printJson(name === undefined ? { adapters: reports } : { ...reports[0] });
    return;
  }

  const shown = reports.filter(
    (report) => name !== undefined || report.installed || report.setup_status !== 'not_installed',
  );
  if (shown.length === 0) print('No supported harness was found.');
  for (const { harness, setup_status: status, problems, warnings, last_call_at: lastCall } of shown) {
    const called = lastCall
      ? `It last called the guard at ${localTime(lastCall)}.`
      : 'It has not called the guard yet.';
    const state = status === 'protected' ? styled('green', 'protected') : styled('red', 'NOT PROTECTED');
    print(
      status === 'not_installed'
        ? `${harness}: not guarded. To guard it: hol-guard install ${harness}`
        : `${harness}: ${state}. ${called}`,
      ...problems.map((problem) => `  Problem: ${printable(problem)}`),
      ...warnings.map((warning) => `  Note: ${printable(warning)}`),
    );
  }
}
