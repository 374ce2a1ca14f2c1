import type { CleanDiscard, EditsDiscard } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { literal, texts, type Value } from '../../interpreter/value.ts';
import { type Handler, type ProgramTable, program, verbs } from '../declare.ts';
import { discard, forceCount, recordStep, selectionOf, WHOLE_REPOSITORY } from './discards.ts';
import { forceBranch } from './refs.ts';

/** Starts at `.` or `..`, ends in a slash, has a star, or is a magic pathspec. */
const NEVER_A_BRANCH = /^\.{1,2}(?:\/|$)|\/$|\*|^:/;
const FILE_EXTENSION = /\.[a-z][a-z\d]{0,5}$/i;
/** `release-2.x` */
const VERSION_BRANCH = /\d\.x$/;
const RESET_MODES = '--hard --soft --mixed --merge --keep';
const OVERWRITING_RESETS = new Map<string | undefined, EditsDiscard['how']>([
  ['--hard', 'hard'],
  ['--merge', 'merge'],
  ['--keep', 'keep'],
]);
const IGNORED_BY_FLAG = new Map<string | undefined, CleanDiscard['options']['ignored']>([
  ['-x', 'also'],
  ['-X', 'only'],
]);

function entersSubmodules(options: Options): boolean | undefined {
  return options.last('--recurse-submodules --no-recurse-submodules') ? options.has('--recurse-submodules') : undefined;
}

function wholeTree(options: Options, source: string, how: EditsDiscard['how'] = 'hard'): EditsDiscard {
  return { what: 'edits', ...WHOLE_REPOSITORY, staged: true, how, source, entersSubmodules: entersSubmodules(options) };
}

/** With nobody to answer, a command that asks about each change does nothing. */
function onlyPrompts(invocation: Invocation, options: Options): boolean {
  return options.has('-p --patch') && !invocation.hasInput;
}

/** `git checkout name` is ambiguous; a name that reads as a file is taken as one. */
function looksLikePath(invocation: Invocation, word: Value): boolean {
  if (word.glob || NEVER_A_BRANCH.test(word.text)) return true;
  const hasFileExtension = FILE_EXTENSION.test(word.text) && !VERSION_BRANCH.test(word.text);
  const isOnDisk = invocation
    .targets(word)
    .some(({ path }) => invocation.analysis.files.exists(path, invocation.context));
  return hasFileExtension || isOnDisk;
}

/** Splits the operands of `[<revision>] [--] [<pathspec>…]`. */
function revisionAndPaths(invocation: Invocation, options: Options): [Value | undefined, readonly Value[]] {
  const { operands, afterDashes } = options;
  const [first, ...rest] = operands;
  if (afterDashes) return [operands.length > afterDashes.length ? first : undefined, afterDashes];
  return first && looksLikePath(invocation, first) ? [undefined, operands] : [first, rest];
}

const reset: Handler = (invocation, options, [commit]) => {
  const mode = options.last(RESET_MODES);
  const how = OVERWRITING_RESETS.get(mode);
  if (!how) {
    resetIndex(invocation, options, mode === '--soft');
    return;
  }
  // Git refuses paths in these modes.
  if (options.afterDashes?.length) return;
  const source = commit?.text ?? 'HEAD';
  const along = wholeTree(options, source, how);
  const seen = { mustBeSeen: how === 'keep' };
  discard(invocation, along, seen);
  if (source !== 'HEAD') discard(invocation, { what: 'branch', name: 'HEAD', movedTo: source, along }, seen);
};

function resetIndex(invocation: Invocation, options: Options, isSoft: boolean): void {
  const [commit, paths] = revisionAndPaths(invocation, options);
  if (commit && commit.text !== 'HEAD' && paths.length === 0)
    recordStep(invocation, { does: 'rewind', to: commit.text });
  if (!isSoft) recordStep(invocation, { does: 'unstage', paths: selectionOf(invocation, paths).paths });
}

interface BranchChange extends Pick<EditsDiscard, 'switches'> {
  readonly start: string;
  /** A branch that is made at `start`, or with `isReset` moved there. */
  readonly made: Value | undefined;
  readonly isReset: boolean;
}

/** What `checkout` and `switch` share. */
function changeBranch(
  invocation: Invocation,
  options: Options,
  { start, made, isReset, switches }: BranchChange,
): void {
  const isForced = options.has('-f --force --discard-changes');
  const along = isForced ? { ...wholeTree(options, start), switches } : undefined;
  if (along) discard(invocation, along);
  // Commits made on a detached HEAD are left behind.
  if (along && start !== 'HEAD')
    discard(invocation, { what: 'ref', name: 'HEAD', movedTo: start, along }, { mustBeSeen: true });
  if (made && isReset) forceBranch(invocation, made.text, start, { along });
  else if (made) recordStep(invocation, { does: 'set-ref', ref: `refs/heads/${made.text}`, to: start });
  const detaches = options.has('-d --detach');
  if (made || detaches || start !== 'HEAD')
    recordStep(invocation, { does: 'switch', to: made?.text ?? start, detaches });
}

function discardPaths(
  invocation: Invocation,
  options: Options,
  paths: readonly Value[],
  more: Partial<EditsDiscard>,
): void {
  const takesSide = options.has('--ours --theirs');
  const overwritesConflicts = takesSide || options.has('-m --merge --conflict');
  const skipsConflicts = options.has('-f --force --ignore-unmerged');
  const edits: EditsDiscard = {
    what: 'edits',
    ...selectionOf(invocation, paths),
    staged: false,
    how: 'overlay',
    conflicts: overwritesConflicts ? 'overwrite' : skipsConflicts ? 'skip' : undefined,
    entersSubmodules: entersSubmodules(options),
    ...more,
  };
  // Taking one side for a named file is how a conflict is resolved.
  discard(invocation, edits, { mustBeSeen: takesSide && !paths.some(({ text }) => NEVER_A_BRANCH.test(text)) });
}

