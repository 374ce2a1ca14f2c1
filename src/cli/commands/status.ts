import type { Command } from 'commander';
import { type Health, healthOf } from '../../app/install/health.ts';
import { upgradeNotices } from '../../app/install/runtime.ts';
import { type HarnessSurvey, surveyAll } from '../../app/inventory/survey.ts';
import { counted, printable } from '../../model/display.ts';
import { DEFAULT_SETTINGS } from '../../model/settings.ts';
import { Approvals } from '../../store/approvals.ts';
import { loadProjectSettings, loadSettings } from '../../store/settings/load.ts';
import { addCommand, harnessesNamed, indexOf } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf } from '../common-options.ts';
import { orWarn, print, printFields, printJson, printTable, styled, warn } from '../output.ts';

type HarnessStatus = HarnessSurvey & Health;

export function addStatus(program: Command, bundleFolder: string): void {
  addCommand(program, 'status', 'show which harnesses are protected', ['status', 'status --json']).action(
    (options: CommonOptions) => status(options, bundleFolder),
  );
}

function stateOf({ managed, problems, isPresent }: HarnessStatus): string {
  if (managed) return problems.length === 0 ? 'protected' : 'NOT PROTECTED';
  return isPresent ? 'not guarded' : 'not found';
}

function nextAction({ harness, managed, problems, isPresent }: HarnessStatus): string {
  if (managed) return problems.length === 0 ? '' : `mend the problem, then: hol-guard install ${harness.name}`;
  return isPresent ? `hol-guard install ${harness.name}` : '';
}

function status(options: CommonOptions, bundleFolder: string): void {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  const harnesses = surveyAll(home, harnessesNamed(undefined), workspace).map((found) => ({
    ...found,
    ...healthOf(home, found.harness, workspace),
  }));
  const user = loadSettings(home);
  const level = user.settings.security_level ?? DEFAULT_SETTINGS.security_level;
  const settingsProblems = [user.problem, loadProjectSettings(workspace).problem].filter((each) => each !== undefined);
  const problems = [...settingsProblems, ...harnesses.flatMap((each) => each.problems)].map((problem) =>
    home.sanitize(problem),
  );
  const receiptCount = orWarn(() => indexOf(home).countReceipts()) ?? null;
  const pending = new Approvals(home).pending();

  for (const notice of upgradeNotices(home, bundleFolder)) warn(notice);
  if (options.json) {
    const managed = harnesses.filter((each) => each.managed);
    printJson({
      guard_home: home.folder,
      workspace,
      security_level: level,
      receipt_count: receiptCount,
      pending_approvals: pending.length,
      managed_harnesses: managed.length,
      recommended_harness: (managed[0] ?? harnesses.find(({ isPresent }) => isPresent))?.harness.name ?? null,
      runtime_status: runtimeStatus(managed),
      approval_center_url: null,
      sync_configured: false,
      problems,
      harnesses: harnesses.map((each) =>
        harnessJson(each, pending.filter(({ harness }) => harness === each.harness.name).length),
      ),
    });
    return;
  }
  printFields({
    'Guard home': home.sanitize(home.folder),
    Workspace: home.sanitize(workspace),
    Level: level,
    Receipts: String(receiptCount ?? 'unknown'),
    Waiting: pending.length > 0 ? `${counted(pending.length, 'request')}: hol-guard approvals open` : undefined,
  });
  print('');
  printTable(
    ['Harness', 'State', 'Artifacts', 'Next'],
    harnesses.map((each) => [each.harness.name, stateOf(each), String(each.artifacts.length), nextAction(each)]),
  );
  if (problems.length > 0)
    print('', ...problems.map((problem) => `${styled('red', 'Problem:')} ${printable(problem)}`));
}

function runtimeStatus(managed: readonly HarnessStatus[]): string {
  if (managed.length === 0) return 'not_installed';
  return managed.every(({ problems }) => problems.length === 0) ? 'active' : 'broken';
}

function harnessJson(each: HarnessStatus, pendingCount: number): object {
  return {
    harness: each.harness.name,
    installed: each.isPresent,
    command_available: each.hasProgram,
    managed: each.managed,
    protected: each.managed && each.problems.length === 0,
    artifact_count: each.artifacts.length,
    review_count: pendingCount,
    warning_count: each.warnings.length + each.problems.length,
    config_paths: each.configPaths,
    next_action: nextAction(each),
  };
}
