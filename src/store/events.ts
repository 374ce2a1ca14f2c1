import type { GuardEvent, Receipt } from '../model/records.ts';
import { now } from '../system/clock.ts';
import { writeLog } from './audit-log.ts';
import type { GuardHome } from './guard-home.ts';
import { append } from './journal.ts';

/** Records an event in the journal and the logs. Its details must be sanitized already. */
export function recordEvent(home: GuardHome, draft: Omit<GuardEvent, 'time'>): void {
  const event = { time: now(), ...draft };
  append(home, { type: 'event', ...event });
  writeLog(home, event);
}

/** A verdict's event is its receipt, seen another way. */
export function verdictEvent({
  time,
  harness,
  action,
  rule,
  tool,
  summary,
  workspace,
  id,
  liftedBy,
}: Receipt): GuardEvent {
  return {
    time,
    name: 'verdict',
    harness,
    details: { action, rule, tool, summary, workspace, receipt: id, approved_by: liftedBy },
  };
}
