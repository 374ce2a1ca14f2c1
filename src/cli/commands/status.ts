import type { Command } from 'commander';
import { statusJson } from '../../app/python-json/installation.ts';
import type { HarnessStatus } from '../../app/status.ts';
import { status } from '../../app/status.ts';
import { counted, printable } from '../../model/display.ts';
import { isGuarded } from '../../model/health.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { describeHookPath } from '../hook-path.ts';
import { print, printFields, printJson, printTable, styled, warn } from '../output.ts';

export function addStatus(program: Command, build: string): void {
  addCommand(program, {
    usage: 'status',
    description: 'show which harnesses are protected',
    examples: ['status', 'status --json'],
  }).action((options: CommonOptions) => show(options, build));
}

function stateOf(harness: HarnessStatus): string {
  if (harness.managed) return isGuarded(harness) ? 'protected' : 'NOT PROTECTED';
  return harness.isPresent ? 'not guarded' : 'not found';
}

async function show(options: CommonOptions, build: string): Promise<void> {
  const guard = guardFor(options);
  const report = await status(guard, options.workspace, build);
  const { requests, harnesses, problems } = report;
  warn(...report.warnings);
  if (options.json) {
    printJson(statusJson(report));
    return;
  }
  printFields({
    'Guard home': guard.sanitize(report.guardHome),
    Workspace: guard.sanitize(report.workspace),
    Level: report.level,
    Receipts: String(report.receiptCount ?? 'unknown'),
    Checkpoints: report.takesCheckpoints ? 'on' : 'off, so nothing can be undone',
    'Left out': report.takesCheckpoints ? report.leftOut.join(', ') : undefined,
    Hooks: report.hookPath && describeHookPath(report.hookPath),
    Waiting: requests.length > 0 ? `${counted(requests.length, 'request')}: hol-guard approvals open` : undefined,
  });
  print('');
  const rows = harnesses.map((each) => [each.name, stateOf(each), String(each.artifactCount), each.nextAction]);
  printTable(['Harness', 'State', 'Artifacts', 'Next'], rows);
  if (problems.length > 0)
    print('', ...problems.map((problem) => `${styled('red', 'Problem:')} ${printable(problem)}`));
}
