import { lazy } from '../../model/lazy.ts';
import type { Effect } from '../interpreter/effect.ts';
import type { ReviewContext } from './context.ts';
import { RULES } from './families.ts';
import type { Finding, Match, Rule } from './rule.ts';
import { WATCHED_KINDS } from './watched-kinds.precomputed.ts';

export { FAMILIES, RULES } from './families.ts';

const rulesById = lazy(() => new Map(RULES.map((rule) => [rule.id, rule])));
const rulesByKind = new Map<Effect['kind'], readonly Rule[]>();

/** Puts each effect to the rules that watch its kind. */
export function findingsOf(effects: readonly Effect[], context: ReviewContext): Finding[] {
  return effects.filter(({ kind }) => WATCHED_KINDS.includes(kind)).flatMap((effect) => findingsOn(effect, context));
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
