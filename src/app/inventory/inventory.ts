import { harnessNamed } from '../../catalog/index.ts';
import type { InventoryEntry } from '../../model/inventory.ts';
import type { Redacted } from '../../model/redacted.ts';
import { scanVerdictOn } from '../../scanner/artifact-verdict.ts';
import type { Guard } from '../guard.ts';
import { recordSurvey } from '../recording.ts';
import { currentWorkspace, workspaceFilter } from '../workspace.ts';
import type { HarnessSurvey } from './survey.ts';
import { surveyAll } from './survey.ts';

export interface InventoryRequest {
  readonly harness?: string;
  readonly workspace?: string;
}

export interface Detected {
  readonly workspace: string;
  readonly surveys: readonly HarnessSurvey[];
  readonly warnings: readonly string[];
}

/** Looks at what harnesses load, scans it, and records it in the inventory. */
export function detect(guard: Guard, request: InventoryRequest): Detected {
  const workspace = currentWorkspace(guard, request.workspace);
  const surveys = surveyAll(guard, request.harness, workspace);
  for (const { harness, artifacts } of surveys) {
    const scanned = artifacts.map((artifact) => ({ ...artifact, scan: scanVerdictOn(artifact, guard.userHome) }));
    recordSurvey(guard, harness.name, workspace, scanned);
  }
  return { workspace, surveys, warnings: surveys.flatMap(({ warnings }) => warnings) };
}

/** What `detect` has recorded. */
export function listInventory(guard: Guard, { harness, workspace }: InventoryRequest): Promise<InventoryEntry[]> {
  return guard
    .records()
    .inventory({ workspace: workspaceFilter(guard, workspace), harness: harness && harnessNamed(harness) });
}

export interface BillOfMaterials {
  readonly workspace: Redacted;
  readonly entries: readonly InventoryEntry[];
  readonly warnings: readonly string[];
}

/** All that the harnesses load here and now. */
export async function billOfMaterials(guard: Guard, namedWorkspace: string | undefined): Promise<BillOfMaterials> {
  const detected = detect(guard, { workspace: namedWorkspace });
  const workspace = guard.sanitize(detected.workspace);
  const entries = await guard.records().inventory({ workspace });
  return { workspace, entries: entries.filter(({ present }) => present), warnings: detected.warnings };
}
