import { unmask } from '../../engine/masks/unmask.ts';
import type { ReviewRequest } from '../../model/review.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import type { Guard } from '../guard.ts';
import { localContext } from '../review/local-context.ts';
import { LocalMaskSource } from './mask-source.ts';
import { noteRestored } from './session-notes.ts';

/**
 * Puts real values into an edit ahead of its review, for a harness that first looks for the text to replace. An edit that
 * the review would stop for a mask comes back as it is.
 */
export function restoreEarly(guard: Guard, request: Pick<ReviewRequest, 'call' | 'cwd' | 'session'>): ToolCall {
  const context = localContext(guard, { ...request, masksOutput: true });
  const { call, unrestored, displaced } = unmask(request.call, new LocalMaskSource(guard, request, context));
  if (call === request.call || call.kind !== 'edit' || unrestored || displaced) return request.call;
  noteRestored(guard);
  return call;
}
