import type { Command } from 'commander';
import { Option } from 'commander';
import type { Guard } from '../../app/guard.ts';
import { guardCommand } from '../../app/guard-command.ts';
import type { Restoration } from '../../app/undo/restorer.ts';
import type { SnapshotSummary } from '../../app/undo/undo.ts';
import { clearSnapshots, listSnapshots, pruneSnapshots, undo } from '../../app/undo/undo.ts';
import { counted, printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { shortId } from '../../model/ids.ts';
import { MAX_AGE_DAYS } from '../../model/snapshot.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { localTime, print, printJson, printTable } from '../output.ts';

const RESTORED_NAMED = 20;

interface UndoOptions extends CommonOptions {
  readonly last?: boolean;
  readonly dryRun?: boolean;
  readonly force?: boolean;
  readonly clear?: boolean;
}

export function addUndo(program: Command): void {
  const examples = ['undo', 'undo --last --dry-run', 'undo 3f9a1c2e'];
  addCommand(program, {
    usage: 'undo [id]',
    description: 'list what can be restored, or bring back what one call destroyed',
    examples,
  })
    .option('--last', 'the latest call in this workspace that left something to restore')
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--force', 'replace newer content too (it is saved first)')
    .addOption(new Option('--clear', 'remove every saved copy, of every workspace').conflicts('workspace'))
    .action(run);
}

function run(id: string | undefined, options: UndoOptions): void {
  if ([id !== undefined, options.last, options.clear].filter(Boolean).length > 1)
    throw new UserError('Give only one of an id, --last and --clear.', 'usage');
  const guard = guardFor(options);
  if (!options.dryRun) pruneSnapshots(guard);
  if (options.clear) clear(guard, options);
  else if (id !== undefined || options.last) restore(guard, id, options);
  else list(guard, options);
}

function clear(guard: Guard, { dryRun = false, json }: UndoOptions): void {
  const count = clearSnapshots(guard, { dryRun });
  if (json) printJson({ cleared: count, dry_run: dryRun });
  else print(`${dryRun ? 'Would remove' : 'Removed'} ${counted(count, 'snapshot')}.`);
}

function list(guard: Guard, { workspace: named, json }: UndoOptions): void {
  const snapshots = listSnapshots(guard, named);
  const row = ({ id, time, fileCount, refCount, workspace, summary }: SnapshotSummary): string[] => [
    shortId(id),
    localTime(time),
    String(fileCount),
    String(refCount),
    workspace,
    summary,
  ];
  const item = ({ id, time, fileCount, refCount, workspace, summary }: SnapshotSummary): object => ({
    receipt_id: id,
    timestamp: time,
    workspace,
    summary,
    files: fileCount,
    refs: refCount,
  });
  if (json) printJson({ items: snapshots.map(item) });
  else if (snapshots.length > 0) printTable(['Id', 'Time', 'Files', 'Refs', 'Workspace', 'Call'], snapshots.map(row));
  else
    print(
      `Nothing to undo. What a guarded agent deletes, discards or overwrites is kept here for ${MAX_AGE_DAYS} days.`,
    );
}

function restore(guard: Guard, idPrefix: string | undefined, options: UndoOptions): void {
  const { dryRun = false, json } = options;
  const { id, summary, changes, replaced } = undo(guard, { ...options, idPrefix });
  if (changes.some(({ result }) => result !== 'restored')) process.exitCode = EXIT.failure;
  if (json) {
    printJson({ receipt_id: id, dry_run: dryRun, changes, replaced_snapshot: replaced ?? null });
    return;
  }

  const command = `${guardCommand(guard)} undo`;
  print(`${dryRun ? 'Plan for' : 'Undoing'}: ${printable(summary)}`, ...linesOf(changes, dryRun));
  if (changes.length === 0) print('Everything is in place already.');
  if (changes.some(({ result }) => result === 'kept-newer'))
    print(`To replace the newer content too: ${command} ${shortId(id)} --force`);
  if (replaced) print(`To get back what this replaced: ${command} ${shortId(replaced)}`);
}

function linesOf(changes: readonly Restoration[], isPlan: boolean): string[] {
  const verbs = isPlan
    ? { restored: 'restore', 'kept-newer': 'keep the newer', failed: 'cannot restore' }
    : { restored: 'restored', 'kept-newer': 'kept the newer', failed: 'could not restore' };
  const line = ({ kind, name, result, cause }: Restoration): string =>
    printable(`  ${verbs[result]} ${kind} ${name}${cause ? `: ${cause}` : ''}`);
  const restored = changes.filter(({ result }) => result === 'restored');
  const named = isPlan ? restored : restored.slice(0, RESTORED_NAMED);
  const more = restored.length > named.length ? [`  and ${restored.length - named.length} more`] : [];
  return [...named.map(line), ...more, ...changes.filter(({ result }) => result !== 'restored').map(line)];
}
