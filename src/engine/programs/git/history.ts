import type { Options } from '../../interpreter/options.ts';
import { texts } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { type Handler, type ProgramTable, program, verbs } from '../declare.ts';
import { discard } from './discards.ts';

const MAIN_BRANCH = /^(?:refs\/heads\/)?(?:main|master)$/;

const push: Handler = (invocation, options, [, ...refspecs]) => {
  // In a refspec, `+` forces and an empty source deletes.
  const isForced = options.has('-f --force') || refspecs.some(({ text }) => text.startsWith('+'));
  const deletes = options.has('-d --delete --prune --mirror') || refspecs.some(({ text }) => /^:./.test(text));
  const branches = refspecs.map(({ text }) => text.replace(/^.*:/s, ''));
  const hasLease = options.has('--force-with-lease');
  const reachesMain = options.has('--all --branches') || branches.some((name) => MAIN_BRANCH.test(name));
  if (isForced || deletes || (hasLease && reachesMain)) {
    invocation.act('git.force-push');
  } else if (hasLease) {
    // Which branch is current, and which is the default, only the repository knows.
    for (const folder of invocation.context.folders) invocation.emit({ kind: 'lease-push', folder, branches });
  }
  const revisions = pushedRevisions(options, texts(refspecs));
  if (revisions.length === 0) return;
  for (const folder of invocation.context.folders) invocation.emit({ kind: 'push', folder, revisions });
};

/** A name that cannot be worked out is most often the current branch's. */
function pushedRevisions(options: Options, refspecs: readonly string[]): string[] {
  if (options.has('-d --delete')) return [];
  const sources = refspecs.map((refspec) => refspec.replace(/^\+|:.*/gs, '')).filter((name) => !name.startsWith('-'));
  const named = sources.filter(Boolean).map((name) => (isKnown(name) ? name : 'HEAD'));
  if (options.has('--all --branches --mirror') || named.some((name) => name.includes('*'))) named.push('--branches');
  if (options.has('--tags --mirror')) named.push('--tags');
  return refspecs.length + named.length === 0 ? ['HEAD'] : named.filter((name) => !name.includes('*'));
}

const expireReflog: Handler = (invocation, options) => {
  if (/^(?:now|all|0)/.test(options.value('--expire --expire-unreachable')?.text ?? ''))
    invocation.act('git.rewrite-history');
};

/** The stash is a reflog. */
const deleteReflogEntries: Handler = (invocation, _options, entries) => {
  const stashes = entries.map(({ text }) => text.replace(/^refs\//, '')).filter((entry) => entry.startsWith('stash@'));
  for (const entry of stashes) discard(invocation, { what: 'stash', entry });
};

const dropReflogs: Handler = (invocation, options, refs) => {
  if (options.has('--all')) invocation.act('git.rewrite-history');
  else if (refs.some(({ text }) => /^(?:refs\/)?stash$/.test(text)))
    discard(invocation, { what: 'stash', entry: undefined });
};

export const HISTORY_COMMANDS: ProgramTable = {
  push: program(
    {
      valued: '-o --push-option --repo --receive-pack',
      abbreviates: '--force --force-with-lease --force-if-includes --delete --mirror --prune --dry-run --all',
      dryRun: '-n',
    },
    push,
  ),
  'filter-branch': program({}, 'git.rewrite-history'),
  'filter-repo': program({ dryRun: '--analyze' }, 'git.rewrite-history'),
  lfs: verbs({ 'migrate import|export': 'git.rewrite-history' }),
  reflog: verbs(
    { expire: expireReflog, delete: deleteReflogEntries, drop: dropReflogs },
    { valued: '--expire --expire-unreachable', dryRun: '-n' },
  ),
};
