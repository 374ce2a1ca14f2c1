import * as z from 'zod/mini';

/** Reads a value of the wrong shape as absent, so that one malformed field cannot hide the others from a check. */
export function ifValid<Schema extends z.ZodMiniType>(schema: Schema): z.ZodMiniCatch<z.ZodMiniOptional<Schema>> {
  return z.catch(z.optional(schema), undefined);
}

export const anyValue = z.optional(z.unknown());

/** The strings in a field that holds one value, a list, or a list of lists. */
export const strings = z.pipe(
  anyValue,
  z.transform((value): string[] => [value].flat(2).filter((each) => typeof each === 'string')),
);
