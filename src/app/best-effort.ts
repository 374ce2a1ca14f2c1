import { messageOf } from '../model/errors.ts';

export interface Attempt<Value> {
  /** Undefined if the work failed. */
  readonly value?: Value;
  /** What to tell the user; empty if it succeeded. */
  readonly notices: readonly string[];
}

/** Runs side work, which must never break the agent's turn. `what` follows "Could not". */
export function bestEffort<Value>(what: string, work: () => Value): Attempt<Value> {
  try {
    return { value: work(), notices: [] };
  } catch (error) {
    return { notices: [`Could not ${what}: ${messageOf(error)}`] };
  }
}

/** For a detail that a report can do without: a failure to get it becomes a notice. */
export function orNotice<Value>(detail: Promise<Value>): Promise<Attempt<Value>> {
  return detail.then(
    (value) => ({ value, notices: [] }),
    (error: unknown) => ({ notices: [messageOf(error)] }),
  );
}
