import type { Discard, GitStep, Selection } from '../../interpreter/git-effects.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { pattern, texts, type Value } from '../../interpreter/value.ts';
import { repositoryAt } from '../../paths/git-layout.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { isKnown } from '../../paths/resolve.ts';

const MAX_NAME_LENGTH = 255;
const LAST_NAME_WITH_WILDCARD = /[^/]*[*?[][^/]*$/;

export const WHOLE_REPOSITORY: Selection = { paths: [], pathspecs: [] };

/** Reports a discard. With `mustBeSeen`, no loss is assumed where the guard cannot look. */
export function discard(invocation: Invocation, what: Discard, { mustBeSeen = false } = {}): void {
  for (const folder of invocation.context.folders)
    invocation.emit({ kind: 'discard', folder, discard: what, mustBeSeen });
}

export function recordStep({ analysis, context }: Invocation, step: GitStep): void {
  for (const folder of context.folders) analysis.record({ kind: 'git', folder, step }, context.cause);
}

export function selectionOf(invocation: Invocation, words: readonly Value[]): Selection {
  const pathspecs = texts(words);
  if (!pathspecs.every(isKnown)) return { ...WHOLE_REPOSITORY, isInexact: true };
  const isInexact = words.some(({ glob, text }) => glob || text.includes(`/${ANY_DEPTH}/`));
  if (pathspecs.some((pathspec) => pathspec.startsWith(':'))) return { paths: [], pathspecs, isInexact };
  const paths = words.flatMap((word) => invocation.targets(asPathspec(word), { followLast: false }));
  return { paths, pathspecs, isInexact };
}

/** Git matches a pattern in every folder below. */
function asPathspec(word: Value): Value {
  const isPattern = /[*?[]/.test(word.text.slice(-MAX_NAME_LENGTH));
  return isPattern ? pattern(word.text.replace(LAST_NAME_WITH_WILDCARD, `${ANY_DEPTH}/$&`)) : word;
}

export function forceCount(options: Options): number {
  if (!options.has('-f --force')) return 0;
  return options.given.filter(({ name }) => name === '-f' || name === '--force').length;
}

/** The top of each repository that the command may run in, where the guard can look. */
export function repositoriesOf({ analysis, context }: Invocation): string[] {
  const disk = analysis.files.diskFor(context);
  return disk ? context.folders.filter(isKnown).flatMap((folder) => repositoryAt(folder, disk) ?? []) : [];
}
