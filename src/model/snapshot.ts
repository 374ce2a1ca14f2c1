/** One call saves at most this much. */
export const MAX_SNAPSHOT_BYTES = 200 * 1024 * 1024;
export const MAX_SNAPSHOT_ENTRIES = 20_000;
/** The oldest snapshots go once all together pass this size, or once they reach this age. */
export const MAX_STORE_BYTES = 2 * 1024 * 1024 * 1024;
export const MAX_AGE_DAYS = 7;

export interface SavedFile {
  readonly kind: 'file';
  readonly path: string;
  readonly mode: number;
  readonly size: number;
  /** The id that git would give the content. */
  readonly hash: string;
  /** Set when a commit in this repository holds the content, so that no copy was needed. */
  readonly repository?: string;
  /** The hash of what the call itself writes here, which an undo may replace. */
  readonly replacedBy?: string;
  /** For edits that git discards, the commit that was checked out then. */
  readonly discardedAt?: string;
}

export type SavedEntry =
  | SavedFile
  | { readonly kind: 'folder'; readonly path: string; readonly mode: number }
  | { readonly kind: 'link'; readonly path: string; readonly destination: string };

/** A branch or a stash entry, with the commit that it pointed to. */
export interface SavedRef {
  readonly kind: 'branch' | 'stash';
  readonly repository: string;
  /** A branch's name, or a stash entry's message. */
  readonly name: string;
  readonly commit: string;
}

/** What a call was about to destroy. Paths are real and unredacted; a folder comes before what it holds. */
export interface Snapshot {
  /** The id of the call's receipt. */
  readonly id: string;
  readonly time: string;
  readonly workspace: string;
  readonly summary: string;
  /** Set for what an undo replaced. */
  readonly madeByUndo?: boolean;
  readonly entries: readonly SavedEntry[];
  readonly refs: readonly SavedRef[];
}

/** Git's id for a file's content, by which we can tell that git holds it. */
export function hashOf(content: Uint8Array): string {
  return process
    .getBuiltinModule('node:crypto')
    .createHash('sha1')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');
}

/** The files of which the store holds a copy. */
export function copiesIn({ entries }: Pick<Snapshot, 'entries'>): SavedFile[] {
  return entries.filter((entry): entry is SavedFile => entry.kind === 'file' && entry.repository === undefined);
}
