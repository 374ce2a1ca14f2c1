import * as z from 'zod/mini';
import { isJsonObject, type JsonObject } from '../model/json.ts';

/** Any object, passed on as it is: not copied, so that its keys keep their order and it hashes the same. */
export const jsonObject = z.custom<JsonObject>(isJsonObject);

/** A value that is passed on unread, and may be absent. */
export const anything = z.optional(z.unknown());

/** For what other programs own: a value of another shape counts as absent. */
export function lenient<T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> {
  return z.catch(z.optional(schema), undefined);
}

/** The value if it has the schema's shape, and otherwise undefined. */
export function matching<T>(schema: z.ZodMiniType<T>, value: unknown): T | undefined {
  return schema.safeParse(value).data;
}
