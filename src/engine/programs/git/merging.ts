import type { Sequence } from '../../interpreter/git-effects.ts';
import type { Program } from '../../interpreter/invocation.ts';
import { type Handler, type ProgramTable, program } from '../declare.ts';
import { discard, recordStep, WHOLE_REPOSITORY } from './discards.ts';
import { forceBranch } from './refs.ts';

function sequenceCommand(sequence: Sequence, valued: string, otherwise?: Handler): Program {
  return program(
    { valued, abbreviates: '--abort --skip --continue --quit --squash' },
    (invocation, options, operands) => {
      if (!options.has('--abort --skip')) {
        otherwise?.(invocation, options, operands);
        return;
      }
      discard(invocation, {
        what: 'edits',
        ...WHOLE_REPOSITORY,
        staged: true,
        // A rebase starts from a clean tree, and so takes every change to be its own. The others keep what is not staged.
        how: sequence === 'rebase' ? 'hard' : 'merge',
        source: 'HEAD',
        entersSubmodules: false,
        ends: { sequence, isAborted: options.has('--abort') },
      });
    },
  );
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
  merge: sequenceCommand('merge', '-m -F --file -s --strategy -X --strategy-option', merge),
  rebase: sequenceCommand('rebase', '-x --exec --onto -s -X', rebase),
  'cherry-pick': sequenceCommand('cherry-pick', '-m --mainline -X'),
  revert: sequenceCommand('revert', '-m --mainline -X'),
  am: sequenceCommand('am', '--directory --exclude --include'),
};
