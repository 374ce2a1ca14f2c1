import type { TreeEntry } from '../../model/checkpoint.ts';
import { gitBlobId } from '../hash.ts';

/** Takes the place of the stage in the index line of an entry that `git add -N` made. */
const INTENT_MARK = ' intent-to-add';
/** Every repository knows this tree, by its SHA-1 or by its SHA-256 id. */
const EMPTY_TREE_IDS = [
  '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
];
const NO_CONTENT = Buffer.alloc(0);

export function intentLine({ gitMode, blob }: TreeEntry): string {
  return `${gitMode} ${blob}${INTENT_MARK}`;
}

export function isIntentLine(line: string): boolean {
  return line.endsWith(INTENT_MARK);
}

/**
 * The entries that `git add -N` made, given the output of `ls-files --stage -z`. That shows them as empty files, and so
 * does a status once their file is deleted. Only a diff can leave them out. Undefined if git fails.
 */
export function intendedEntries(
  listing: string,
  askGit: (args: readonly string[]) => string | undefined,
): TreeEntry[] | undefined {
  const anyId = /\d{6} (\w+)/.exec(listing)?.[1];
  const blob = gitBlobId(NO_CONTENT, anyId);
  if (!listing.includes(blob)) return [];
  const emptyTree = EMPTY_TREE_IDS.find((id) => id.length === blob.length) ?? '';
  const query = ['diff-index', '--cached', '--ita-invisible-in-index', '--name-only', '-z', emptyTree, '--'];
  const staged = askGit(query)?.split('\0');
  if (!staged) return undefined;
  const stagedPaths = new Set(staged);
  const emptyFiles = listing.matchAll(new RegExp(`(1[02]0\\d{3}) ${blob} 0\t([^\0]+)`, 'g'));
  const entries = Array.from(emptyFiles, ([, gitMode = '', path = '']) => ({ path, gitMode, blob }));
  return entries.filter(({ path }) => !stagedPaths.has(path));
}
