import type { ApprovalRequest } from '../model/approval.ts';
import { toolArtifactId } from '../model/artifact-id.ts';
import type { Grant } from '../model/grant.ts';
import { isGuarded } from '../model/health.ts';
import type { InventoryEntry } from '../model/inventory.ts';
import { launchOf } from '../model/inventory.ts';
import type { ReceiptEntry } from '../model/receipt-entry.ts';
import { outcomeText } from '../model/receipt-entry.ts';
import type { Artifact } from '../model/records.ts';
import type { Review } from '../model/review.ts';
import type { EventEntry } from '../model/search.ts';
import type { Dialect } from '../model/tool-call.ts';
import { now } from '../system/clock.ts';
import type { AnsweredRequest } from './approvals.ts';
import type { TestedCommand } from './command-test.ts';
import type { Examination } from './doctor.ts';
import type { Explained } from './explain.ts';
import type { InitOutcome, InitStep } from './install/init.ts';
import type { InstallRequest, InstallResult } from './install/install.ts';
import type { Drift } from './inventory/drift.ts';
import type { LaunchCheck, LaunchRequest } from './inventory/launch.ts';
import type { HarnessSurvey } from './inventory/survey.ts';
import type { RuleInForce } from './rules.ts';
import type { SettingsReport } from './settings.ts';
import type { Status } from './status.ts';

// The JSON that `--json` prints. Its field names are those of the Python hol-guard, whose callers read them, and they
// stand nowhere else. Fields for what this guard does not have are present and empty.

const POLICY_ACTIONS = { allow: 'allow', warn: 'warn', ask: 'review', deny: 'block' } as const;

export function withTimestamp(value: object): object {
  return { generated_at: now(), ...value };
}

export function reviewJson(
  { action, rule, message, receiptId, requestId, notices }: Review,
  harness: string,
  tool: string,
): object {
  return {
    recorded: receiptId !== undefined,
    artifact_id: toolArtifactId(harness, tool),
    artifact_name: tool,
    policy_action: POLICY_ACTIONS[action],
    receipt_id: receiptId,
    approval_request_ids: requestId && [requestId],
    rule_id: rule,
    risk_summary: message,
    notices,
  };
}

export function receiptJson(receipt: ReceiptEntry): object {
  return {
    receipt_id: receipt.id,
    timestamp: receipt.time,
    harness: receipt.harness,
    workspace: receipt.workspace,
    session_id: receipt.session ?? null,
    device: receipt.device ?? null,
    user: receipt.user ?? null,
    repository: receipt.repository
      ? { remote: receipt.repository.remote ?? null, branch: receipt.repository.branch ?? null }
      : null,
    subagent: receipt.subagent ? { id: receipt.subagent.id ?? null, type: receipt.subagent.type ?? null } : null,
    artifact_id: toolArtifactId(receipt.harness, receipt.tool),
    artifact_name: receipt.tool,
    policy_decision: POLICY_ACTIONS[receipt.action],
    action: receipt.action,
    outcome: outcomeText(receipt),
    undo: receipt.undo ?? null,
    changed_files: receipt.changed?.files ?? [],
    changed_file_count: receipt.changed?.count ?? 0,
    rule_id: receipt.rule ?? null,
    severity: receipt.severity ?? null,
    reason: receipt.reason ?? null,
    raw_command_text: receipt.summary,
    changed_capabilities: [],
    scanner_evidence: [],
  };
}

export function eventJson({ id, name, time, device, user, harness, details }: EventEntry): object {
  return {
    event_id: id,
    event_name: name,
    occurred_at: time,
    device: device ?? null,
    user: user ?? null,
    payload: { harness, ...details },
  };
}

export function explainedJson(explained: Explained): object {
  const nothing = { artifact: null, latest_receipt: null, latest_diff: null, advisories: [] };
  switch (explained.kind) {
    case 'rule':
      return ruleJson(explained.rule);
    case 'artifact':
      return { ...nothing, artifact: inventoryJson(explained.entry) };
    case 'receipt':
      return {
        ...nothing,
        latest_receipt: receiptJson(explained.receipt),
        advisories: explained.safer ? [explained.safer.advice] : [],
      };
  }
}

