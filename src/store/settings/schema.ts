import * as z from 'zod/mini';
import { allKinds } from '../../redact/find.ts';
import { lazy } from '../../text/lazy.ts';
import { ACTIONS, LEVELS } from '../../text/vocabulary.ts';

export const settingsSchema = lazy(() => {
  const text = z.string().check(z.minLength(1));
  const customRule = z.strictObject({
    id: text,
    action: z.enum(ACTIONS),
    program: z.optional(text),
    args: z.optional(z.array(text)),
    path: z.optional(text),
    reason: z.optional(text),
  });
  return z.strictObject({
    security_level: z.optional(z.enum(LEVELS)),
    on_error: z.optional(z.enum(['deny', 'allow'])),
    file_write_mode: z.optional(z.enum(['ask', 'deny'])),
    file_write_allowlist: z.optional(z.array(text)),
    unmasked_kinds: z.optional(z.array(z.enum(allKinds()))),
    unmasked_values: z.optional(z.array(text)),
    reply_guidance: z.optional(z.string()),
    log_dir: z.optional(text),
    rules: z.optional(z.record(z.string(), z.enum(ACTIONS))),
    custom_rules: z.optional(z.array(customRule)),
  });
});

/** What a settings file states. Anything left out has its default. */
export type Settings = z.infer<ReturnType<typeof settingsSchema>>;

export const CUSTOM_RULE_KEYS = ['id', 'action', 'program', 'args', 'path', 'reason'];

/** The names that the Python hol-guard uses for levels and actions. */
export const OTHER_NAMES: Readonly<Record<string, string>> = {
  relaxed: 'gentle',
  custom: 'balanced',
  block: 'deny',
  'sandbox-required': 'deny',
  review: 'ask',
  'require-reapproval': 'ask',
};
