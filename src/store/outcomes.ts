import type { Answer, Receipt } from '../model/records.ts';
import { now } from '../system/clock.ts';
import { recordEvent } from './events.ts';
import type { GuardHome } from './guard-home.ts';
import { append } from './journal.ts';
import { leaveNote, takeNote } from './notes.ts';

/** A stop that was put to the harness's own prompt, whose answer the guard does not see. */
export interface Prompted {
  readonly receipt: string;
  /** The fingerprint of the request that stands in for the prompt. */
  readonly request?: string;
}

/** Records what became of a stop. */
export function recordOutcome(home: GuardHome, { id, harness }: Pick<Receipt, 'id' | 'harness'>, answer: Answer): void {
  append(home, { type: 'outcome', time: now(), receipt: id, ...answer });
  recordEvent(home, { name: 'approval', harness, details: { ...answer, receipt: id } });
}

export function notePrompt(home: GuardHome, callId: string, prompted: Prompted): void {
  leaveNote(home, 'prompted', callId, JSON.stringify(prompted));
}

/** Returns, once, what was noted for a call that was put to a prompt. */
export function takePrompt(home: GuardHome, callId: string): Prompted | undefined {
  const text = takeNote(home, 'prompted', callId);
  return text ? JSON.parse(text) : undefined;
}
