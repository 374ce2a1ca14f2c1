import { answerHook } from '../app/answer-hook.ts';

export { applyToDsh } from './dsh/plugin.ts';

/** Answers an event that a plugin forwards, without starting a process. See `forwarded.ts` for its fields. */
export function answer(harness: string, guardHome: string, payload: object): object {
  const { body = {}, stderr } = answerHook({ harness, guardHome }, () => payload);
  if (stderr !== '') console.error(stderr.trimEnd());
  return body;
}
