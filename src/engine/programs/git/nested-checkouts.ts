import type { Disk } from '../../interpreter/files.ts';
import type { SubmodulesDiscard } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { concat, literal, withText } from '../../interpreter/value.ts';
import { UNNAMED_FILE } from '../../interpreter/written-paths.ts';
import { submodulesOf } from '../../paths/git-layout.ts';
import { entryOf } from '../../word-lists.ts';
import type { Handler, ProgramTable } from '../declare.ts';
import type { ProgramSpec } from '../verb-options.ts';
import { discard, forceCount, repositoriesOf, selectionOf } from './discards.ts';
import { gitCommand, gitVerbs } from './options.ts';
import { forceBranch } from './refs.ts';

/** Stands for the folder of a submodule that is not on disk. */
const UNSEEN_SUBMODULE = '<submodule>';

function submodulesBelow(invocation: Invocation, top: string, disk: Disk, isRecursive: boolean): string[] {
  // Links can make submodules nest without end.
  invocation.countStep();
  const own = submodulesOf(top, disk);
  return isRecursive ? own.flatMap((each) => [each, ...submodulesBelow(invocation, each, disk, true)]) : own;
}

const forEachSubmodule: Handler = (invocation, options, words) => {
  const command = concat(words, ' ');
  const disk = invocation.analysis.files.diskFor(invocation.context);
  const isRecursive = options.has('--recursive');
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
    if (how === 'update' && (!isForced || options.has('-m --merge -r --rebase'))) return;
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

const addWorktree: Handler = (invocation, options, [folder, start]) => {
  if (folder) invocation.edit(withText(folder, `${folder.text}/${UNNAMED_FILE}`));
  const branch = options.value('-B');
  if (branch) forceBranch(invocation, branch.text, start?.text ?? 'HEAD', { sparesCurrent: true });
};

const SUBMODULE_OPTIONS: ProgramSpec = {
  valued: '-j --jobs --depth --reference --filter --ref-format',
  flags: `-q --quiet -f --force --all --init --remote -N --fetch --checkout -m --merge -r --rebase --recursive --progress
    --recommend-shallow --single-branch --dissociate`,
};

const SUBMODULE_COMMANDS: ProgramTable = {
  foreach: gitCommand({ flags: '-q --quiet --recursive', stopsAtOperand: true }, forEachSubmodule),
  update: gitCommand(SUBMODULE_OPTIONS, discardInSubmodules('update')),
  deinit: gitCommand(SUBMODULE_OPTIONS, discardInSubmodules('deinit')),
};

const submodule: Handler = (invocation, _options, [verb, ...args]) =>
  entryOf(SUBMODULE_COMMANDS, verb?.text ?? '')?.(invocation.elsewhere({}, args));

/** The commands for submodules and linked worktrees. */
export const NESTED_CHECKOUT_COMMANDS: ProgramTable = {
  submodule: gitCommand({ flags: '-q --quiet --cached', stopsAtOperand: true }, submodule),
  worktree: gitVerbs(
    { remove: removeWorktree, add: addWorktree },
    {
      valued: '-b -B --reason --expire',
      flags: `-f --force -d --detach --checkout --lock -q --quiet --track --guess-remote --orphan --relative-paths -n -v
        --verbose --porcelain -z`,
    },
  ),
};
