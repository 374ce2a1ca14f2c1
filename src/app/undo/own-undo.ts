import { childOf } from '../../engine/paths/resolve.ts';
import type { CheckoutChange, UndoSelection } from '../../model/checkpoint.ts';
import { UserError } from '../../model/errors.ts';
import type { ReviewRequest } from '../../model/review.ts';
import { workspaceOf } from '../../system/workspace.ts';
import { hasHeadMoved, isOwnChangeIn, isWorkFile } from '../checkpoints/changes.ts';
import type { Guard } from '../guard.ts';
import type { StoredCall } from './format-1.ts';
import { isAmong, selectCalls, workspaceToUndoIn } from './selection.ts';

const LOOP = /\b(?:for|foreach|while|until|xargs|parallel|watch|find)\b/i;

/** True when an agent's undo would take back only what calls of its own session named. */
export function isOwnUndo(
  guard: Guard,
  { session, call }: Partial<Pick<ReviewRequest, 'session' | 'call'>>,
  folder: string,
  selection: UndoSelection,
): boolean {
  // Each further `--last` would reach a call that has not been looked at.
  const runsOnce = call?.kind === 'shell' && call.command.match(/\bundo\b/g)?.length === 1 && !LOOP.test(call.command);
  if (session === undefined || !(runsOnce || selection.idPrefix !== undefined)) return false;
  const workspace = workspaceToUndoIn(guard, workspaceOf(guard.userHome, folder));
  try {
    const calls = selectCalls(guard, selection, { workspace, seemsToHaveRun: () => true });
    return calls.every((each) => each.session === session && isAllNamed(each, selection.paths));
  } catch (error) {
    // The undo itself will say that there is nothing to take back.
    return error instanceof UserError;
  }
}

function isAllNamed({ open, changes }: StoredCall, paths: readonly string[]): boolean {
  if (open || !changes) return false;
  const isOwn = isOwnChangeIn(changes.files);
  const isWanted = isAmong(paths);
  const files = changes.files.filter((file) => isWorkFile(file) && isWanted(file.path));
  const ownPaths = new Set(files.filter(isOwn).map(({ path }) => path));
  if (paths.length > 0) return files.length === ownPaths.size;
  const movesRefs = (change: CheckoutChange): boolean =>
    hasHeadMoved(change) || change.refs.length + change.droppedStashes.length > 0;
  const isOwnInGit = (change: CheckoutChange): boolean =>
    !change.sparse &&
    (change.namesRefs === true ||
      (!movesRefs(change) && change.index.every(({ path }) => ownPaths.has(childOf(change.top, path)))));
  return files.length === ownPaths.size && changes.checkouts.every(isOwnInGit);
}
