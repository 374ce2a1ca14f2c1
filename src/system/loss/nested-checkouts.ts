import type { Discard, SubmodulesDiscard } from '../../engine/interpreter/git-effects.ts';
import { isSamePath } from '../../engine/paths/machine.ts';
import { canonical, isKnown } from '../../engine/paths/resolve.ts';
import { covers } from '../../engine/paths/target.ts';
import { addSubmoduleReset } from './edits.ts';
import { CannotLook, type Repository } from './repository.ts';
import type { RepositoryState } from './state.ts';
import { versionsOnDisk } from './status.ts';
import { allOf, type UnsavedWork } from './unsaved-work.ts';

type WorktreeDiscard = Extract<Discard, { what: 'worktree' }>;

export function addSubmodules(discard: SubmodulesDiscard, state: RepositoryState, loss: UnsavedWork): void {
  const { paths, how, isForced, isRecursive } = discard;
  const isSelected = (path: string): boolean =>
    paths.length === 0 || paths.some((each) => covers(each, path, loss.survey.machine));
  for (const submodule of state.status().submodules.filter(isSelected)) {
    if (how === 'update') addSubmoduleReset(submodule, state, loss, { isRecursive });
    else if (isForced || !refusesRemoval(submodule, loss)) loss.addCheckout(submodule, allOf(submodule));
  }
}

export function addWorktree(discard: WorktreeDiscard, state: RepositoryState, loss: UnsavedWork): void {
  const tree = worktreeNamed(discard, state, loss);
  if (!tree || loss.survey.disk.repositoryOf(tree) !== tree || (discard.force === 0 && refusesRemoval(tree, loss)))
    return;
  // A worktree often has a copy of the main checkout's `.env`.
  loss.hasTwin = (path) => isCopiedFrom(state.repository, tree, path);
  loss.addCheckout(tree, allOf(tree));
  const { refs } = loss.survey.stateOf(tree, loss.history);
  if (refs.current === 'HEAD') loss.addOrphans(refs.orphanedBy('HEAD', undefined));
}

/** Git also takes the last names of a worktree's path, and refuses one that is locked. */
function worktreeNamed(
  { tree, written, force }: WorktreeDiscard,
  state: RepositoryState,
  loss: UnsavedWork,
): string | undefined {
  if (!isKnown(tree.path) || tree.glob) throw new CannotLook();
  const listed: { readonly path: string; isLocked: boolean }[] = [];
  for (const line of state.repository.lines(['worktree', 'list', '--porcelain'])) {
    const last = listed.at(-1);
    if (line.startsWith('worktree ')) listed.push({ path: canonical(line.slice('worktree '.length)), isLocked: false });
    else if (last && line.startsWith('locked')) last.isLocked = true;
  }
  const linked = listed.slice(1);
  const found =
    linked.find(({ path }) => path.endsWith(`/${written}`)) ??
    linked.find(({ path }) => isSamePath(path, tree.path, loss.survey.machine));
  // An earlier step may yet repair or unlock it.
  if (!state.isFirstCommand) return found?.path ?? tree.path;
  return found?.isLocked && force < 2 ? undefined : found?.path;
}

/** Without force, git removes a checkout only if it has no changes and no untracked files. */
function refusesRemoval(top: string, { survey, history }: UnsavedWork): boolean {
  const entries = survey.stateOf(top, history).work().entries();
  return entries.some(({ state, overlookedAs }) => state !== 'ignored' && !overlookedAs);
}

function isCopiedFrom({ top, disk }: Repository, tree: string, path: string): boolean {
  const [version] = top === tree ? [] : versionsOnDisk(path, disk);
  return version !== undefined && versionsOnDisk(top + path.slice(tree.length), disk).includes(version);
}
