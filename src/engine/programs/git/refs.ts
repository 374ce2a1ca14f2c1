import type { RefDiscard } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { texts, type Value } from '../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import type { Handler, ProgramTable } from '../declare.ts';
import { discard, recordStep } from './discards.ts';
import { followTransport } from './helpers.ts';
import { gitCommand } from './options.ts';

export const MAIN_BRANCH = /^(?:refs\/heads\/)?(?:main|master)$/;
const FIRST_BRANCH = /^(?:main|master|trunk)$/;
const BRANCHES = 'refs/heads/';
const TAGS = 'refs/tags/';
const LISTING_FLAGS = '-l --list --contains --no-contains --merged --no-merged --points-at';
const LISTING_VALUED = '--contains --no-contains --merged --no-merged --points-at --sort --format';
const LISTING_STYLES = '--color --column -i --ignore-case --omit-empty';
const FETCH_VALUED = `--upload-pack --depth --deepen --shallow-since --shallow-exclude --refmap -o --server-option
  --negotiation-tip`;
const FETCH_FLAGS = `-v --verbose -q --quiet --progress --all -a --append -f --force -t --tags -n -p --prune --dry-run -k
  --keep --recurse-submodules --unshallow --update-shallow -4 --ipv4 -6 --ipv6 --show-forced-updates --set-upstream`;
/** `HEAD~2`, `main^` or `main@{1}` */
const EARLIER_COMMIT = /[~^]|@\{\d/;
/** `+source:destination` */
const REFSPEC = /^(\+?)([^:]+):(.+)$/;

/** Forcing is also how scripts make a branch, so a loss is assumed only for one that goes back, or surely exists. */
export function forceBranch(invocation: Invocation, name: string, movedTo: string, more?: Partial<RefDiscard>): void {
  const movesMain = MAIN_BRANCH.test(name) && movedTo !== 'HEAD';
  const isNewPlace = !more?.takesBranch && more?.replaysAfter === undefined;
  // Renaming `master` to `main` is how a new repository gets its branch.
  const replacesMain = more?.takesBranch && movesMain && !FIRST_BRANCH.test(movedTo);
  const mustBeSeen = !replacesMain && !(isNewPlace && (movesMain || EARLIER_COMMIT.test(movedTo)));
  discard(invocation, { what: 'branch', name, movedTo, ...more }, { mustBeSeen });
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
  if (name === undefined || options.has(LISTING_FLAGS) || options.has('-n -v --verify')) return;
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
  followTransport(invocation, options, remote);
  for (const { text } of refspecs) {
    const [, plus, source = '', destination] = REFSPEC.exec(text) ?? [];
    if (destination === undefined || !(plus || options.has('-f --force'))) continue;
    const name = destination.replace(BRANCHES, '');
    if (name.startsWith('refs/')) continue;
    const movedTo = remote?.text === '.' ? source : `${remote?.text}/${source.replace(BRANCHES, '')}`;
    discard(invocation, { what: 'branch', name, movedTo, sparesCurrent, isFetched: true });
  }
}

const symbolicRef: Handler = (invocation, _options, [name, ref]) => {
  if (name?.text !== 'HEAD' || !ref) return;
  recordStep(invocation, { does: 'switch', to: ref.text.replace(BRANCHES, ''), detaches: false });
};

export const REF_COMMANDS: ProgramTable = {
  branch: gitCommand(
    {
      valued: `-u --set-upstream-to ${LISTING_VALUED}`,
      flags: `-v --verbose -q --quiet --track --unset-upstream -r --remotes --abbrev -a --all -d --delete -D -m --move -M
        -c --copy -C -l --list --show-current --create-reflog --edit-description -f --force --recurse-submodules
        ${LISTING_STYLES}`,
      attached: '-t',
    },
    branch,
  ),
  tag: gitCommand(
    {
      valued: `-m --message -F --file --cleanup -u --local-user --trailer ${LISTING_VALUED}`,
      flags: `-l --list -d --delete -v --verify -a --annotate -e --edit -s --sign -f --force --create-reflog
        ${LISTING_STYLES}`,
      attached: '-n',
    },
    tag,
  ),
  'update-ref': gitCommand({ valued: '-m', flags: '-d -z --stdin --deref --create-reflog --batch-updates' }, updateRef),
  'symbolic-ref': gitCommand({ valued: '-m', flags: '-q --quiet -d --delete --short --recurse' }, symbolicRef),
  fetch: gitCommand(
    {
      valued: `${FETCH_VALUED} -j --jobs --filter`,
      flags: `${FETCH_FLAGS} --atomic -m --multiple --prefetch -P --prune-tags --write-fetch-head -u --update-head-ok
        --refetch --negotiate-only --auto-maintenance --auto-gc --write-commit-graph --stdin --porcelain`,
    },
    (invocation, options, operands) =>
      fetchRefspecs(invocation, options, operands, !options.has('-u --update-head-ok')),
  ),
  pull: gitCommand(
    {
      valued: `${FETCH_VALUED} --cleanup -s --strategy -X --strategy-option`,
      flags: `${FETCH_FLAGS} --rebase --stat --log --signoff --squash --commit --edit --ff --ff-only --verify --jobs
        --verify-signatures --autostash --gpg-sign --allow-unrelated-histories`,
      attached: '-r -S -j',
    },
    (invocation, options, operands) => fetchRefspecs(invocation, options, operands, false),
  ),
};
