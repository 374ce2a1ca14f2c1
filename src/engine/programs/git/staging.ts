import type { EditsDiscard, Reach } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import type { Value } from '../../interpreter/value.ts';
import { baseName } from '../../paths/resolve.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from '../declare.ts';
import { discard, recordStep, selectionOf } from './discards.ts';

const LATEST_STASH = 'stash@{0}';

const add: Handler = (invocation, options, words) => {
  const { paths } = selectionOf(invocation, words);
  const isWorkedOut = paths.length > 0 || (words.length === 0 && options.has('-A --all -u --update'));
  if (!isWorkedOut || options.has('-p --patch -i --interactive -e --edit -N --intent-to-add')) {
    recordStep(invocation, { does: 'change-index', paths });
    return;
  }
  let takes: Reach = options.has('-f --force') ? 'ignored' : 'untracked';
  if (options.has('-u --update')) takes = 'tracked';
  recordStep(invocation, { does: 'stage', paths, takes });
};

const commit: Handler = (invocation, options, paths) => {
  if (options.has('-a --all')) recordStep(invocation, { does: 'stage', paths: [], takes: 'tracked' });
  const takesAll = paths.length === 0 && !options.has('-p --patch --interactive -o --only --pathspec-from-file');
  recordStep(invocation, { does: 'commit', takesAll });
};

function forcedEdits(invocation: Invocation, paths: readonly Value[], how: EditsDiscard['how']): EditsDiscard {
  return { what: 'edits', ...selectionOf(invocation, paths), staged: true, how };
}

const remove: Handler = (invocation, options, files) => {
  const isCached = options.has('--cached');
  // Without force, git removes only what it can restore.
  if (options.has('-f --force')) {
    const edits = forcedEdits(invocation, files, isCached ? 'untrack' : 'remove');
    discard(invocation, edits, { mustBeSeen: isCached || !options.has('-r') });
    if (!isCached && !options.has('-r')) for (const file of files) invocation.remove(file);
  }
  if (!isCached && files.some(({ text }) => baseName(text) === '.gitignore'))
    recordStep(invocation, { does: 'change-ignore-rules' });
  if (isCached) recordStep(invocation, { does: 'change-index', paths: selectionOf(invocation, files).paths });
};

const move: Handler = (invocation, options, operands) => {
  const sources = operands.slice(0, -1);
  const destination = operands.at(-1);
  if (!destination) return;
  for (const source of sources) {
    const landing = invocation.landing(source, destination, { intoFolder: sources.length > 1 });
    if (options.has('-f --force'))
      discard(invocation, forcedEdits(invocation, [landing], 'move-over'), { mustBeSeen: true });
    const [to] = invocation.targets(landing, { followLast: false });
    if (!to) continue;
    for (const target of invocation.targets(source, { followLast: false }))
      invocation.analysis.record({ kind: 'move', target, to }, invocation.context.cause);
    recordStep(invocation, { does: 'change-index', paths: [to] });
  }
};

function stash(invocation: Invocation, options: Options, words: readonly Value[]): void {
  const { paths } = selectionOf(invocation, words);
  let takes: Reach = options.has('-u --include-untracked') ? 'untracked' : 'tracked';
  if (options.has('-a --all')) takes = 'ignored';
  const isPartial = options.has('-p --patch -k --keep-index -S --staged --pathspec-from-file');
  if (words.length === 0 && !options.has('-p --patch -S --staged --pathspec-from-file'))
    discard(invocation, { ...forcedEdits(invocation, [], 'hard'), stashes: takes }, { mustBeSeen: true });
  recordStep(invocation, { does: 'stash', paths, takes, takesAll: !isPartial && paths.length >= words.length });
}

function unstash(invocation: Invocation, entry: Value | undefined, drops: boolean): void {
  recordStep(invocation, { does: 'unstash', entry: entry?.text ?? LATEST_STASH, drops });
}

/** The commands that move work between the working tree, the index, a commit and the stash. */
export const INDEX_COMMANDS: ProgramTable = {
  add: program({ abbreviates: '--all --update --force --patch --intent-to-add', dryRun: '-n' }, add),
  stage: program({ dryRun: '-n' }, add),
  commit: program(
    { valued: '-m --message -F --file -C -c -t --author --date --fixup --squash --trailer', attached: '-S -u' },
    commit,
  ),
  rm: program({ dryRun: '-n', abbreviates: '--force --cached' }, remove),
  mv: program({ dryRun: '-n', abbreviates: '--force' }, move),
  'update-index': program({}, (invocation, options, files) => {
    if (!options.has('--refresh'))
      recordStep(invocation, { does: 'change-index', paths: selectionOf(invocation, files).paths });
  }),
  stash: verbs(
    {
      drop: (invocation, _options, [entry]) =>
        discard(invocation, { what: 'stash', entry: entry?.text ?? LATEST_STASH }),
      clear: (invocation) => discard(invocation, { what: 'stash', entry: undefined }),
      'list|show|create': harmless,
      pop: (invocation, _options, [entry]) => unstash(invocation, entry, true),
      apply: (invocation, _options, [entry]) => unstash(invocation, entry, false),
      branch: (invocation, _options, [, entry]) => unstash(invocation, entry, true),
      store: (invocation) => recordStep(invocation, { does: 'stash', paths: [], takes: 'tracked', takesAll: false }),
      save: (invocation, options) => stash(invocation, options, []),
      push: stash,
      '': stash,
    },
    { valued: '-m --message', abbreviates: '--include-untracked --all --keep-index --staged --patch' },
  ),
};
