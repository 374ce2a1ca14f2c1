import type { Discard } from '../../interpreter/effect.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { pattern, texts, type Value } from '../../interpreter/value.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { isKnown } from '../../paths/resolve.ts';
import type { Target } from '../../paths/target.ts';
import { type Handler, type ProgramTable, program, verbs } from '../declare.ts';

function discard(invocation: Invocation, what: Discard): void {
  const canLook = !invocation.analysis.files.gitStateChanged;
  for (const folder of invocation.context.folders) invocation.emit({ kind: 'discard', folder, discard: what, canLook });
}

/** No paths stands for the whole repository, and so does a pathspec that we do not work out. */
function pathspecs(invocation: Invocation, words: readonly Value[]): Target[] {
  if (words.some(({ text }) => text.startsWith(':') || !isKnown(text))) return [];
  const atAnyDepth = (word: Value): Value => pattern(word.text.replace(/[^/]*[*?[][^/]*$/, `${ANY_DEPTH}/$&`));
  return words.flatMap((word) =>
    invocation.targets(/[*?[]/.test(word.text.slice(-255)) ? atAnyDepth(word) : word, false),
  );
}

export function discardEdits(invocation: Invocation, paths: readonly Value[], staged: boolean): void {
  discard(invocation, { what: 'edits', paths: pathspecs(invocation, paths), staged });
}

const reset: Handler = (invocation, options, [commit]) => {
  const mode = options.last('--hard --soft --mixed --merge --keep');
  if (mode !== '--hard' && mode !== '--merge') return;
  discardEdits(invocation, [], true);
  if (commit && commit.text !== 'HEAD') discard(invocation, { what: 'branch', name: 'HEAD', movedTo: commit.text });
};

/** `git checkout name` is ambiguous; a name that reads as a file is taken as one. */
function looksLikePath(invocation: Invocation, word: Value): boolean {
  if (word.glob || /^\.{1,2}(?:\/|$)|\/$|\*|^:/.test(word.text)) return true;
  const hasFileExtension = /\.[a-z][a-z\d]{0,5}$/i.test(word.text) && !/\d\.x$/.test(word.text);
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
  if (paths.length > 0) discardEdits(invocation, paths, paths.length < operands.length);
  else if (options.has('-f --force --pathspec-from-file')) discardEdits(invocation, [], true);
  resetBranch(invocation, options.value('-B'), first);
};

const switchBranch: Handler = (invocation, options, [start]) => {
  if (options.has('-f --force --discard-changes')) discardEdits(invocation, [], true);
  resetBranch(invocation, options.value('-C --force-create'), start);
};

const restore: Handler = (invocation, options, paths) => {
  const staged = options.has('-S --staged');
  const namesPaths = paths.length > 0 || options.has('--pathspec-from-file');
  if (!namesPaths || options.has('-p --patch') || (staged && !options.has('-W --worktree'))) return;
  discardEdits(invocation, paths, staged);
};

const clean: Handler = (invocation, options, paths) => {
  const forceCount = options.given.filter(({ name }) => name === '-f' || name === '--force').length;
  const ignored = ({ '-x': 'also', '-X': 'only' } as const)[options.last('-x -X') ?? ''] ?? 'keep';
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

const stir: Handler = (invocation) => {
  invocation.analysis.files.gitStateChanged = true;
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
      'list|show': () => undefined,
      '': stir,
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
  'read-tree': verbs({ '--reset -u': (invocation) => discardEdits(invocation, [], true) }),
  'checkout-index': verbs({ '-f|--force': (invocation, _options, paths) => discardEdits(invocation, paths, false) }),
  'update-ref': program({ valued: '-m' }, updateRef),
};
