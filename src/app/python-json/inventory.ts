import type { InventoryEntry } from '../../model/inventory.ts';
import { launchOf } from '../../model/inventory.ts';
import type { Artifact } from '../../model/records.ts';
import type { Drift } from '../inventory/drift.ts';
import type { LaunchCheck, LaunchRequest } from '../inventory/launch.ts';
import type { HarnessSurvey } from '../inventory/survey.ts';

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
