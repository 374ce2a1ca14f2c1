import { RULES } from './index.ts';
import type { Rule } from './rule.ts';

/** Rule settings that switch whole groups off. A critical rule denies whatever is set for it. */
export function switchedOff(groups: {
  writes: boolean;
  selfProtection: boolean;
  commands: boolean;
}): Record<string, 'allow'> {
  const isOff = (rule: Rule): boolean => {
    if (rule.isProtectedWrite) return groups.writes;
    return rule.protectsGuard ? groups.selfProtection : groups.commands;
  };
  return Object.fromEntries(RULES.filter(isOff).map(({ id }) => [id, 'allow']));
}
