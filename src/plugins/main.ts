import { answerHook } from '../app/answer-hook.ts';
import { openGuard } from '../app/guard.ts';

export { applyToDsh } from './dsh/plugin.ts';

/** Answers an event that a plugin forwards, without starting a process. */
export function answer(harness: string, guardHome: string, payload: object): object {
  const guard = openGuard({ cwd: process.cwd(), env: process.env }, { guardHome });
  const { body = {}, stderr } = answerHook(guard, { harness }, () => payload);
  if (stderr !== '') console.error(stderr.trimEnd());
  return body;
}
