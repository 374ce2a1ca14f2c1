import * as z from 'zod/mini';
import { Redacted } from './redacted.ts';

/** One call saves at most this much. */
export const MAX_SNAPSHOT_BYTES = 200 * 1024 * 1024;
export const MAX_SNAPSHOT_ENTRIES = 20_000;
/** The oldest snapshots go once all together pass this size, or once they reach this age. */
export const MAX_STORE_BYTES = 2 * 1024 * 1024 * 1024;
export const MAX_AGE_DAYS = 7;

const SavedFile = z.object({
  kind: z.literal('file'),
  path: z.string(),
  mode: z.number(),
  size: z.number(),
  /** The id that git would give the content. */
  hash: z.string(),
  /** Set when a commit in this repository holds the content, so that no copy was needed. */
  repository: z.optional(z.string()),
  /** The hash of what the call itself writes here, which an undo may replace. */
  replacedBy: z.optional(z.string()),
  /** For edits that git discards, the commit that was checked out then. */
  discardedAt: z.optional(z.string()),
});
export type SavedFile = z.infer<typeof SavedFile>;

const SavedEntry = z.discriminatedUnion('kind', [
  SavedFile,
  z.object({ kind: z.literal('folder'), path: z.string(), mode: z.number() }),
  z.object({ kind: z.literal('link'), path: z.string(), destination: z.string() }),
]);
export type SavedEntry = z.infer<typeof SavedEntry>;

/** A branch or a stash entry, with the commit that it pointed to. */
const SavedRef = z.object({
  kind: z.enum(['branch', 'stash']),
  repository: z.string(),
  /** A branch's name, or a stash entry's message. */
  name: z.string(),
  commit: z.string(),
});
export type SavedRef = z.infer<typeof SavedRef>;

/** What a call was about to destroy. Paths are real and unredacted; a folder comes before what it holds. */
export const Snapshot = z.object({
  /** The id of the call's receipt. */
  id: z.string(),
  time: z.string(),
  workspace: z.string(),
  summary: Redacted,
  /** Set for what an undo replaced. */
  madeByUndo: z.optional(z.boolean()),
  entries: z.array(SavedEntry),
  refs: z.array(SavedRef),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** The files of which the store holds a copy. */
export function copiesIn({ entries }: Pick<Snapshot, 'entries'>): SavedFile[] {
  return entries.filter((entry): entry is SavedFile => entry.kind === 'file' && entry.repository === undefined);
}
