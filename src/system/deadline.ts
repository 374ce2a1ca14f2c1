import { Script } from 'node:vm';
import { counted } from '../model/display.ts';
import { errorCodeOf } from '../model/errors.ts';
import { lazy } from '../model/lazy.ts';

const WORK = Symbol.for('hol-guard.work');
const script = lazy(() => new Script(`globalThis[Symbol.for('${WORK.description}')]()`));

/**
 * Cuts synchronous work off after a time, even inside a regular expression or a library. The readers' own limits come
 * long before; this is for what they miss, since several harnesses run the tool when a hook times out.
 */
export function withinSeconds<T>(seconds: number, work: () => T): T {
  Reflect.set(globalThis, WORK, work);
  try {
    return script().runInThisContext({ timeout: seconds * 1000, displayErrors: false });
  } catch (error) {
    const isLate = errorCodeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw isLate ? new OutOfTime(`reading it took more than ${counted(seconds, 'second')}`) : error;
  } finally {
    Reflect.deleteProperty(globalThis, WORK);
  }
}

export class OutOfTime extends Error {}
