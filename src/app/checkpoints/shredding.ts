import { selectedBy } from '../../engine/write-scope.ts';
import type { Checkpoint, FileState, ScopeTarget } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { currentState } from '../../system/checkpoints/file-states.ts';
import type { Guard } from '../guard.ts';
import type { LocalContext } from '../review/local-context.ts';
import { recordOfSnapshot } from '../undo/format-1.ts';

/** Drops every copy of every version of the files that a call shreds. */
export function dropShredded(
  guard: Guard,
  { machine, workspace }: LocalContext,
  targets: readonly ScopeTarget[],
): void {
  const shredded = targets.filter(({ use }) => use === 'shred');
  if (shredded.length === 0) return;
  const isShredded = selectedBy(shredded, machine);
  const store = guard.stores.checkpoints;
  const ids = new Set<string | undefined>();
  const add = (path: string, state: FileState | null): void => {
    if (state?.kind === 'file' && isShredded(path)) ids.add(state.hash).add(state.earlierHash);
  };
  const addAll = (files: Checkpoint['files'] = {}): void => {
    for (const [path, state] of Object.entries(files)) add(path, state);
  };

  addAll(store.memoryOf(workspace)?.latest.files);
  for (const { open, changes } of [...store.calls(), ...store.snapshots().map(recordOfSnapshot)]) {
    addAll(open?.checkpoint.files);
    for (const { path, before, after } of changes?.files ?? []) for (const state of [before, after]) add(path, state);
  }
  // The same content may have been saved under another name.
  for (const { path, glob } of shredded) if (!glob) add(path, attempt(() => currentState(path)) ?? null);
  store.copies.drop([...ids].filter((id) => id !== undefined));
}
