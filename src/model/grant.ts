import * as z from 'zod/mini';
import { Redacted } from './redacted.ts';

/** What a grant covers. Every field that is present narrows it. Redaction keeps equal texts equal. */
export const GrantScope = z.object({
  rule: z.optional(z.string()),
  /** Paths, or commands as written. */
  targets: z.optional(z.array(Redacted)),
  /** A tool or an MCP server, by its artifact id. */
  artifact: z.optional(Redacted),
  workspace: z.optional(Redacted),
  harness: z.optional(z.string()),
});
export type GrantScope = z.infer<typeof GrantScope>;

/** A person's standing answer. */
export const Grant = z.object({
  id: z.string(),
  time: z.string(),
  action: z.enum(['allow', 'deny']),
  ...GrantScope.shape,
  by: z.string(),
  reason: z.optional(Redacted),
  expires: z.optional(z.string()),
});
export type Grant = z.infer<typeof Grant>;
