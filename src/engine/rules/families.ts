import { DELETING_RULES } from './families/deleting.ts';
import { GIT_RULES } from './families/git.ts';
import { MACHINE_RULES } from './families/machine.ts';
import { MASK_RULES } from './families/masks.ts';
import { GUARD_RULES, PROTECTED_WRITE_RULES } from './families/protected-places.ts';
import { RESOURCE_RULES } from './families/resources.ts';
import { RUNNING_RULES } from './families/running.ts';
import { SECRET_RULES } from './families/secrets.ts';
import type { Rule } from './rule.ts';

export const FAMILIES: Readonly<Record<string, readonly Rule[]>> = {
  Deleting: DELETING_RULES,
  Git: GIT_RULES,
  'The guard itself': GUARD_RULES,
  Secrets: SECRET_RULES,
  Masks: MASK_RULES,
  'Protected places': PROTECTED_WRITE_RULES,
  'Running text': RUNNING_RULES,
  'The machine': MACHINE_RULES,
  'Data and resources elsewhere': RESOURCE_RULES,
};

export const RULES: readonly Rule[] = Object.values(FAMILIES).flat();
