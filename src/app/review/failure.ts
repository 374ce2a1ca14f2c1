import { printable, shortened } from '../../model/display.ts';
import { messageOf } from '../../model/errors.ts';
import type { Review } from '../../model/review.ts';
import { writeLog } from '../../store/audit-log.ts';
import { verdictEvent } from '../../store/events.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { recordReceipt } from '../../store/receipts.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { newId } from '../../system/ids.ts';
import { asSideWork } from './side-work.ts';

export const FAILURE_RULE = 'guard.error';

/** The answer when a call could not be reviewed: a denial, unless the user has opted out of that. */
export function failedReview(home: GuardHome, harness: string, error: unknown): Review {
  const cause = printable(shortened(home.redactor.text(messageOf(error)), 500)).replace(/\.$/, '');
  const action = loadSettings(home).settings.on_error === 'allow' ? 'warn' : 'deny';
  const problem = `hol-guard could not review this call: ${cause}.`;
  const remedy = `If this keeps happening, ask the user to run "hol-guard install ${harness}" again.`;
  const id = newId();
  const draft = {
    harness,
    workspace: '',
    tool: 'unknown',
    summary: '',
    action,
    rule: FAILURE_RULE,
    reason: problem,
  } as const;
  const unrecorded = asSideWork('write the receipt', () =>
    writeLog(home, verdictEvent(recordReceipt(home, draft, id))),
  );
  return {
    action,
    rule: FAILURE_RULE,
    message: `${problem} ${action === 'deny' ? 'It was denied. ' : ''}${remedy}`,
    receiptId: unrecorded.length === 0 ? id : undefined,
    notices: action === 'deny' ? [] : [`${problem} It runs unreviewed, because on_error is "allow".`],
  };
}
