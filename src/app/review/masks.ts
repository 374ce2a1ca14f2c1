import { platformOf, resolvePath } from '../../engine/paths/resolve.ts';
import { withHome } from '../../engine/paths/tilde.ts';
import { Restorer } from '../../engine/redact/restore.ts';
import type { ReviewRequest } from '../../model/review.ts';
import { applyReplacement, type ToolCall } from '../../model/tool-call.ts';
import { LocalDisk } from '../../system/disk.ts';
import type { Guard } from '../guard.ts';

/** A larger file is not searched for the values behind masks. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

export interface Unmasked {
  /** The call with the file's own values put back; the same call if there were none to put back, or it was unsafe. */
  readonly call: ToolCall;
  /** The first mask in a text that would stand in the place of a real value if it were written. */
  strayMask(text: string): string | undefined;
}

/** Prepares a write or edit that carries masks. A value only ever goes back into the file that it came from. */
export function unmask(
  guard: Guard,
  { call, cwd, keepsMasks }: Pick<ReviewRequest, 'call' | 'cwd' | 'keepsMasks'>,
): Unmasked {
  const { redactor } = guard;
  const original =
    call.kind === 'write' || call.kind === 'edit' ? textOf(withHome(call.path, guard.userHome), cwd) : '';
  // A file such as a redacted log holds masks as its real content.
  const strayMask = (text: string): string | undefined =>
    redactor.ownMasks(text).find((mask) => !original.includes(mask));
  if (keepsMasks) return { call, strayMask };
  const restorer = new Restorer(redactor, original);

  if (call.kind === 'write') {
    const content = restorer.restore(call.content);
    return { call: content !== call.content && restorer.staysMasked(content) ? { ...call, content } : call, strayMask };
  }
  if (call.kind !== 'edit') return { call, strayMask };
  const replacements = call.replacements.map((each) => ({
    ...each,
    before: restorer.restore(each.before),
    after: restorer.restore(each.after),
  }));
  const isChanged = JSON.stringify(replacements) !== JSON.stringify(call.replacements);
  // File tools match text whatever its line ends.
  const isSafe = restorer.staysMasked(replacements.reduce(applyReplacement, original.replaceAll('\r\n', '\n')));
  return { call: isChanged && isSafe ? { ...call, replacements } : call, strayMask };
}

function textOf(path: string, cwd: string): string {
  return new LocalDisk().readText(resolvePath(path, { platform: platformOf(cwd), folder: cwd }), MAX_FILE_BYTES) ?? '';
}
