import { printable, shortened } from '../../model/display.ts';
import { attempt, messageOf } from '../../model/errors.ts';
import { WITHHELD } from '../../model/mask.ts';
import type { Review } from '../../model/review.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import type { ReceiptDraft } from '../recording.ts';
import { FAILURE_RULE, logVerdict, recordReceipt } from '../recording.ts';

const MAX_CAUSE = 500;

/** The answer when a call could not be reviewed: a denial, unless the user has opted out of that. */
export function failedReview(guard: Guard, harness: string, error: unknown): Review {
  // What broke the review may break masking too, and the harness must still get its denial.
  const masked = attempt(() => guard.redactor.text(messageOf(error))) ?? WITHHELD;
  const cause = printable(shortened(masked, MAX_CAUSE)).replace(/\.$/, '');
  const action = guard.settings.on_error === 'allow' ? 'warn' : 'deny';
  const problem = `hol-guard could not review this call: ${cause}.`;
  const remedy = `If this keeps happening, ask the user to run "hol-guard install ${harness}" again.`;
  const draft: ReceiptDraft = {
    harness,
    workspace: '',
    tool: 'unknown',
    summary: '',
    action,
    rule: FAILURE_RULE,
    reason: problem,
  };
  const { value: receipt } = bestEffort('write the receipt', () => recordReceipt(guard, draft));
  bestEffort('write the log', () => receipt && logVerdict(guard, receipt));
  return {
    action,
    rule: FAILURE_RULE,
    message: action === 'deny' ? `${problem} It was denied. ${remedy}` : `${problem} ${remedy}`,
    receiptId: receipt?.id,
    notices: action === 'deny' ? [] : [`${problem} It runs unreviewed, because on_error is "allow".`],
  };
}
