import type { SecretUse } from './declare.ts';

/** A word that each of the common uses needs. */
export const COMMON_HINT = /^(?:login|signin|secrets?|secrets?:set|-[uU])$/;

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
