import type { RefDiscard } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { texts, type Value } from '../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import { type Handler, type ProgramTable, program } from '../declare.ts';
import { discard, recordStep } from './discards.ts';

const BRANCHES = 'refs/heads/';
const TAGS = 'refs/tags/';
const LISTING_FLAGS = '-l --list --contains --no-contains --merged --no-merged --points-at';
const FETCH_OPTIONS = { valued: '--depth --deepen -j --jobs -o -s -X --filter --refmap', abbreviates: '--force' };
/** `+source:destination` */
const REFSPEC = /^(\+?)([^:]+):(.+)$/;

/** Forcing is also how scripts make a branch, so only a look can show that it moves one. */
export function forceBranch(invocation: Invocation, name: string, movedTo: string, more?: Partial<RefDiscard>): void {
  discard(invocation, { what: 'branch', name, movedTo, ...more }, { mustBeSeen: true });
}

function setRef(invocation: Invocation, ref: string, to: string | undefined): void {
  recordStep(invocation, { does: 'set-ref', ref, to });
}

const branch: Handler = (invocation, options, operands) => {
  const names = texts(operands);
  const [name, start = 'HEAD'] = names;
  const isForced = options.has('-f --force -D -M -C');
  if (name === undefined || options.has(LISTING_FLAGS)) return;
  if (options.has('-d -D --delete')) {
    for (const each of names) {
      if (options.has('-r --remotes')) setRef(invocation, `refs/remotes/${each}`, undefined);
      else if (isForced) discard(invocation, { what: 'branch', name: each, sparesCurrent: true });
      else setRef(invocation, BRANCHES + each, undefined);
    }
  } else if (options.has('-m -M --move -c -C --copy')) {
    const [from, to] = names.length > 1 ? [name, start] : ['HEAD', name];
    if (isForced) forceBranch(invocation, to, from, { sparesCurrent: true, takesBranch: true });
    else setRef(invocation, BRANCHES + to, from);
    if (options.has('-c -C --copy') || from === to) return;
    if (from === 'HEAD') recordStep(invocation, { does: 'rename-current', to });
    else setRef(invocation, BRANCHES + from, undefined);
  } else if (isForced) {
    forceBranch(invocation, name, start, { sparesCurrent: true });
  } else if (!options.has('-u --set-upstream-to --unset-upstream --edit-description')) {
    setRef(invocation, BRANCHES + name, start);
  }
};

const tag: Handler = (invocation, options, operands) => {
  const [name, start = 'HEAD'] = texts(operands);
  if (name === undefined || options.has(LISTING_FLAGS) || options.has('-v --verify')) return;
  const seen = { mustBeSeen: true };
  if (options.has('-d --delete')) {
    for (const { text } of operands) discard(invocation, { what: 'ref', name: TAGS + text }, seen);
  } else if (options.has('-f --force')) {
    discard(invocation, { what: 'ref', name: TAGS + name, movedTo: start }, seen);
  } else {
    setRef(invocation, TAGS + name, start);
  }
};

/** Moves a ref, given by its full name, or deletes it. */
function overwriteRef(invocation: Invocation, ref: string, movedTo: string | undefined): void {
  if (ref === 'refs/stash') discard(invocation, { what: 'stash', entry: undefined });
  else if (ref === 'HEAD' || !isKnown(ref)) discard(invocation, { what: 'branch', name: ref, movedTo });
  else if (ref.startsWith(BRANCHES)) discard(invocation, { what: 'branch', name: ref.slice(BRANCHES.length), movedTo });
  else if (ref.startsWith(TAGS)) discard(invocation, { what: 'ref', name: ref, movedTo }, { mustBeSeen: true });
}

const updateRef: Handler = (invocation, options, [ref, value]) => {
  if (ref) overwriteRef(invocation, ref.text, options.has('-d') ? undefined : value?.text);
  if (!options.has('--stdin')) return;
  for (const line of invocation.stdin.text.split('\n')) {
    invocation.countStep();
    const [verb = '', name = UNKNOWN, movedTo] = line.split(' ');
    if (verb === 'update') overwriteRef(invocation, name, movedTo);
    else if (verb === 'delete' || !isKnown(verb)) overwriteRef(invocation, name, undefined);
  }
};

/** A forced refspec overwrites a local branch with whatever the remote has. */
function fetchRefspecs(
  invocation: Invocation,
  options: Options,
  [remote, ...refspecs]: readonly Value[],
  sparesCurrent: boolean,
): void {
  for (const { text } of refspecs) {
    const [, plus, source = '', destination] = REFSPEC.exec(text) ?? [];
    if (destination === undefined || !(plus || options.has('-f --force'))) continue;
    const name = destination.replace(BRANCHES, '');
    if (name.startsWith('refs/')) continue;
    const movedTo = remote?.text === '.' ? source : `${remote?.text}/${source.replace(BRANCHES, '')}`;
    discard(invocation, { what: 'branch', name, movedTo, sparesCurrent, isFetched: true });
  }
}

export const REF_COMMANDS: ProgramTable = {
  branch: program({ valued: '-u --format --sort --contains', abbreviates: '--delete --force --move --copy' }, branch),
  tag: program({ valued: '-m --message -F --file -u --format --sort', abbreviates: '--delete --force --list' }, tag),
  'update-ref': program({ valued: '-m' }, updateRef),
  'symbolic-ref': program({ valued: '-m' }, (invocation, _options, [name, ref]) => {
    if (name?.text !== 'HEAD' || !ref) return;
    recordStep(invocation, { does: 'switch', to: ref.text.replace(BRANCHES, ''), detaches: false });
  }),
  fetch: program(FETCH_OPTIONS, (invocation, options, operands) =>
    fetchRefspecs(invocation, options, operands, !options.has('-u --update-head-ok')),
  ),
  pull: program(FETCH_OPTIONS, (invocation, options, operands) => fetchRefspecs(invocation, options, operands, false)),
};
