import { sha256 } from '../../system/hash.ts';
import { checkNesting } from '../payload.ts';

/** A harness's id for a call is unique only within its session. */
export function callIdIn(session: string | undefined, id: string | undefined): string | undefined {
  return id && `${session}-${id}`;
}

/** For a harness that gives a call no id, but repeats its input when it ends. */
export function derivedCallId(session: string | undefined, tool: string, input: unknown): string {
  checkNesting(input);
  return `${session}-${sha256(JSON.stringify([tool, input]))}`;
}
