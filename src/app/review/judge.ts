import type { Verdict } from '../../engine/verdict.ts';
import { verdictOn } from '../../engine/verdict.ts';
import { MASK_START } from '../../model/mask.ts';
import { isOwnTool } from '../../model/records.ts';
import type { ReviewRequest } from '../../model/review.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { describeCall } from '../../model/tool-call.ts';
import { withinSeconds } from '../../system/deadline.ts';
import type { Guard } from '../guard.ts';
import { withGrants } from './grants.ts';
import type { LocalContext } from './local-context.ts';
import { unmask } from './masks.ts';
import { summaryOf } from './messages.ts';

/** With the 10 seconds that a checkpoint may take, this stays within what every harness allows a hook. */
const VERDICT_SECONDS = 10;

export interface Judgement {
  readonly verdict: Verdict;
  /** The call with real values in the place of its masks, if it had any that could be put back. */
  readonly rewritten?: ToolCall;
}

/** The verdict of the rules, the settings and the grants. It records nothing, and the hook and `command test` share it. */
export function judgeCall(guard: Guard, request: ReviewRequest, context: LocalContext): Judgement {
  const { verdict, rewritten } = withinSeconds(VERDICT_SECONDS, () => {
    const judged = judgeByRules(guard, request, context);
    guard.callSecrets.add(judged.verdict.secrets(), writtenTextOf(request.call));
    return judged;
  });
  return { verdict: withGrants(guard, verdict, { ...request, workspace: context.workspace }), rewritten };
}

/** A call that carries masks is judged with the real values in their place. */
function judgeByRules(guard: Guard, request: ReviewRequest, context: LocalContext): Judgement {
  const { call, tool } = request;
  if (isOwnTool(tool)) return { verdict: verdictOn({ kind: 'inert' }, context) };
  if (!carriesMask(call)) return { verdict: verdictOn(call, context) };
  const { call: unmasked, strayMask } = unmask(guard, request);
  return {
    verdict: verdictOn(unmasked, { ...context, strayMask }),
    rewritten: unmasked === call ? undefined : unmasked,
  };
}

function writtenTextOf(call: ToolCall): string {
  return call.kind === 'external' ? summaryOf(call, { effects: [] }) : describeCall(call);
}

function carriesMask(call: ToolCall): boolean {
  return (call.kind === 'write' ? call.content : JSON.stringify(call)).includes(MASK_START);
}
