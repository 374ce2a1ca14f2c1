import type { Effect } from '../interpreter/effect.ts';
import type { ReviewContext } from './context.ts';
import { DELETING_RULES } from './families/deleting.ts';
import { GIT_RULES } from './families/git.ts';
import { MACHINE_RULES } from './families/machine.ts';
import { GUARD_RULES, PROTECTED_WRITE_RULES } from './families/protected-places.ts';
import { RESOURCE_RULES } from './families/resources.ts';
import { RUNNING_RULES } from './families/running.ts';
import { SECRET_RULES } from './families/secrets.ts';
import type { Finding, Rule } from './rule.ts';

export const FAMILIES: Readonly<Record<string, readonly Rule[]>> = {
  Deleting: DELETING_RULES,
  Git: GIT_RULES,
  'The guard itself': GUARD_RULES,
  Secrets: SECRET_RULES,
  'Protected places': PROTECTED_WRITE_RULES,
  'Running text': RUNNING_RULES,
  'The machine': MACHINE_RULES,
  'Data and resources elsewhere': RESOURCE_RULES,
};

export const RULES: readonly Rule[] = Object.values(FAMILIES).flat();

const rulesByKind = new Map<Effect['kind'], readonly Rule[]>();

/** Puts each effect to the rules that watch its kind. */
export function findingsOf(effects: readonly Effect[], context: ReviewContext): Finding[] {
  const findings: Finding[] = [];
  for (const effect of effects) {
    const rules = rulesByKind.get(effect.kind) ?? RULES.filter(({ on }) => on.includes(effect.kind));
    rulesByKind.set(effect.kind, rules);
    for (const rule of rules) {
      const match = rule.match(effect, context);
      if (match) findings.push({ ...match, rule, effect, cause: effect.cause });
    }
  }
  return findings;
}
