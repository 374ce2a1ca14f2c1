/** Raised by a release that finds secrets which the last one missed, so that stored records are masked again. */
export const MASKING_VERSION = 1;

/** How every mask begins. Looking for this first spares most texts the pattern. */
export const MASK_START = '[REDACTED:';

/** A mask, with its tag as the one group. */
export const MASK = /\[REDACTED:[a-z\d-]{1,40}:([0-9a-f]{12})\]/g;

/** `[REDACTED:<kind>:<tag>]` */
export function formatMask(kind: string, tag: string): string {
  return `${MASK_START}${kind}:${tag}]`;
}

/** What stands in the place of a text that could not be masked. */
export const WITHHELD = '[hol-guard could not mask this text, and withheld it]';

export function kindOfMask(mask: string): string {
  return mask.slice(MASK_START.length, mask.lastIndexOf(':'));
}

/** What the model is told with the first mask of a session. */
export const MASK_EXPLANATION =
  `${MASK_START}kind:tag] stands for a secret or personal value. The real one is still in its file, and equal values get ` +
  'equal masks. Keep a mask as it is when you edit around it, and copy a secret with cp or through a variable.';
