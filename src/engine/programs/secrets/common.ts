import type { SecretUse } from './declare.ts';

/** Each of the common uses needs one of these words. */
export const COMMON_HINTS = ['login', 'signin', 'secret', 'secrets', 'secret:set', 'secrets:set', '-u', '-U'];

/** Habits that many programs share, for those that have no row. */
export const COMMON_USES: readonly SecretUse[] = [
  { when: 'login|signin|-u|-U', options: '-p -P', onlyRandom: true },
  { when: 'secret set|secrets set|secrets:set|secret:set|secret put', operand: 1, settings: true, stdin: 'all' },
  {
    when: 'secret create|secrets create|secret add|secrets add',
    options: '--value --data',
    operand: 1,
    onlyRandom: true,
    stdin: 'all',
  },
];
