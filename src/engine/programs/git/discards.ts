import type { CleanOptions, Discard } from '../../interpreter/effect.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { pattern, texts, type Value } from '../../interpreter/value.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { isKnown } from '../../paths/resolve.ts';
import type { Target } from '../../paths/target.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from '../declare.ts';

const MAX_NAME_LENGTH = 255;
const LAST_NAME_WITH_WILDCARD = /[^/]*[*?[][^/]*$/;
/** Starts at `.` or `..`, ends in a slash, has a star, or is a magic pathspec. */
const NEVER_A_BRANCH = /^\.{1,2}(?:\/|$)|\/$|\*|^:/;
const FILE_EXTENSION = /\.[a-z][a-z\d]{0,5}$/i;
/** `release-2.x` */
const VERSION_BRANCH = /\d\.x$/;
const IGNORED_BY_FLAG = new Map<string | undefined, CleanOptions['ignored']>([
  ['-x', 'also'],
  ['-X', 'only'],
]);

function discard(invocation: Invocation, what: Discard): void {
  const canLook = !invocation.analysis.git.stateChanged;
  for (const folder of invocation.context.folders) invocation.emit({ kind: 'discard', folder, discard: what, canLook });
}

/** No paths stands for the whole repository, and so does a pathspec that we do not work out. */
function pathspecs(invocation: Invocation, words: readonly Value[]): Target[] {
  if (words.some(({ text }) => text.startsWith(':') || !isKnown(text))) return [];
  return words.flatMap((word) => invocation.targets(asPathspec(word), { followLast: false }));
}

/** Git matches a pattern in every folder below. */
function asPathspec(word: Value): Value {
  const isPattern = /[*?[]/.test(word.text.slice(-MAX_NAME_LENGTH));
  return isPattern ? pattern(word.text.replace(LAST_NAME_WITH_WILDCARD, `${ANY_DEPTH}/$&`)) : word;
}

/** Reports that edits to the paths are thrown away, `staged` ones too if so told. No paths means all. */
export function discardEdits(invocation: Invocation, paths: readonly Value[], { staged }: { staged: boolean }): void {
  discard(invocation, { what: 'edits', paths: pathspecs(invocation, paths), staged });
}

function discardAllEdits(invocation: Invocation): void {
  discardEdits(invocation, [], { staged: true });
}

const reset: Handler = (invocation, options, [commit]) => {
  const mode = options.last('--hard --soft --mixed --merge --keep');
  if (mode !== '--hard' && mode !== '--merge') return;
  discardAllEdits(invocation);
  if (commit && commit.text !== 'HEAD') discard(invocation, { what: 'branch', name: 'HEAD', movedTo: commit.text });
};

/** `git checkout name` is ambiguous; a name that reads as a file is taken as one. */
function looksLikePath(invocation: Invocation, word: Value): boolean {
  if (word.glob || NEVER_A_BRANCH.test(word.text)) return true;
  const hasFileExtension = FILE_EXTENSION.test(word.text) && !VERSION_BRANCH.test(word.text);
  const isOnDisk = invocation
    .targets(word)
    .some(({ path }) => invocation.analysis.files.exists(path, invocation.context));
  return hasFileExtension || isOnDisk;
}

/** `-B` and `-C` move a branch that may already exist. */
function resetBranch(invocation: Invocation, name: Value | undefined, start: Value | undefined): void {
  if (name) discard(invocation, { what: 'branch', name: name.text, movedTo: start?.text ?? 'HEAD' });
}

const checkout: Handler = (invocation, options, operands) => {
  const [first, ...rest] = operands;
  const makesBranch = options.has('-b -B --orphan');
  const named = first && looksLikePath(invocation, first) ? operands : rest;
  const paths = options.afterDashes ?? (makesBranch ? [] : named);
  // Taking one side of a conflict leaves both sides in git.
  if (options.has('-p --patch --ours --theirs')) return;
  // Files taken from a commit replace what is staged as well.
  if (paths.length > 0) discardEdits(invocation, paths, { staged: paths.length < operands.length });
  else if (options.has('-f --force --pathspec-from-file')) discardAllEdits(invocation);
  resetBranch(invocation, options.value('-B'), first);
};

const switchBranch: Handler = (invocation, options, [start]) => {
  if (options.has('-f --force --discard-changes')) discardAllEdits(invocation);
  resetBranch(invocation, options.value('-C --force-create'), start);
};

const restore: Handler = (invocation, options, paths) => {
  const staged = options.has('-S --staged');
  const namesPaths = paths.length > 0 || options.has('--pathspec-from-file');
  if (!namesPaths || options.has('-p --patch') || (staged && !options.has('-W --worktree'))) return;
  discardEdits(invocation, paths, { staged });
};

const clean: Handler = (invocation, options, paths) => {
  const forceCount = options.given.filter(({ name }) => name === '-f' || name === '--force').length;
  const ignored = IGNORED_BY_FLAG.get(options.last('-x -X')) ?? 'keep';
  const named = pathspecs(invocation, paths);
  discard(invocation, {
    what: 'untracked',
    paths: named.length > 0 ? named : invocation.context.folders.map((path) => ({ path, glob: false })),
    options: {
      folders: options.has('-d') || paths.length > 0,
      ignored,
      nestedCheckouts: forceCount > 1,
      excluded: texts(options.values('-e --exclude')),
    },
  });
};

const branch: Handler = (invocation, options, names) => {
  const isForced = options.has('-f --force');
  if (options.has('-r --remotes')) return;
  if (options.has('-D') || (isForced && options.has('-d --delete'))) {
    for (const { text } of names) discard(invocation, { what: 'branch', name: text });
  } else if (options.has('-M -C') || (isForced && options.has('-m --move -c --copy'))) {
    if (names.length === 2) resetBranch(invocation, names[1], names[0]);
  } else if (isForced) {
    resetBranch(invocation, names[0], names[1]);
  }
};

const changesState: Handler = (invocation) => {
  invocation.analysis.git.stateChanged = true;
};

function updateRef(invocation: Invocation, options: Options, [ref]: readonly Value[]): void {
  if (options.has('-d') && ref?.text.startsWith('refs/heads/'))
    discard(invocation, { what: 'branch', name: ref.text.slice('refs/heads/'.length) });
  if (options.has('-d') && ref?.text === 'refs/stash') discard(invocation, { what: 'stash', entry: undefined });
}

export const DISCARDING_COMMANDS: ProgramTable = {
  reset: program({ abbreviates: '--hard --soft --mixed --merge --keep --quiet --patch' }, reset),
  checkout: program({ valued: '-b -B --orphan --conflict', abbreviates: '--force --patch --detach --track' }, checkout),
  switch: program(
    { valued: '-c --create -C --force-create --orphan', abbreviates: '--force --discard-changes --detach' },
    switchBranch,
  ),
  restore: program({ valued: '-s --source', abbreviates: '--staged --worktree --patch' }, restore),
  clean: program(
    { valued: '-e --exclude', abbreviates: '--force --dry-run --interactive', dryRun: '-n -i --interactive' },
    clean,
  ),
  branch: program({ valued: '-u --format --sort --contains', abbreviates: '--delete --force --move --copy' }, branch),
  stash: verbs(
    {
      drop: (invocation, _options, [entry]) =>
        discard(invocation, { what: 'stash', entry: entry?.text ?? 'stash@{0}' }),
      clear: (invocation) => discard(invocation, { what: 'stash', entry: undefined }),
      'list|show': harmless,
      '': changesState,
    },
    { valued: '-m --message' },
  ),
  worktree: verbs(
    {
      'remove -f|--force': (invocation, _options, trees) => {
        for (const tree of trees.flatMap((each) => invocation.targets(each)))
          discard(invocation, { what: 'worktree', tree });
      },
    },
    { abbreviates: '--force' },
  ),
  'read-tree': verbs({ '--reset -u': discardAllEdits }),
  'checkout-index': verbs({
    '-f|--force': (invocation, _options, paths) => discardEdits(invocation, paths, { staged: false }),
  }),
  'update-ref': program({ valued: '-m' }, updateRef),
};
