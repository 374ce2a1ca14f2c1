import type { Command } from 'commander';
import { recordSurvey, surveyAll } from '../../app/inventory/survey.ts';
import { withVerdicts } from '../../app/inventory/verdicts.ts';
import { harnessNamed } from '../../catalog/index.ts';
import { counted } from '../../model/display.ts';
import type { Artifact } from '../../model/records.ts';
import type { InventoryEntry } from '../../store/search/entries.ts';
import { isChangedSinceApproval } from '../../store/search/entries.ts';
import { addCommand, harnessesNamed, indexOf } from '../common.ts';
import { type CommonOptions, chosenWorkspace, currentWorkspace, homeOf } from '../common-options.ts';
import { print, printJson, printTable, warn } from '../output.ts';

export function addInventory(program: Command): void {
  addCommand(program, 'detect [harness]', 'record the MCP servers, hooks, skills and plugins that harnesses load', [
    'detect',
    'detect claude-code --json',
  ]).action(detect);
  addCommand(program, 'inventory', "list what 'detect' has recorded", ['inventory', 'inventory --workspace . --json'])
    .option('--harness <name>', 'only this harness')
    .action(inventory);
}

export function launchOf({ command, args = [], url }: Artifact): string {
  return command ? [command, ...args].join(' ') : (url ?? '');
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

function detect(name: string | undefined, options: CommonOptions): void {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  const surveys = surveyAll(home, harnessesNamed(name), workspace);
  for (const each of surveys) recordSurvey(home, withVerdicts(home, each), workspace);

  if (options.json) {
    const harnesses = surveys.map(({ harness, isPresent, hasProgram, configPaths, warnings, artifacts }) => ({
      harness: harness.name,
      installed: isPresent,
      command_available: hasProgram,
      config_paths: configPaths,
      warnings,
      artifacts: artifacts.map((artifact) => {
        const { name: artifactName, command = null, args = [], url = null, hash } = artifact;
        return { ...artifactJson(artifact, harness.name), name: artifactName, command, args, url, metadata: { hash } };
      }),
    }));
    printJson({ harnesses });
    return;
  }
  for (const { harness, isPresent, artifacts, warnings } of surveys) {
    print(
      `${harness.title}: ${isPresent || artifacts.length > 0 ? counted(artifacts.length, 'artifact') : 'not found'}`,
    );
    if (artifacts.length > 0)
      printTable(
        ['Type', 'Scope', 'Name', 'Runs'],
        artifacts.map((each) => [each.type, each.scope, each.name, launchOf(each)]),
      );
    for (const warning of warnings) warn(warning);
  }
}

function stateOf(entry: InventoryEntry): string {
  if (!entry.present) return 'removed';
  return isChangedSinceApproval(entry) ? 'changed' : 'present';
}

function inventory(options: CommonOptions & { readonly harness?: string }): void {
  const home = homeOf(options);
  const workspace = chosenWorkspace(home, options);
  const filter = {
    workspace: workspace && home.sanitize(workspace),
    harness: options.harness && harnessNamed(options.harness),
  };
  const entries = indexOf(home).inventory(filter);
  if (options.json) printJson({ items: entries.map(inventoryJson) });
  else if (entries.length === 0) print('The inventory is empty. Run "hol-guard detect" to fill it.');
  else
    printTable(
      ['Id', 'Type', 'State', 'Runs'],
      entries.map((entry) => [entry.id, entry.type, stateOf(entry), launchOf(entry)]),
    );
}
