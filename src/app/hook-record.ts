import type { HookReply } from '../harnesses/protocol.ts';
import { SILENCE } from '../harnesses/protocol.ts';
import { toolArtifactId } from '../model/artifact-id.ts';
import { isStop, POLICY_ACTIONS } from '../model/decision.ts';
import type { Review } from '../model/review.ts';

/** The answer to `hook --json`, which describes the review in place of speaking to a harness. */
export function asRecord(
  { action, rule, message, receiptId, requestId, notices }: Review,
  harness: string,
  tool: string,
): HookReply {
  const record = {
    recorded: receiptId !== undefined,
    artifact_id: toolArtifactId(harness, tool),
    artifact_name: tool,
    policy_action: POLICY_ACTIONS[action],
    receipt_id: receiptId,
    approval_request_ids: requestId && [requestId],
    rule_id: rule,
    risk_summary: message,
    notices,
  };
  return { ...SILENCE, body: record, exitCode: isStop(action) ? 1 : 0 };
}