function saferJson(safer: RuleInForce['safer'] | undefined): string[] {
  return safer ? [safer.advice, safer.command] : [];
}

export function ruleJson({ id, severity, action, does, why, safer, examples, nearMisses }: RuleInForce): object {
  return {
    rule_id: id,
    severity,
    action,
    description: `The call ${does}.`,
    reason: why,
    safer_alternatives: saferJson(safer),
    examples,
    near_misses: nearMisses,
  };
}

export function testedCommandJson({ action, findings, programs, effects }: TestedCommand, shell: Dialect): object {
  const [worst] = findings;
  return {
    schema_version: 2,
    status: worst ? 'review' : 'no_match',
    action,
    minimum_action: POLICY_ACTIONS[action],
    controlling_rule_id: worst?.rule.id ?? null,
    classification: worst?.rule.severity ?? null,
    risk_classes: [...new Set(findings.map(({ rule }) => rule.id.split('.')[0]))],
    rules: findings.map((finding) => ({
      rule_id: finding.rule.id,
      severity: finding.rule.severity,
      action: finding.action,
      reason: finding.reason,
      approved_by: finding.liftedBy,
      safer_alternatives: saferJson(finding.rule.safer),
    })),
    command_model: { shell, programs },
    trace: effects,
  };
}

/** `command` is what starts this guard. */
function requestJson(request: ApprovalRequest, state: 'pending' | 'approved' | 'rejected', command: string): object {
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
    status: state,
    created_at: request.time,
    review_command: `${command} approvals approve ${request.id}`,
    approval_url: null,
  };
}

export function pendingRequestsJson(requests: readonly ApprovalRequest[], command: string): object {
  const items = requests.map((request) => requestJson(request, 'pending', command));
  return { pending_count: items.length, next_request_id: requests[0]?.id ?? null, items };
}

export function answeredRequestJson({ request, decision, grants }: AnsweredRequest, command: string): object {
  const item = requestJson(request, decision === 'approve' ? 'approved' : 'rejected', command);
  return { resolved: true, item, grants: grants.map(grantJson) };
}

export function clearedRequestsJson(count: number): object {
  return { history_cleared: true, cleared_policies: 0, cleared_resolved_requests: count };
}

export function grantJson(grant: Grant): object {
  const wideScope = grant.harness ? 'harness' : 'global';
  return {
    decision_id: grant.id,
    action: grant.action === 'deny' ? 'block' : 'allow',
    scope: grant.workspace ? 'workspace' : wideScope,
    harness: grant.harness ?? null,
    workspace: grant.workspace ?? null,
    rule_id: grant.rule ?? null,
    targets: grant.targets ?? null,
    artifact_id: grant.artifact ?? null,
    reason: grant.reason ?? null,
    source: 'local',
    owner: grant.by,
    expires_at: grant.expires ?? null,
    updated_at: grant.time,
  };
}

function artifactJson(artifact: Artifact, harness: string): object {
  return {
    artifact_id: artifact.id,
    harness,
    artifact_type: artifact.type,
    source_scope: artifact.scope,
    config_path: artifact.configPath,
    transport: artifact.transport ?? null,
    publisher: artifact.publisher ?? null,
  };
}

export function inventoryJson(entry: InventoryEntry): object {
  return {
    ...artifactJson(entry, entry.harness),
    artifact_name: entry.name,
    workspace: entry.workspace || null,
    origin_url: entry.url ?? null,
    launch_command: entry.command ? launchOf(entry) : null,
    first_seen_at: entry.firstSeen,
    last_seen_at: entry.lastSeen,
    last_changed_at: entry.lastChanged,
    last_approved_at: entry.approved?.time ?? null,
    scan_verdict: entry.scan ?? null,
    removed_at: entry.present ? null : entry.lastChanged,
    present: entry.present,
    last_policy_action: null,
    artifact_hash: entry.hash,
  };
}

