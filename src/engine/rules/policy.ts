import type { Decision, Level } from '../../model/decision.ts';
import { ACTIONS } from '../../model/decision.ts';
import type { CustomRule, Policies, StatedSettings } from '../../model/settings.ts';
import type { Effect, Step } from '../interpreter/effect.ts';
import { hasWildcard, matchesWildcard } from '../paths/glob.ts';
import type { Machine } from '../paths/machine.ts';
import { resolvePath } from '../paths/resolve.ts';
import { covers, type Target } from '../paths/target.ts';
import { withHome } from '../paths/tilde.ts';
import { type Finding, isOverridable, SEVERITIES, type Severity } from './rule.ts';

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
    const actions = [userAction(finding, user, machine), ...statedActions(finding, project)];
    return { ...finding, action: actions.reduce(stricter) };
  });
  const customRules = [...(user.custom_rules ?? []), ...(project.custom_rules ?? [])];
  const custom = customRules.flatMap((each) => (each.action === 'allow' ? [] : customFindings(each, effects, machine)));
  return worstFirst([...judged, ...custom]);
}

export function worstFirst(findings: readonly JudgedFinding[]): JudgedFinding[] {
  const rank = ({ action, rule }: JudgedFinding): number =>
    ACTIONS.indexOf(action) * SEVERITIES.length + SEVERITIES.indexOf(rule.severity);
  return findings.toSorted((one, other) => rank(other) - rank(one));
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
  const { rule, target, cause } = finding;
  if (rule.severity === 'critical') return 'deny';
  const isListed = (path: string): boolean => target !== undefined && selects(path, target, machine);
  const isAllowedBy = (custom: CustomRule): boolean =>
    custom.action === 'allow' &&
    (custom.path ? isListed(custom.path) : stepsOf(cause.step).some((step) => matchesStep(custom, step)));

  if (isOverridable(rule) && policy.custom_rules?.some(isAllowedBy)) return 'allow';
  if (rule.isProtectedWrite && policy.file_write_allowlist?.some(isListed)) return 'allow';
  return statedActions(finding, policy)[0] ?? ACTION_BY_LEVEL.balanced[rule.severity];
}

function stepsOf(step: Step | undefined): Step[] {
  return step ? [step, ...stepsOf(step.parent)] : [];
}

function matchesStep({ program, args = [] }: CustomRule, step: Step): boolean {
  if (program === undefined || !matchesWildcard(program.toLowerCase(), step.program)) return false;
  return args.every((wanted) => step.args.some(({ text }) => matchesWildcard(wanted, text)));
}

function settingsPath(written: string, machine: Machine): Target {
  const text = withHome(written, machine.home);
  const path = resolvePath(text, {
    platform: machine.platform,
    folder: machine.workspace ?? machine.home,
    native: machine.platform === 'windows',
  });
  return { path, glob: hasWildcard(text) };
}

function selects(written: string, target: Target, machine: Machine): boolean {
  return covers(settingsPath(written, machine), target.path, machine);
}

function customFindings(custom: CustomRule, effects: readonly Effect[], machine: Machine): JudgedFinding[] {
  const listed = custom.path === undefined ? undefined : settingsPath(custom.path, machine);
  const touchesPath = (effect: Effect): boolean => {
    if (!listed || !('target' in effect)) return false;
    const takesAllBelow =
      effect.kind === 'move' || (effect.kind === 'delete' && effect.recursive) || effect.target.glob;
    return (
      covers(listed, effect.target.path, machine) || (takesAllBelow && covers(effect.target, listed.path, machine))
    );
  };
  const runsProgram = ({ kind, cause }: Effect): boolean =>
    kind === 'run' && !!cause.step && matchesStep(custom, cause.step);
  const effect = effects.find(listed ? touchesPath : runsProgram);
  const rule = {
    id: `custom.${custom.id}`,
    severity: custom.action === 'warn' ? 'medium' : 'elevated',
    does: listed ? `touches ${custom.path}` : `runs ${[custom.program, ...(custom.args ?? [])].join(' ')}`,
    why: custom.reason ?? "A rule in the guard's settings covers it.",
  } as const;
  return effect ? [{ rule, effect, cause: effect.cause, action: custom.action }] : [];
}
