import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { lenient } from '../../formats/schemas.ts';
import type { Caller } from '../../model/caller.ts';
import { lazy } from '../../model/lazy.ts';

export const text = z.string();

/** Some harnesses send null for a field that they lack. */
export const optionalText = z.pipe(
  z.nullish(text),
  z.transform((value) => value ?? undefined),
);

/** Text that no verdict rests on, so that a call is not denied if it changes its type. */
export const note = lenient(text);

/** Anything but `true` counts as false. */
export const flag = z.catch(z.boolean(), false);

/** A list, or its only item alone. */
export function oneOrMany<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return z.pipe(
    z.transform((value: unknown) => [value].flat()),
    z.array(item),
  );
}

/** Checks a payload, or the part of it at `path`. The error names the field and never its value, which may be a secret. */
export function checked<T>(schema: z.ZodMiniType<T>, value: unknown, path: readonly string[] = []): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = [...path, ...(issue?.path ?? [])].join('.');
  if (field === '') throw new Error('the payload is not a JSON object');
  if (issue?.input === undefined || issue.input === null) throw new Error(`the payload has no ${field}`);
  const expectsText = issue.code === 'invalid_type' && issue.expected === 'string';
  throw new Error(`the payload's ${field} is not ${expectsText ? 'text' : 'a JSON object'}`);
}

/** A check of an object's fields. Its schema is built on first use, since a hook meets only one kind of event. */
export function fields<Shape extends z.core.$ZodShape>(
  shape: Shape,
): (value: unknown) => z.output<z.ZodMiniObject<Shape>> {
  const schema = lazy(() => z.object(shape));
  return (value) => checked(schema(), value);
}

export function unknownEvent(field = 'hook_event_name'): Error {
  return new Error(`the payload's ${field} is an unknown event`);
}

/** The folder that a call names for itself, which may be relative to the one that the session started in. */
export function workingFolder(caller: Caller, startFolder: string, named: string | undefined): string {
  return resolve(caller.cwd, startFolder, named ?? '');
}
