import type { Outcome } from './outcome.ts';
import type { Shell } from './shell.ts';

const USE_OR_ASSIGNMENT = /\$\{?([a-z_]\w*)|\b([a-z_]\w*)\+?=/gi;
const CHANGES_ARGUMENTS = /\b(?:shift|set|eval|source)\b/;

/** Runs a loop whose rounds cannot be counted. Any of them may take a branch that the first does not. */
export function runRounds(shell: Shell, body: string, runRound: () => Outcome): Outcome {
  const { branching } = shell;
  const { knowsArguments } = branching;
  branching.knowsArguments = false;
  const outcome = runOnceOrTwice(shell, body, runRound);
  branching.knowsArguments = knowsArguments && !CHANGES_ARGUMENTS.test(body);
  return outcome;
}

/** The second round is for a body that hands a value on to the next. */
function runOnceOrTwice(shell: Shell, body: string, runRound: () => Outcome): Outcome {
  const { folders } = shell;
  const first = runRound();
  shell.spend(body.length);
  if (shell.isRepeating || !assignsAfterUse(body)) return first;
  // Only the values are carried over, since each round would add folders that the loop may never reach.
  shell.folders = folders;
  shell.isRepeating = true;
  const second = runRound();
  shell.isRepeating = false;
  return second;
}

function assignsAfterUse(body: string): boolean {
  const isUsedFirst = new Map<string, boolean>();
  for (const [, used, assigned = ''] of body.matchAll(USE_OR_ASSIGNMENT)) {
    if (isUsedFirst.get(assigned)) return true;
    if (!isUsedFirst.has(used ?? assigned)) isUsedFirst.set(used ?? assigned, used !== undefined);
  }
  return false;
}