export function surveyJson({
  harness,
  isPresent,
  hasProgram,
  configPaths,
  warnings,
  artifacts,
}: HarnessSurvey): object {
  return {
    harness: harness.name,
    installed: isPresent,
    command_available: hasProgram,
    config_paths: configPaths,
    warnings,
    artifacts: artifacts.map((artifact) => {
      const { name, command = null, args = [], url = null, hash } = artifact;
      return { ...artifactJson(artifact, harness.name), name, command, args, url, metadata: { hash } };
    }),
  };
}

export function driftJson({ entry, fields }: Drift): object {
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

export function launchJson(
  { harness, drift, held, commandLine, start }: LaunchCheck,
  { dryRun = false }: Pick<LaunchRequest, 'dryRun'>,
): object {
  return {
    harness,
    artifacts: drift.map(driftJson),
    blocked: held.length > 0,
    launched: start !== undefined,
    launch_command: commandLine,
    dry_run: dryRun,
    receipts_recorded: held.length,
    approval_request_ids: held.map(({ requestId }) => requestId),
  };
}

export function installJson({ changes, launcher }: InstallResult, request: InstallRequest): object {
  const installs = changes.map(({ harness, isInstalled, configPath, diff }) => ({
    harness,
    active: isInstalled,
    workspace: request.workspace ?? null,
    config_path: configPath,
    updated_at: now(),
    manifest: { launcher, changed: diff !== '', diff },
  }));
  return {
    dry_run: request.dryRun === true,
    auto_detected: request.harness === undefined,
    managed_installs: installs,
    managed_install: installs.length === 1 ? installs[0] : undefined,
  };
}

/** Without outcomes, the plan was not applied. */
export function initJson(
  steps: readonly InitStep[],
  outcomes: readonly InitOutcome[] | undefined,
  next: string,
): object {
  const plan = steps.map(({ harness, configPath }, at) => ({
    harness,
    config_path: configPath,
    installed: outcomes !== undefined,
    problems: outcomes?.[at]?.problems ?? [],
  }));
  return { status: outcomes ? 'initialized' : 'approval_required', plan, next_command: next, next_steps: [next] };
}

export function examinationJson(examination: Examination): object {
  const stateIfManaged = isGuarded(examination) ? 'protected' : 'broken';
  return {
    harness: examination.name,
    installed: examination.isPresent,
    command_available: examination.hasProgram,
    setup_status: examination.managed ? stateIfManaged : 'not_installed',
    config_paths: examination.configPaths,
    problems: examination.problems,
    warnings: examination.warnings,
    last_call_at: examination.lastCallAt ?? null,
  };
}

export function statusJson({
  guardHome,
  workspace,
  level,
  receiptCount,
  takesCheckpoints,
  leftOut,
  requests,
  harnesses,
  problems,
}: Status): object {
  const managed = harnesses.filter((each) => each.managed);
  const stateIfManaged = managed.every(isGuarded) ? 'active' : 'broken';
  return {
    guard_home: guardHome,
    workspace,
    security_level: level,
    receipt_count: receiptCount ?? null,
    checkpoints: { enabled: takesCheckpoints, left_out: leftOut },
    pending_approvals: requests.length,
    managed_harnesses: managed.length,
    recommended_harness: (managed[0] ?? harnesses.find(({ isPresent }) => isPresent))?.name ?? null,
    runtime_status: managed.length > 0 ? stateIfManaged : 'not_installed',
    approval_center_url: null,
    sync_configured: false,
    problems,
    harnesses: harnesses.map((each) => ({
      harness: each.name,
      installed: each.isPresent,
      command_available: each.hasProgram,
      managed: each.managed,
      protected: isGuarded(each),
      artifact_count: each.artifactCount,
      review_count: requests.filter(({ harness }) => harness === each.name).length,
      warning_count: each.warnings.length + each.problems.length,
      config_paths: each.configPaths,
      next_action: each.nextAction,
    })),
  };
}

export function settingsJson({ guardHome, path, settings, project, problems }: SettingsReport): object {
  return { guard_home: guardHome, config_path: path, settings, project_settings: project, problems };
}
