import type { Command } from 'commander';
import { Option } from 'commander';
import { guardCommand } from '../../app/review/guard-command.ts';
import { liveSituation } from '../../app/review/situation.ts';
import { type Restoration, Undo } from '../../app/undo/undo.ts';
import { displayPath } from '../../engine/paths/machine.ts';
import { counted, printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { MAX_AGE_DAYS, type Snapshot } from '../../model/snapshot.ts';
import { byIdPrefix } from '../../store/documents.ts';
import { recordEvent } from '../../store/events.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { SnapshotStore } from '../../store/snapshots.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, chosenWorkspace, currentWorkspace, homeOf } from '../common-options.ts';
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
  addCommand(program, 'undo [id]', 'list what can be restored, or bring back what one call destroyed', examples)
    .option('--last', 'the latest call in this workspace that left something to restore')
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--force', 'replace newer content too (it is saved first)')
    .addOption(new Option('--clear', 'remove every saved copy, of every workspace').conflicts('workspace'))
    .action(undo);
}

function undo(id: string | undefined, options: UndoOptions): void {
  if ([id !== undefined, options.last, options.clear].filter(Boolean).length > 1)
    throw new UserError('Give only one of an id, --last and --clear.', 'usage');
  const home = homeOf(options);
  const store = new SnapshotStore(home);
  if (!options.dryRun) store.prune();
  const snapshots = store.all();
  if (options.clear) {
    if (!options.dryRun) store.clear();
    if (options.json) printJson({ cleared: snapshots.length, dry_run: options.dryRun === true });
    else print(`${options.dryRun ? 'Would remove' : 'Removed'} ${counted(snapshots.length, 'snapshot')}.`);
  } else if (id !== undefined) {
    restore(home, byIdPrefix(snapshots, id, 'snapshot'), options);
  } else if (options.last) {
    restore(home, lastToUndo(home, snapshots, options), options);
  } else {
    const workspace = chosenWorkspace(home, options);
    list(
      home,
      snapshots.filter((snapshot) => (workspace ?? snapshot.workspace) === snapshot.workspace),
      options,
    );
  }
}

function undoOf(home: GuardHome, snapshot: Snapshot, force = false): { undo: Undo; shown(path: string): string } {
  const { host, machine } = liveSituation(home, { cwd: snapshot.workspace, masksOutput: false });
  const shown = (path: string): string => home.sanitize(displayPath(path, machine));
  return { undo: new Undo(snapshot, new SnapshotStore(home), host, force), shown };
}

/** A call that was asked about and never ran, or one that has been undone, leaves nothing to restore. */
function lastToUndo(home: GuardHome, snapshots: readonly Snapshot[], options: UndoOptions): Snapshot {
  const workspace = currentWorkspace(home, options);
  const last = snapshots.find(
    (each) => each.workspace === workspace && !each.madeByUndo && undoOf(home, each).undo.plan().length > 0,
  );
  if (!last)
    throw new UserError(
      `Nothing is left to undo in ${home.sanitize(workspace)}. "hol-guard undo" lists every snapshot.`,
    );
  return last;
}

function list(home: GuardHome, snapshots: readonly Snapshot[], { json }: UndoOptions): void {
  const items = snapshots.map(({ id, time, workspace, summary, entries, refs }) => ({
    receipt_id: id,
    timestamp: time,
    workspace: home.sanitize(workspace),
    summary,
    files: entries.filter(({ kind }) => kind !== 'folder').length,
    refs: refs.length,
  }));
  const row = (item: (typeof items)[number]): string[] => [
    item.receipt_id.slice(0, SHORT_ID),
    localTime(item.timestamp),
    String(item.files),
    String(item.refs),
    item.workspace,
    item.summary,
  ];
  if (json) printJson({ items });
  else if (items.length > 0) printTable(['Id', 'Time', 'Files', 'Refs', 'Workspace', 'Call'], items.map(row));
  else
    print(
      `Nothing to undo. What a guarded agent deletes, discards or overwrites is kept here for ${MAX_AGE_DAYS} days.`,
    );
}

function restore(home: GuardHome, snapshot: Snapshot, { dryRun = false, force, json }: UndoOptions): void {
  const { undo, shown } = undoOf(home, snapshot, force);
  const done = dryRun ? { changes: undo.plan(), replaced: undefined } : undo.run();
  const changes = done.changes.map((change) => ({
    ...change,
    name: shown(change.name),
    cause: change.cause && home.sanitize(change.cause),
  }));
  const count = (wanted: Restoration['result']): number => changes.filter(({ result }) => result === wanted).length;
  if (!dryRun) {
    const details = {
      receipt: snapshot.id,
      restored: count('restored'),
      kept_newer: count('kept-newer'),
      failed: count('failed'),
    };
    recordEvent(home, { name: 'undo', harness: 'cli', details });
  }
  if (count('restored') < changes.length) process.exitCode = EXIT.failure;
  if (json) {
    printJson({ receipt_id: snapshot.id, dry_run: dryRun, changes, replaced_snapshot: done.replaced ?? null });
    return;
  }

  const command = `${guardCommand(home)} undo`;
  print(`${dryRun ? 'Plan for' : 'Undoing'}: ${printable(snapshot.summary)}`, ...linesOf(changes, dryRun));
  if (changes.length === 0) print('Everything is in place already.');
  if (count('kept-newer') > 0)
    print(`To replace the newer content too: ${command} ${snapshot.id.slice(0, SHORT_ID)} --force`);
  if (done.replaced) print(`To get back what this replaced: ${command} ${done.replaced.slice(0, SHORT_ID)}`);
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
