import { unmask } from '../../engine/masks/unmask.ts';
import type { ReviewRequest } from '../../model/review.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import type { Guard } from '../guard.ts';
import { localContext } from '../review/local-context.ts';
import { LocalMaskSource } from './mask-source.ts';
import { noteRestored } from './session-notes.ts';

/**
 * Puts real values into an edit ahead of its review, for a harness that first looks for the text to replace. If the review
 * would stop the edit for a mask, the new text keeps its masks, so that the review is reached and gives its advice.
 */
export function restoreEarly(guard: Guard, request: Pick<ReviewRequest, 'call' | 'cwd' | 'session'>): ToolCall {
  const { call: written } = request;
  const context = localContext(guard, { ...request, masksOutput: true });
  const { call, unrestored, displaced, misquoted } = unmask(written, new LocalMaskSource(guard, request, context));
  if (call === written || call.kind !== 'edit' || written.kind !== 'edit') return written;
  noteRestored(guard);
  if (!unrestored && !displaced && !misquoted) return call;
  const replacements = written.replacements.map((each, at) => ({
    ...each,
    before: call.replacements[at]?.before ?? each.before,
  }));
  return { ...written, replacements };
}
