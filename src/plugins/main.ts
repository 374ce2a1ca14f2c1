import { answerHook } from '../app/answer-hook.ts';

export { applyToDsh } from './dsh/plugin.ts';

/** Answers an event that a plugin forwards, without starting a process. See `forwarded.ts` for its fields. */
export function answer(harness: string, guardHome: string, payload: object): Record<string, unknown> {
  const { stdout, stderr } = answerHook({ harness, guardHome }, () => JSON.stringify(payload));
  if (stderr !== '') console.error(stderr.trimEnd());
  return stdout === '' ? {} : JSON.parse(stdout);
}
