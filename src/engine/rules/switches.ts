import { RULES } from './index.ts';

/** Rule settings that switch whole groups off. A critical rule denies whatever is set for it. */
export function switchedOff(groups: {
  writes: boolean;
  selfProtection: boolean;
  commands: boolean;
}): Record<string, 'allow'> {
  const isOff = (id: string): boolean => {
    if (id.startsWith('write.')) return groups.writes;
    return id.startsWith('guard.') ? groups.selfProtection : groups.commands;
  };
  return Object.fromEntries(RULES.flatMap(({ id }) => (isOff(id) ? [[id, 'allow']] : [])));
}
