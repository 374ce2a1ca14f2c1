import { lazy } from '../../model/lazy.ts';
import type { Effect } from '../interpreter/effect.ts';
import type { ReviewContext } from './context.ts';
import { DELETING_RULES } from './families/deleting.ts';
import { GIT_RULES } from './families/git.ts';
import { MACHINE_RULES } from './families/machine.ts';
import { MASK_RULES } from './families/masks.ts';
import { GUARD_RULES, PROTECTED_WRITE_RULES } from './families/protected-places.ts';
import { RESOURCE_RULES } from './families/resources.ts';
import { RUNNING_RULES } from './families/running.ts';
import { SECRET_RULES } from './families/secrets.ts';
import type { Finding, Match, Rule } from './rule.ts';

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

const rulesById = lazy(() => new Map(RULES.map((rule) => [rule.id, rule])));
const rulesByKind = new Map<Effect['kind'], readonly Rule[]>();

/** Puts each effect to the rules that watch its kind. */
export function findingsOf(effects: readonly Effect[], context: ReviewContext): Finding[] {
  return effects.flatMap((effect) => findingsOn(effect, context));
}

/** How a rule answers one effect: with a match, with none, or by leaving it to a rule that takes precedence. */
type Answer = Match | 'no match' | 'yields';

function findingsOn(effect: Effect, context: ReviewContext): Finding[] {
  const answers = new Map<Rule, Answer>();

  // Precedence is settled first, so that a rule which yields never asks git.
  function answerOf(rule: Rule): Answer {
    let answer = answers.get(rule);
    if (answer === undefined) {
      const yields = rule.yieldsTo?.some((id) => answerOf(ruleWithId(id)) !== 'no match');
      answer = yields ? 'yields' : ownAnswer(rule, effect, context);
      answers.set(rule, answer);
    }
    return answer;
  }

  const findings: Finding[] = [];
  for (const rule of rulesWatching(effect.kind)) {
    const answer = answerOf(rule);
    if (typeof answer === 'object') findings.push({ ...answer, rule, effect, cause: effect.cause });
  }
  return findings;
}

function ownAnswer(rule: Rule, effect: Effect, context: ReviewContext): Answer {
  const match = rule.on.includes(effect.kind) ? rule.match(effect, context) : undefined;
  return match ?? 'no match';
}

function rulesWatching(kind: Effect['kind']): readonly Rule[] {
  const rules = rulesByKind.get(kind) ?? RULES.filter(({ on }) => on.includes(kind));
  rulesByKind.set(kind, rules);
  return rules;
}

function ruleWithId(id: string): Rule {
  const found = rulesById().get(id);
  if (!found) throw new Error(`a rule yields to ${id}, which does not exist`);
  return found;
}
