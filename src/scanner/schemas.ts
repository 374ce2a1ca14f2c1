import * as z from 'zod/mini';
import { anything } from '../formats/schemas.ts';

/** The strings in a field that holds one value, a list, or a list of lists. */
export const strings = z.pipe(
  anything,
  z.transform((value): string[] => [value].flat(2).filter((each) => typeof each === 'string')),
);
