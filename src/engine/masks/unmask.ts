import { kindOfMask, MASK, MASK_START } from '../../model/mask.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { mapTexts, textsOf } from '../../model/tool-call.ts';
import { isPersonalKind } from '../redact/kinds.ts';
import { asInserted } from './insertion.ts';

/** With more masks than this, a call is a copy of masked output, and is better made with `cp`. */
const MAX_MASKS_IN_COMMAND = 200;

/** What the guard knows of the masks in one call. */
export interface MaskSource {
  /** The masks in a text that were made here. Text that only looks like one is not. */
  ownMasks(text: string): string[];
  /** Undefined if the value cannot be had again, or the harness cannot run a call with other input. */
  valueOf(mask: string): string | undefined;
  /** True for a mask that the file to be written holds as its real content, as a redacted log does. */
  isContent(mask: string): boolean;
  /** True when a write or an edit puts these credentials only where they belong, and will be masked again. */
  keepsHidden(restored: ToolCall, credentials: readonly string[]): boolean;
}

export interface Unmasked {
  /** With every value that can be had in the place of its mask. */
  readonly call: ToolCall;
  /** The values that were put in, by their masks. */
  readonly restored: ReadonlyMap<string, string>;
  /** The first mask that is still there. */
  readonly unrestored?: string;
  /** The first mask of a credential that would go where it does not belong. */
  readonly displaced?: string;
}

export function carriesMask(call: ToolCall): boolean {
  return textsOf(call).some((text) => text.includes(MASK_START));
}

export function unmask(written: ToolCall, source: MaskSource): Unmasked {
  const restored = new Map<string, string>();
  let unrestored: string | undefined;
  const call = mapTexts(written, (text, syntax) => {
    const own = new Set(source.ownMasks(text).filter((mask) => !source.isContent(mask)));
    let count = 0;
    return text.replace(MASK, (mask: string, _tag: string, at: number) => {
      if (!own.has(mask)) return mask;
      const isTooMany = syntax !== 'plain' && ++count > MAX_MASKS_IN_COMMAND;
      const value = isTooMany ? undefined : source.valueOf(mask);
      const inserted =
        value === undefined ? undefined : asInserted(value, syntax === 'plain' ? '' : text.slice(0, at), syntax);
      if (value === undefined || inserted === undefined) unrestored ??= mask;
      else restored.set(mask, value);
      return inserted ?? mask;
    });
  });
  const credentials = [...restored.keys()].filter((mask) => !isPersonalKind(kindOfMask(mask)));
  const displaced = credentials.length === 0 || source.keepsHidden(call, credentials) ? undefined : credentials[0];
  return { call: restored.size > 0 ? call : written, restored, unrestored, displaced };
}
