import type { EditsDiscard, Sequence } from '../../interpreter/git-effects.ts';
import type { Program } from '../../interpreter/invocation.ts';
import type { Handler, ProgramTable } from '../declare.ts';
import type { ProgramSpec } from '../verb-options.ts';
import { discard, recordStep, WHOLE_REPOSITORY } from './discards.ts';
import { gitCommand } from './options.ts';
import { forceBranch } from './refs.ts';

const SHARED_VALUED = '--cleanup --strategy -X --strategy-option';
const SHARED_FLAGS = '--abort --continue --quit --signoff --rerere-autoupdate --gpg-sign';
const PICK_OPTIONS: ProgramSpec = {
  valued: `${SHARED_VALUED} -m --mainline --empty`,
  flags: `${SHARED_FLAGS} --skip -n --commit -e --edit -s -x --ff --allow-empty --allow-empty-message
    --keep-redundant-commits --reference`,
  attached: '-S',
};

function sequenceCommand(sequence: Sequence, spec: ProgramSpec, otherwise?: Handler): Program {
  return gitCommand(spec, (invocation, options, operands) => {
    if (!options.has('--abort --skip')) {
      otherwise?.(invocation, options, operands);
      return;
    }
    const isAborted = options.has('--abort');
    const edits: EditsDiscard = {
      what: 'edits',
      ...WHOLE_REPOSITORY,
      staged: true,
      // A rebase starts from a clean tree, and so takes every change to be its own. The others keep what is not staged.
      how: sequence === 'rebase' ? 'hard' : 'merge',
      source: 'HEAD',
      entersSubmodules: false,
      ends: { sequence, isAborted },
    };
    // Git itself advises a skip for a commit that has turned out empty, when there is nothing to lose.
    discard(invocation, edits, { mustBeSeen: !isAborted && sequence !== 'rebase' });
  });
}

const merge: Handler = (invocation, options, branches) => {
  if (options.has('--squash --no-commit')) return;
  for (const { text } of branches) recordStep(invocation, { does: 'merge', from: text });
};

const rebase: Handler = (invocation, options, [upstream, branch]) => {
  const movedTo = options.value('--onto')?.text;
  // The commits between the new base and the old one are dropped.
  if (movedTo !== undefined && upstream)
    forceBranch(invocation, branch?.text ?? 'HEAD', movedTo, { replaysAfter: upstream.text });
  for (const command of options.values('-x --exec')) invocation.shell(command);
};

/** The commands that can stop at a conflict. */
export const MERGING_COMMANDS: ProgramTable = {
  merge: sequenceCommand(
    'merge',
    {
      valued: `${SHARED_VALUED} -s -m --message -F --file --into-name`,
      flags: `${SHARED_FLAGS} -n --stat --summary --log --squash --commit -e --edit --ff --ff-only --verify-signatures -v
        --verbose -q --quiet --allow-unrelated-histories --progress --autostash --overwrite-ignore --verify`,
      attached: '-S',
    },
    merge,
  ),
  rebase: sequenceCommand(
    'rebase',
    {
      valued: '--onto -C --whitespace --empty -x --exec -s --strategy -X --strategy-option',
      flags: `${SHARED_FLAGS} --skip --keep-base -q --quiet -v --verbose -n --stat --verify --ff --reset-author-date
        --committer-date-is-author-date --ignore-date --ignore-whitespace -f --force-rebase --edit-todo --apply -m --merge
        --show-current-patch -i --interactive --autosquash --update-refs --autostash --rebase-merges --fork-point --root
        --reschedule-failed-exec --reapply-cherry-picks --keep-empty`,
      attached: '-S -r',
    },
    rebase,
  ),
  'cherry-pick': sequenceCommand('cherry-pick', PICK_OPTIONS),
  revert: sequenceCommand('revert', PICK_OPTIONS),
  am: sequenceCommand('am', {
    valued: '--quoted-cr --whitespace --directory --exclude --include -C -p --patch-format --resolvemsg --empty',
    flags: `${SHARED_FLAGS} --skip -i --interactive -3 --3way -q --quiet -s -u --utf8 -k --keep --keep-non-patch -m -n
      --message-id --keep-cr -c --scissors --ignore-space-change --ignore-whitespace --reject -r --resolved --retry
      --show-current-patch --allow-empty --committer-date-is-author-date --ignore-date --verify`,
    attached: '-S',
  }),
};
