import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { DRIFT_RULE } from '../../app/inventory/drift.ts';
import { guardCommand } from '../../app/review/guard-command.ts';
import { toolArtifactId } from '../../model/artifact-id.ts';
import { POLICY_ACTIONS } from '../../model/decision.ts';
import { counted, printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { APPROVAL_HOURS, type ApprovalRequest, Approvals } from '../../store/approvals.ts';
import { byIdPrefix } from '../../store/documents.ts';
import { addGrant, type Grant } from '../../store/grants.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { accountName } from '../../system/account.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, chosenWorkspace, homeOf } from '../common-options.ts';
import { localTime, print, printFields, printJson, printTable, styled } from '../output.ts';
import { describeGrant, grantJson } from './grants.ts';

interface AnswerOptions extends CommonOptions {
  readonly reason?: string;
  readonly remember?: boolean;
}

export function addApprovals(program: Command): void {
  const approvals = program.command('approvals').description('let a stopped call through, or reject it');
  addCommand(approvals, 'list', 'list the requests that wait for an answer', ['approvals'], true).action(list);
  const answers = [
    ['approve', 'let the call through once, when the agent retries it'],
    ['deny', 'reject a request, or take back an unused approval'],
  ] as const;
  for (const [verb, description] of answers) {
    addCommand(approvals, `${verb} <id>`, description, [
      `approvals ${verb} 3f9a1c2e`,
      `approvals ${verb} 3f9a --remember`,
    ])
      .option('--remember', 'give the same answer from now on, for this rule, these targets and this workspace')
      .option('--reason <text>', 'a note for the record')
      .addOption(new Option('--scope <scope>').choices(['artifact', 'workspace']).hideHelp())
      .action((id: string, options: AnswerOptions) => answerOne(verb, id, options));
  }
  addCommand(approvals, 'open [id]', 'go through the requests in the terminal', ['approvals open']).action(open);
  addCommand(approvals, 'clear', 'reject every request and unused approval (grants stay)', ['approvals clear'])
    .alias('clear-history')
    .action(clear);
}

function inChosenWorkspace(home: GuardHome, requests: ApprovalRequest[], options: CommonOptions): ApprovalRequest[] {
  const workspace = chosenWorkspace(home, options);
  return requests.filter((request) => workspace === undefined || request.workspace === home.sanitize(workspace));
}

function requestJson(home: GuardHome, request: ApprovalRequest, status: string): object {
  return {
    request_id: request.id,
    harness: request.harness,
    workspace: request.workspace,
    artifact_id: toolArtifactId(request.harness, request.tool),
    artifact_name: request.tool,
    policy_action: POLICY_ACTIONS[request.action],
    rule_id: request.rule,
    raw_command_text: request.summary,
    risk_summary: request.explanation.join('\n'),
    status,
    created_at: request.time,
    review_command: `${guardCommand(home)} approvals approve ${request.id}`,
    approval_url: null,
  };
}

function list(options: CommonOptions): void {
  const home = homeOf(options);
  show(home, inChosenWorkspace(home, new Approvals(home).pending(), options), options);
}

function show(home: GuardHome, requests: readonly ApprovalRequest[], { json }: CommonOptions): void {
  if (json) {
    const items = requests.map((request) => requestJson(home, request, 'pending'));
    printJson({ pending_count: items.length, next_request_id: requests[0]?.id ?? null, items });
  } else if (requests.length === 0) {
    print('No request waits for an answer.');
  } else {
    const row = ({ id, time, rule, workspace, summary }: ApprovalRequest): string[] => [
      id.slice(0, SHORT_ID),
      localTime(time),
      rule,
      workspace,
      summary,
    ];
    printTable(['Id', 'Time', 'Rule', 'Workspace', 'Call'], requests.map(row));
    print('', `To let one through: ${guardCommand(home)} approvals approve <id>`);
  }
}

function answer(
  home: GuardHome,
  verb: 'approve' | 'deny',
  request: ApprovalRequest,
  { remember, reason: note }: AnswerOptions,
): Grant[] {
  if (remember && !request.grants)
    throw new UserError(
      'A change to the guard, or to what a harness loads, is answered each time. Leave out --remember.',
      'usage',
    );
  const [by, reason] = [accountName(), note && home.sanitize(note)];
  if (verb === 'approve') new Approvals(home).approve(request, by, { reason, isGranted: remember });
  else new Approvals(home).reject(request, by, reason);
  const action = verb === 'approve' ? 'allow' : 'deny';
  return remember ? (request.grants ?? []).map((scope) => addGrant(home, { ...scope, action, by, reason })) : [];
}

function report(verb: 'approve' | 'deny', { summary, rule }: ApprovalRequest, grants: readonly Grant[]): void {
  print(
    `${verb === 'approve' ? 'Approved' : 'Rejected'}: ${printable(summary)}`,
    ...grants.map((grant) => `Saved: ${printable(describeGrant(grant))}`),
  );
  if (verb === 'approve' && rule === DRIFT_RULE)
    print('Start the harness with "hol-guard run" again, within the hour.');
  else if (verb === 'approve')
    print(
      grants.length > 0
        ? 'Tell the agent to retry.'
        : `Tell the agent to retry. The call passes once, within ${counted(APPROVAL_HOURS * 60, 'minute')}.`,
    );
}

function answerOne(verb: 'approve' | 'deny', id: string, options: AnswerOptions): void {
  const home = homeOf(options);
  const approvals = new Approvals(home);
  const open = verb === 'approve' ? approvals.pending() : [...approvals.pending(), ...approvals.unused()];
  const request = byIdPrefix(open, id, 'open request');
  const grants = answer(home, verb, request, options);
  const item = requestJson(home, request, verb === 'approve' ? 'approved' : 'rejected');
  if (options.json) printJson({ resolved: true, item, grants: grants.map(grantJson) });
  else report(verb, request, grants);
}

async function open(id: string | undefined, options: CommonOptions): Promise<void> {
  const home = homeOf(options);
  const pending = new Approvals(home).pending();
  const requests =
    id === undefined ? inChosenWorkspace(home, pending, options) : [byIdPrefix(pending, id, 'open request')];
  if (options.json || requests.length === 0 || !isatty(0) || !isatty(1)) {
    show(home, requests, options);
    return;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  for (const request of requests) {
    print('');
    printFields({
      Request: request.id.slice(0, SHORT_ID),
      Time: localTime(request.time),
      Workspace: request.workspace,
      Call: request.summary,
    });
    print(...request.explanation.map(printable));
    terminal.setPrompt(
      styled('bold', `[a]pprove once, ${request.grants ? 'approve and [r]emember, ' : ''}[d]eny, [s]kip, [q]uit: `),
    );
    terminal.prompt();
    const choice = ((await lines.next()).value ?? 'q').trim().toLowerCase();
    if (choice === 'q' || choice === 'quit') break;
    const remember = choice === 'r' && request.grants !== undefined;
    if (remember || choice === 'a' || choice === 'approve')
      report('approve', request, answer(home, 'approve', request, { remember }));
    else if (choice === 'd' || choice === 'deny') report('deny', request, answer(home, 'deny', request, {}));
    else print('Skipped.');
  }
  terminal.close();
}

function clear(options: CommonOptions): void {
  const home = homeOf(options);
  const approvals = new Approvals(home);
  const requests = inChosenWorkspace(home, [...approvals.unused(), ...approvals.pending()], options);
  for (const request of requests) approvals.reject(request, accountName());
  if (options.json)
    printJson({ history_cleared: true, cleared_policies: 0, cleared_resolved_requests: requests.length });
  else print(`Cleared ${counted(requests.length, 'request')}.`);
}
