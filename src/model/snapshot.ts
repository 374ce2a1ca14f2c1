import * as z from 'zod/mini';
import { Redacted } from './redacted.ts';

/** What format 1 saved of a call before it ran: the files and refs that it was predicted to destroy. */
export const snapshot = () =>
  z.object({
    /** The id of the call's receipt. */
    id: z.string(),
    time: z.string(),
    workspace: z.string(),
    summary: Redacted,
    /** Set for what an undo replaced. */
    madeByUndo: z.optional(z.boolean()),
    entries: z.array(
      z.discriminatedUnion('kind', [
        savedFile(),
        z.object({ kind: z.literal('folder'), path: z.string(), mode: z.number() }),
        z.object({ kind: z.literal('link'), path: z.string(), destination: z.string() }),
      ]),
    ),
    /** `name` is a branch's name, or a stash entry's message. Stash entries come oldest first. */
    refs: z.array(
      z.object({ kind: z.enum(['branch', 'stash']), repository: z.string(), name: z.string(), commit: z.string() }),
    ),
  });
export type Snapshot = z.infer<ReturnType<typeof snapshot>>;

const savedFile = () =>
  z.object({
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
