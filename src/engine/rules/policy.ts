import type { Decision, Level } from '../../model/decision.ts';
import { ACTIONS } from '../../model/decision.ts';
import type { Policies, StatedSettings } from '../../model/settings.ts';
import type { Effect } from '../interpreter/effect.ts';
import type { Machine } from '../paths/machine.ts';
import { allows, customFinding, isAboutPath } from './custom-rules.ts';
import { type Finding, isLiftable, isOverridable, SEVERITIES, type Severity } from './rule.ts';

export const ACTION_BY_LEVEL: Readonly<Record<Level, Readonly<Record<Severity, Decision>>>> = {
  gentle: { critical: 'deny', high: 'ask', elevated: 'warn', medium: 'allow' },
  balanced: { critical: 'deny', high: 'deny', elevated: 'ask', medium: 'warn' },
  strict: { critical: 'deny', high: 'deny', elevated: 'ask', medium: 'ask' },
  paranoid: { critical: 'deny', high: 'deny', elevated: 'deny', medium: 'ask' },
};

export interface JudgedFinding extends Finding {
  readonly action: Decision;
  /** Who let it through, and how. */
  readonly liftedBy?: string;
}

/** Gives each finding its action and adds the findings of custom rules. The worst comes first. */
export function judge(
  findings: readonly Finding[],
  effects: readonly Effect[],
  policies: Policies,
  machine: Machine,
): JudgedFinding[] {
  const { user, project = {} } = policies;
  const judged = findings.map((finding) => {
    // A project's settings can only tighten the user's.
    const actions = [userAction(finding, user, machine), ...statedActions(finding, project)];
    return { ...finding, action: actions.reduce(stricter) };
  });
  const customRules = [...(user.custom_rules ?? []), ...(project.custom_rules ?? [])];
  for (const custom of customRules) {
    const finding = customFinding(custom, effects, machine);
    if (finding) judged.push({ ...finding, action: custom.action });
  }
  return worstFirst(judged);
}

/** Orders findings by action, and those with the same action by severity. */
export function worstFirst(findings: readonly JudgedFinding[]): JudgedFinding[] {
  return findings.toSorted((one, other) => {
    const byAction = ACTIONS.indexOf(other.action) - ACTIONS.indexOf(one.action);
    return byAction || SEVERITIES.indexOf(other.rule.severity) - SEVERITIES.indexOf(one.rule.severity);
  });
}

function stricter(one: Decision, other: Decision): Decision {
  return ACTIONS.indexOf(other) > ACTIONS.indexOf(one) ? other : one;
}

/** Every action that a policy states for a finding, the most particular first. */
function statedActions(finding: Finding, policy: StatedSettings): Decision[] {
  const stated = [
    policy.rules?.[finding.rule.id],
    policy.file_write_mode === 'deny' && finding.rule.isProtectedWrite ? 'deny' : undefined,
    policy.security_level && ACTION_BY_LEVEL[policy.security_level][finding.rule.severity],
  ] as const;
  return stated.filter((action) => action !== undefined);
}

function userAction(finding: Finding, policy: StatedSettings, machine: Machine): Decision {
  const { rule } = finding;
  if (!isLiftable(rule)) return 'deny';
  if (isOverridable(rule) && policy.custom_rules?.some((custom) => allows(custom, finding, machine))) return 'allow';
  const isListed = (path: string): boolean => isAboutPath(finding, path, machine);
  if (rule.isProtectedWrite && policy.file_write_allowlist?.some(isListed)) return 'allow';
  return statedActions(finding, policy)[0] ?? ACTION_BY_LEVEL.balanced[rule.severity];
}