const checkout: Handler = (invocation, options, [first]) => {
  if (onlyPrompts(invocation, options)) return;
  const made = options.value('-b -B --orphan');
  const [revision, paths] = made ? [first, []] : revisionAndPaths(invocation, options);
  if (paths.length === 0 && !options.has('--pathspec-from-file -p --patch')) {
    changeBranch(invocation, options, { start: revision?.text ?? 'HEAD', made, isReset: options.has('-B') });
    return;
  }
  const mayBeRevision = !revision && !options.afterDashes && first !== undefined && !NEVER_A_BRANCH.test(first.text);
  discardPaths(invocation, options, paths, {
    // Files taken from a commit replace what is staged as well.
    staged: revision !== undefined,
    source: revision?.text,
    how: options.has('--no-overlay') ? 'restore' : 'overlay',
    mayBeRevision,
  });
  if (!mayBeRevision) return;
  // The other reading: a branch or tag whose name is like a file's.
  const asRevision = { ...wholeTree(options, first.text), ...selectionOf(invocation, paths.slice(1)) };
  if (paths.length > 1) discard(invocation, { ...asRevision, how: 'overlay' }, { mustBeSeen: true });
  else if (options.has('-f --force')) discard(invocation, asRevision, { mustBeSeen: true });
  if (paths.length === 1) recordStep(invocation, { does: 'switch', to: first.text, detaches: false });
};

const switchBranch: Handler = (invocation, options, [start]) => {
  const made = options.value('-c --create -C --force-create --orphan');
  changeBranch(invocation, options, {
    start: start?.text ?? 'HEAD',
    made,
    isReset: options.has('-C --force-create'),
    switches: options.has('-f --force') ? 'forced' : 'discarding',
  });
};

const restore: Handler = (invocation, options, paths) => {
  if (onlyPrompts(invocation, options) || (paths.length === 0 && !options.has('--pathspec-from-file -p --patch')))
    return;
  const staged = options.has('-S --staged');
  if (staged && !options.has('-W --worktree')) {
    recordStep(invocation, { does: 'unstage', paths: selectionOf(invocation, paths).paths });
    return;
  }
  const source = options.value('-s --source')?.text ?? (staged ? 'HEAD' : undefined);
  discardPaths(invocation, options, paths, { staged, source, how: options.has('--overlay') ? 'overlay' : 'restore' });
};

const clean: Handler = (invocation, options, words) => {
  const selection = selectionOf(invocation, words);
  const here = invocation.context.folders.map((path) => ({ path, glob: false }));
  const isInteractive = options.has('-i --interactive');
  if (isInteractive && !invocation.hasInput) return;
  discard(invocation, {
    what: 'untracked',
    ...selection,
    paths: words.length > 0 ? selection.paths : here,
    options: {
      force: Math.max(forceCount(options), isInteractive ? 1 : 0),
      folders: options.has('-d') || words.length > 0,
      ignored: IGNORED_BY_FLAG.get(options.last('-x -X')) ?? 'keep',
      excluded: texts(options.values('-e --exclude')),
    },
  });
};

const readTree: Handler = (invocation, options, trees) => {
  if (options.has('--reset') && options.has('-u'))
    discard(invocation, wholeTree(options, trees.at(-1)?.text ?? 'HEAD'));
  else recordStep(invocation, { does: 'change-index', paths: [] });
};

const checkoutIndex: Handler = (invocation, options, files) => {
  // With these, the files are written somewhere else.
  if (!options.has('-f --force') || options.has('--prefix --temp')) return;
  const paths = options.has('-a --all') ? [literal('.')] : files;
  if (paths.length > 0 || options.has('--stdin')) discardPaths(invocation, options, paths, {});
};

const narrowCheckout: Handler = (invocation, options, folders) => {
  if (options.has('--no-cone --stdin')) return;
  const cone = folders.flatMap((folder) => invocation.targets(folder)).map(({ path }) => path);
  discard(invocation, { what: 'outside-cone', cone }, { mustBeSeen: true });
};

const SHARED_FLAGS = '--quiet --patch --recurse-submodules --no-recurse-submodules';

/** The commands that write over the working tree. */
export const CHECKOUT_COMMANDS: ProgramTable = {
  reset: program({ valued: '--pathspec-from-file', abbreviates: `${RESET_MODES} ${SHARED_FLAGS}` }, reset),
  checkout: program(
    {
      valued: '-b -B --orphan --conflict --pathspec-from-file',
      abbreviates: `--force --detach --track --merge --ours --theirs --overlay --no-overlay ${SHARED_FLAGS}`,
    },
    checkout,
  ),
  switch: program(
    {
      valued: '-c --create -C --force-create --orphan --conflict',
      abbreviates: `--force --discard-changes --detach ${SHARED_FLAGS}`,
    },
    switchBranch,
  ),
  restore: program(
    {
      valued: '-s --source --conflict --pathspec-from-file',
      abbreviates: `--staged --worktree --merge --ours --theirs --overlay --ignore-unmerged ${SHARED_FLAGS}`,
    },
    restore,
  ),
  clean: program(
    {
      valued: '-e --exclude',
      flags: '-d -f -i -n -q -x -X --quiet',
      abbreviates: '--force --dry-run --interactive',
      dryRun: '-n',
    },
    clean,
  ),
  'read-tree': program({ abbreviates: `--reset ${SHARED_FLAGS}`, dryRun: '-n' }, readTree),
  'checkout-index': program({ valued: '--prefix', abbreviates: '--force --all --stdin --temp' }, checkoutIndex),
  'sparse-checkout': verbs({ set: narrowCheckout }),
};
