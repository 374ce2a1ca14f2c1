import type { Discard, EffectOf } from '../../interpreter/effect.ts';
import { displayPath, type Machine } from '../../paths/machine.ts';
import { placeOf } from '../../paths/places.ts';
import { looksRegenerable } from '../../paths/regenerable.ts';
import { isKnown } from '../../paths/resolve.ts';
import type { Target } from '../../paths/target.ts';
import type { Host, Loss, ReviewContext } from '../context.ts';
import { type Match, matchOperation, operationRule, type Rule, rule } from '../rule.ts';

function whatIsLost(discard: Discard, folder: string, host: Host): Loss {
  switch (discard.what) {
    case 'edits':
      return host.uncommittedEdits(folder, discard.paths, discard.staged);
    case 'untracked':
      return host.untrackedFiles(folder, discard.paths, discard.options);
    case 'stash':
      return isKnown(discard.entry ?? '') ? host.stashes(folder, discard.entry) : undefined;
    case 'branch':
      return isKnown(discard.name + discard.movedTo)
        ? host.orphanedCommits(folder, discard.name, discard.movedTo)
        : undefined;
    case 'worktree':
      return isKnown(discard.tree.path) ? host.unsavedWork(discard.tree) : undefined;
  }
}

function onlyBuildOutput(paths: readonly Target[], machine: Machine): boolean {
  return paths.length > 0 && paths.every(({ path }) => looksRegenerable(displayPath(path, machine)));
}

function matchDiscard(
  { discard, folder, canLook, cause }: EffectOf<'discard'>,
  { machine, host }: ReviewContext,
): Match | undefined {
  const repository = discard.what === 'worktree' ? discard.tree : { path: folder, glob: false };
  if (placeOf(repository, machine) === 'temp') return undefined;
  const isInReach = canLook && cause.site === 'local' && isKnown(folder);
  const lost = host && isInReach ? whatIsLost(discard, folder, host) : undefined;
  const subject = discard.what === 'branch' ? discard.name : undefined;
  if (lost) return lost.length > 0 ? { subject, lost } : undefined;

  // `checkout -B` and `branch -f` are how scripts make a branch, so only a look can show that they move one.
  const mayOnlyCreate = discard.what === 'branch' && discard.movedTo !== undefined && discard.name !== 'HEAD';
  if (mayOnlyCreate || ('paths' in discard && onlyBuildOutput(discard.paths, machine))) return undefined;
  return { subject, assumesLoss: true };
}

function pushesMainBranch({ folder, branches, cause }: EffectOf<'lease-push'>, { host }: ReviewContext): boolean {
  if (!host || cause.site !== 'local' || !isKnown(folder)) return false;
  const { current, main } = host.branchNames(folder);
  const named = branches.length > 0 ? branches : ['HEAD'];
  const pushed = named.map((name) => (name === 'HEAD' ? current : name));
  return pushed.some((name) => name !== undefined && [main, 'main', 'master'].includes(name));
}

export const GIT_RULES: readonly Rule[] = [
  rule({
    id: 'git.discard',
    severity: 'elevated',
    does: 'throws away work that no commit or other ref holds',
    why: 'Git keeps no copy of what this discards.',
    safer: { advice: 'Stash or commit the work first.', command: 'git stash --include-untracked' },
    on: ['discard'],
    match: matchDiscard,
    examples: [
      'git reset --hard',
      'git checkout -- src',
      'git clean -fdx',
      'git stash drop',
      'git branch -D spike',
      'git reset --har',
    ],
    nearMisses: [
      'git reset --soft HEAD~1',
      'git restore --staged .',
      'git clean -fn',
      'git -C /tmp/clone reset --hard',
      'git checkout -B topic',
    ],
  }),
  rule({
    id: 'git.force-push',
    severity: 'elevated',
    does: 'overwrites or deletes history on a remote',
    why: 'Commits that others have pushed can be lost for everyone.',
    safer: {
      advice: 'Push a topic branch, with a lease if it was rebased.',
      command: 'git push --force-with-lease origin topic',
    },
    on: ['operation', 'lease-push'],
    match(effect, context) {
      if (effect.kind === 'operation') return matchOperation(effect, 'git.force-push');
      return pushesMainBranch(effect, context) ? {} : undefined;
    },
    examples: ['git push -f', 'git push origin :old', 'git push --force-with-lease origin HEAD:main'],
    nearMisses: ['git push -u origin topic', 'git push --force --dry-run', 'git push --force --no-force'],
  }),
  rule({
    id: 'git.lease-push',
    severity: 'medium',
    does: 'rewrites a topic branch on a remote',
    why: 'Anyone who has fetched the branch must rebase.',
    safer: { advice: 'Add commits and push as usual.', command: 'git push origin topic' },
    on: ['lease-push'],
    match: () => ({}),
    examples: ['git push --force-with-lease origin topic'],
    nearMisses: ['git push --follow-tags'],
  }),
  operationRule({
    id: 'git.rewrite-history',
    severity: 'elevated',
    does: "rewrites the repository's history, or removes the means to recover it",
    why: 'Old commits can no longer be brought back.',
    safer: { advice: 'Undo a change with a new commit.', command: 'git revert HEAD' },
    examples: [
      'git filter-branch --tree-filter true',
      'git reflog expire --expire=now --all',
      'bfg --delete-files key',
    ],
    nearMisses: ['git gc', 'git reflog', 'git rebase main'],
  }),
];
