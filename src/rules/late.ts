import type { Rule } from './rule.ts';

/** The rules and what applies them. They are set up on first use, since most calls give them nothing to judge. */
export const ruleBook = (): typeof import('./index.ts') => require('./index.ts');
export const policy = (): typeof import('./policy.ts') => require('./policy.ts');
export const knownRules = (): readonly Rule[] => ruleBook().RULES;
