import type { Disk } from '../../interpreter/files.ts';
import type { SubmodulesDiscard } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { concat, literal } from '../../interpreter/value.ts';
import { submodulesOf } from '../../paths/git-layout.ts';
import { argumentsAfterVerb, type Handler, type ProgramTable, verbs } from '../declare.ts';
import { discard, forceCount, repositoriesOf, selectionOf } from './discards.ts';
import { forceBranch } from './refs.ts';

/** Stands for the folder of a submodule that is not on disk. */
const UNSEEN_SUBMODULE = '<submodule>';

function submodulesBelow(invocation: Invocation, top: string, disk: Disk, isRecursive: boolean): string[] {
  // Links can make submodules nest without end.
  invocation.countStep();
  const own = submodulesOf(top, disk);
  return isRecursive ? own.flatMap((each) => [each, ...submodulesBelow(invocation, each, disk, true)]) : own;
}

const forEachSubmodule: Handler = (invocation, options, operands) => {
  const own = invocation.options({ stopsAtOperand: true }, argumentsAfterVerb(invocation, options, operands));
  const command = concat(own.operands, ' ');
  const disk = invocation.analysis.files.diskFor(invocation.context);
  const isRecursive = own.has('--recursive');
  const folders = disk
    ? repositoriesOf(invocation).flatMap((top) => submodulesBelow(invocation, top, disk, isRecursive))
    : [];
  for (const folder of folders) invocation.shell(command, { folder: literal(folder) });
  // With none to be seen, the call may yet check some out. They would hold no work, but the command is still judged.
  if (folders.length === 0) invocation.shell(command, disk ? { folder: literal(UNSEEN_SUBMODULE) } : {});
};

function discardInSubmodules(how: SubmodulesDiscard['how']): Handler {
  return (invocation, options, paths) => {
    const isForced = options.has('-f --force');
    if (how === 'update' && (!isForced || options.has('--merge --rebase'))) return;
    const isRecursive = options.has('--recursive');
    const selection = selectionOf(invocation, paths);
    discard(invocation, { what: 'submodules', ...selection, how, isForced, isRecursive }, { mustBeSeen: !isForced });
  };
}

const removeWorktree: Handler = (invocation, options, words) => {
  const force = forceCount(options);
  for (const word of words) {
    // Without force, git refuses to lose anything but ignored files.
    for (const tree of invocation.targets(word))
      discard(invocation, { what: 'worktree', tree, written: word.text, force }, { mustBeSeen: force === 0 });
  }
};

const addWorktree: Handler = (invocation, options, [, start]) => {
  const branch = options.value('-B');
  if (branch) forceBranch(invocation, branch.text, start?.text ?? 'HEAD', { sparesCurrent: true });
};

/** The commands for submodules and linked worktrees. */
export const NESTED_CHECKOUT_COMMANDS: ProgramTable = {
  submodule: verbs(
    { foreach: forEachSubmodule, update: discardInSubmodules('update'), deinit: discardInSubmodules('deinit') },
    { valued: '-j --jobs --depth --reference --filter' },
  ),
  worktree: verbs({ remove: removeWorktree, add: addWorktree }, { valued: '-b -B --reason', abbreviates: '--force' }),
};
