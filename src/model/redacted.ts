import * as z from 'zod/mini';

/** Text that has been through the redactor. Stores take no other kind from a call, a config or a person. */
export const Redacted = z.string().brand<'Redacted'>();
export type Redacted = z.infer<typeof Redacted>;

/** Masks secrets, and shows the home folder as `~`. It is applied before anything is cut to length. */
export type Sanitizer = (text: string) => Redacted;
