import type { SourceFile } from '../findings.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const INVISIBLE_UNICODE: ScanRule = {
  id: 'INVISIBLE_UNICODE',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'Text is hidden in invisible characters',
  remedy: 'Remove the characters.',
};

/** Tag characters mirror ASCII unseen. After a black flag, a few of them spell a region's flag. */
const TAG_CHARACTERS = /(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,7})[\u{e0020}-\u{e007f}]{2,}/u;
const DIRECTION_OVERRIDE = /[\u202d\u202e]/;
/** Emoji and some scripts use these one at a time. */
const ZERO_WIDTH_RUN = /[\u200b-\u200d\u2060-\u2064]{8,}/;
const INVISIBLE = new RegExp(`${TAG_CHARACTERS.source}|${DIRECTION_OVERRIDE.source}|${ZERO_WIDTH_RUN.source}`, 'u');

export function checkInvisibleText(target: ScanTarget, source: SourceFile, { isProse }: { isProse: boolean }): void {
  const at = source.text.search(INVISIBLE);
  if (at < 0) return;
  // Libraries that handle text list the direction marks as data.
  const isMarkInCode = !isProse && DIRECTION_OVERRIDE.test(source.text.charAt(at));
  target.findings.add(INVISIBLE_UNICODE, source, { at, severity: isMarkInCode ? 'medium' : undefined });
}
