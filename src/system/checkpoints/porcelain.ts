import type { Head, TreeEntry } from '../../model/checkpoint.ts';
import { intentLine } from './intent-to-add.ts';

// The formats are those of git-status(1), git-ls-files(1), git-ls-tree(1) and git-diff-tree(1), all with `-z`.

const NO_MODE = '000000';
/** How many fields stand before the path. */
const CHANGED_FIELDS = 8;
const UNMERGED_FIELDS = 10;
const TRACKED_LINE = /\0(?:1(?: [^ ]+){7}|u(?: [^ ]+){9}) ([^\0]+)/g;
const DELETED_LINE = /(?<=\0)1 .D(?: [^ ]+){6} ([^\0]+)/g;
const UNTRACKED_LINE = /\0\? ([^\0]*[^\0/])/g;
const IGNORED_LINE = /\0! ([^\0]*[^\0/])/g;
const STAGED_LINE = /\0[1u] [^.]/;
const BRANCH_HEADER = /# branch\.oid (?<commit>[^\0]+)\0# branch\.head (?<name>[^\0]+)\0/;

export type BlobEntry = Omit<TreeEntry, 'path'>;

/** A tracked path whose file or index entry differs from the commit. */
export interface TrackedChange {
  readonly path: string;
  readonly committed?: BlobEntry;
  /** Its entries in the index, each as `<mode> <blob> <stage>`. */
  readonly index: string[];
}

/** The paths in a status. A folder is listed once, as a whole. */
export interface ListedPaths {
  readonly tracked: string[];
  readonly untracked: string[];
  readonly ignored: string[];
}

export function headIn(status: string): Head {
  const { commit, name } = BRANCH_HEADER.exec(status)?.groups ?? {};
  return {
    branch: name === '(detached)' ? undefined : `refs/heads/${name}`,
    commit: commit === '(initial)' ? undefined : commit,
  };
}

export function pathsIn(status: string): ListedPaths {
  const pathsBy = (line: RegExp): string[] => Array.from(status.matchAll(line), (match) => match[1] ?? '');
  return { tracked: pathsBy(TRACKED_LINE), untracked: pathsBy(UNTRACKED_LINE), ignored: pathsBy(IGNORED_LINE) };
}

/** The paths that are in the index and not on disk. */
export function deletedPathsIn(status: string): string[] {
  return Array.from(status.matchAll(DELETED_LINE), (match) => match[1] ?? '');
}

export function hasStagedChanges(status: string): boolean {
  return STAGED_LINE.test(status);
}

export function trackedChangesIn(status: string, intended: readonly TreeEntry[] = []): Map<string, TrackedChange> {
  const intents = new Map(intended.map((entry) => [entry.path, intentLine(entry)]));
  const changes = status.split('\0').flatMap((line) => {
    if (line.startsWith('1 ')) return changedEntry(line, intents);
    return line.startsWith('u ') ? unmergedEntry(line) : [];
  });
  return new Map(changes.map((change) => [change.path, change]));
}

function changedEntry(line: string, intents: ReadonlyMap<string, string>): TrackedChange {
  const [, letters, , headMode, indexMode, , headBlob, indexBlob] = line.split(' ', CHANGED_FIELDS);
  const path = afterFields(line, CHANGED_FIELDS);
  const committed = blobEntry(headMode, headBlob);
  const intent = intents.get(path);
  if (!intent) return { path, committed, index: indexLines(blobEntry(indexMode, indexBlob)) };
  // Once its file is deleted, git shows such an entry as if it were committed.
  return { path, committed: letters === '.D' ? undefined : committed, index: [intent] };
}

function unmergedEntry(line: string): TrackedChange {
  const [, , , baseMode, ourMode, theirMode, , baseBlob, ourBlob, theirBlob] = line.split(' ', UNMERGED_FIELDS);
  const stages = [blobEntry(baseMode, baseBlob), blobEntry(ourMode, ourBlob), blobEntry(theirMode, theirBlob)];
  return {
    path: afterFields(line, UNMERGED_FIELDS),
    committed: stages[1],
    index: stages.flatMap((entry, at) => indexLines(entry, at + 1)),
  };
}

export function indexLines(entry: BlobEntry | undefined, stage = 0): string[] {
  return entry ? [`${entry.gitMode} ${entry.blob} ${stage}`] : [];
}

export function blobOfIndexLine(line: string): BlobEntry {
  const [gitMode = '', blob = ''] = line.split(' ');
  return { gitMode, blob };
}

/** From `ls-files --stage`: each path with its entries. */
export function indexIn(output: string): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const line of output.split('\0').filter(Boolean)) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    index.set(path, [...(index.get(path) ?? []), line.slice(0, tab)]);
  }
  return index;
}

export interface TreeDifference {
  readonly before?: BlobEntry;
  readonly after?: BlobEntry;
}

/** From `diff-tree -r --no-renames`. */
export function treeDifferencesIn(output: string): Map<string, TreeDifference> {
  const fields = output.split('\0');
  const differences = new Map<string, TreeDifference>();
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [modeBefore, modeAfter, blobBefore, blobAfter] = (fields[at] ?? '').slice(':'.length).split(' ');
    differences.set(fields[at + 1] ?? '', {
      before: blobEntry(modeBefore, blobBefore),
      after: blobEntry(modeAfter, blobAfter),
    });
  }
  return differences;
}

/** From `ls-tree -r`. */
export function treeIn(output: string): Map<string, BlobEntry> {
  const entries = output.split('\0').flatMap((line) => {
    const tab = line.indexOf('\t');
    const [gitMode = '', , blob = ''] = line.slice(0, tab).split(' ');
    return tab < 0 ? [] : [[line.slice(tab + 1), { gitMode, blob }] as const];
  });
  return new Map(entries);
}

/** From `for-each-ref`, as `Checkout.refs.tips` holds it: each ref's object by its full name. */
export function tipsIn(output: string): Map<string, string> {
  const lines = output.split('\n').filter(Boolean);
  return new Map(lines.map((line) => [line.slice(line.indexOf(' ') + 1), line.slice(0, line.indexOf(' '))]));
}

function blobEntry(gitMode = NO_MODE, blob = ''): BlobEntry | undefined {
  return gitMode === NO_MODE ? undefined : { gitMode, blob };
}

function afterFields(line: string, count: number): string {
  let start = 0;
  for (let field = 0; field < count; field++) start = line.indexOf(' ', start) + 1;
  return line.slice(start);
}
