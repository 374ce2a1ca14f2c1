import { Approvals } from '../../store/approvals.ts';
import { Documents } from '../../store/documents.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { append } from '../../store/journal.ts';
import { recordReceipt } from '../../store/receipts.ts';
import { type InventoryEntry, inventoryKey } from '../../store/search/entries.ts';
import { SearchIndex } from '../../store/search/search-index.ts';
import { now } from '../../system/clock.ts';

export const DRIFT_RULE = 'artifact.changed';
const COMPARED = ['command', 'args', 'url', 'transport', 'publisher'] as const;

/** How an artifact differs from what was last approved: not at all if `fields` is empty. */
export interface Drift {
  readonly entry: InventoryEntry;
  readonly fields: readonly string[];
}

function changedFields(entry: InventoryEntry): string[] {
  const { approved, present, hash } = entry;
  if (!approved) return present ? ['new'] : [];
  if (!present) return ['removed'];
  if (approved.hash === hash) return [];
  const fields = COMPARED.filter((field) => JSON.stringify(approved[field]) !== JSON.stringify(entry[field]));
  return fields.length > 0 ? fields : ['content'];
}

export function driftOf(home: GuardHome, harness: string, workspace: string): Drift[] {
  const entries = new SearchIndex(home).inventory({ harness, workspace: home.sanitize(workspace) });
  return entries
    .map((entry) => ({ entry, fields: changedFields(entry) }))
    .filter(({ entry, fields }) => entry.present || fields.length > 0);
}

/**
 * Approves everything the first time that a harness is run, and later what a person has approved. Returns the id of a
 * request for each artifact that is still held, by its key.
 */
export function holdChanges(home: GuardHome, harness: string, workspace: string): Map<string, string> {
  const baselines = new Documents<{ time: string }>(home.path('baselines'));
  const isFirst = baselines.get(harness) === undefined;
  const approvals = new Approvals(home);
  const held = new Map<string, string>();
  for (const { entry, fields } of driftOf(home, harness, workspace).filter(
    (each) => each.entry.present && each.fields.length > 0,
  )) {
    const key = inventoryKey(entry);
    const fingerprint = home.redactor.digest(`artifact:${key}:${entry.hash}`);
    if (isFirst || approvals.use(fingerprint)) {
      append(home, { type: 'acceptance', time: now(), key, hash: entry.hash });
      continue;
    }
    const reason = `${entry.id} is new or has changed (${fields.join(', ')}). The scanner's verdict: ${entry.scan ?? 'none'}.`;
    const summary = [entry.id, entry.command ?? entry.url, ...(entry.args ?? [])].filter(Boolean).join(' ');
    const receipt = recordReceipt(home, {
      harness,
      workspace,
      tool: 'run',
      summary,
      action: 'ask',
      rule: DRIFT_RULE,
      reason,
    });
    held.set(
      key,
      approvals.request({ ...receipt, fingerprint, action: 'ask', rule: DRIFT_RULE, explanation: [reason] }).id,
    );
  }
  if (isFirst) baselines.put(harness, { time: now() });
  return held;
}
