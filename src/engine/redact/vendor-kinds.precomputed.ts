import { FORMATS } from './detectors/formats.ts';

/** Settings are checked against these, for which a hook need not load the formats. */
export const VENDOR_KINDS: readonly string[] = FORMATS.flatMap(({ kind, companion }) =>
  companion ? [kind, companion.kind] : [kind],
);
