import type { EditsDiscard, Sequence } from '../../engine/interpreter/git-effects.ts';
import { Overwrite } from './edits.ts';
import type { Repository } from './repository.ts';
import type { RepositoryState } from './state.ts';
import type { UnsavedWork } from './unsaved-work.ts';

const MAX_REFLOG_ENTRIES = 500;
/** Reflog subjects of commits that took a person's work, as against those that git picked by itself. */
const MADE_BY_HAND = /^\w+ (?:commit|rebase(?: -i)? \(continue\))/;

/** Either command aborts the other. */
const PICKING = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'sequencer'];

/** Git's files that show a sequence to be under way, and those that hold the commit where it began. */
const SEQUENCES: Readonly<Record<Sequence, { readonly marks: readonly string[]; readonly starts: readonly string[] }>> =
  {
    merge: { marks: ['MERGE_HEAD'], starts: [] },
    rebase: { marks: ['rebase-merge', 'rebase-apply'], starts: ['rebase-merge/orig-head', 'rebase-apply/orig-head'] },
    'cherry-pick': { marks: PICKING, starts: ['sequencer/head'] },
    revert: { marks: PICKING, starts: ['sequencer/head'] },
    am: { marks: ['rebase-apply'], starts: [] },
  };

/** An abort or a skip loses what was done by hand since the sequence began. Git can redo the rest. */
export function addEndedSequence(discard: EditsDiscard, state: RepositoryState, loss: UnsavedWork): void {
  const { repository } = state;
  if (!discard.ends) return;
  const { sequence, isAborted } = discard.ends;
  const { marks, starts } = SEQUENCES[sequence];
  // A repository that keeps its refs in a table has no file for them.
  const isPresent = (name: string): boolean =>
    repository.hasGitFile(name) || (name.endsWith('_HEAD') && repository.resolve(name) !== undefined);
  if (!marks.some(isPresent)) return;

  const texts = isAborted ? starts.map((name) => repository.disk.readText(repository.gitFile(name))) : [];
  const start = texts.find(Boolean)?.trim();
  const overwrite = new Overwrite({ ...discard, source: start ?? 'HEAD' }, repository.top, state, loss);
  if (overwrite.isRefused()) return;
  overwrite.addLoss();
  if (!start) return;
  const { commits, work } = state.refs.orphanedBy(state.refs.current, state.refs.tipOf(start));
  loss.addOrphans({ commits: madeByHand(commits, repository), work });
}

function madeByHand(commits: readonly string[], repository: Repository): string[] {
  if (commits.length === 0) return [];
  const reflog = repository.lines([
    'log',
    '--walk-reflogs',
    `--max-count=${MAX_REFLOG_ENTRIES}`,
    '--format=%H %gs',
    'HEAD',
  ]);
  const byHand = reflog.filter((line) => MADE_BY_HAND.test(line));
  return commits.filter((commit) => byHand.some((line) => line.startsWith(commit.slice(0, commit.indexOf(' ')))));
}
