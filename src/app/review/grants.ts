import { isKnown } from '../../engine/paths/resolve.ts';
import type { JudgedFinding } from '../../engine/rules/policy.ts';
import { worstFirst } from '../../engine/rules/policy.ts';
import { isOverridable } from '../../engine/rules/rule.ts';
import type { Verdict } from '../../engine/verdict.ts';
import { parseArtifactId } from '../../model/artifact-id.ts';
import { isStop } from '../../model/decision.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { describeCall } from '../../model/tool-call.ts';
import { type Grant, type GrantScope, listGrants } from '../../store/grants.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { SHORT_ID } from '../../store/receipts.ts';

/** The call that grants are matched against. */
export interface GrantedCall {
  readonly harness: string;
  readonly tool: string;
  readonly call: ToolCall;
  readonly workspace: string;
}

/** The path that a finding is about, or else the command as written: all of it, if the offending part has variables. */
function targetOf(home: GuardHome, { target, cause }: JudgedFinding, call: ToolCall): string {
  if (target && isKnown(target.path) && cause.site === 'local') return home.sanitize(target.path);
  const standsAlone = cause.site === 'local' && !/[$`%]/.test(cause.source);
  return home.sanitize(standsAlone ? cause.source : describeCall(call));
}

/** The narrowest grants that would let this call through; undefined if no grant may. */
export function grantsFor(
  home: GuardHome,
  stops: readonly JudgedFinding[],
  { call, workspace }: GrantedCall,
): GrantScope[] | undefined {
  if (!stops.every(({ rule }) => isOverridable(rule))) return undefined;
  return [...new Set(stops.map(({ rule }) => rule.id))].map((rule) => ({
    rule,
    targets: [...new Set(stops.filter((stop) => stop.rule.id === rule).map((stop) => targetOf(home, stop, call)))],
    workspace: home.sanitize(workspace),
  }));
}

function namesTool(artifact: string, { harness, tool }: GrantedCall): boolean {
  const named = parseArtifactId(artifact);
  if (named?.harness !== harness) return false;
  return named.kind === 'tool' ? named.name === tool : tool.startsWith(`mcp__${named.name.replace(/[^\w-]/g, '_')}__`);
}

function refusal({ id, reason, artifact }: Grant, { tool }: GrantedCall): JudgedFinding {
  const why = reason ?? `The user denied it with the grant ${id.slice(0, SHORT_ID)}.`;
  const rule = { id: 'grant.denied', severity: 'high', does: `uses ${artifact}`, why } as const;
  return { rule, cause: { source: tool, site: 'local' }, action: 'deny' };
}

/** The verdict under the user's standing grants. A denial wins over an allowance. */
export function withGrants(home: GuardHome, verdict: Verdict, granted: GrantedCall): Verdict {
  const workspace = home.sanitize(granted.workspace);
  const grants = listGrants(home).filter(
    (grant) =>
      (grant.workspace ?? workspace) === workspace &&
      (grant.harness ?? granted.harness) === granted.harness &&
      (grant.artifact === undefined || namesTool(grant.artifact, granted)),
  );
  const judge = (finding: JudgedFinding): JudgedFinding => {
    const covering = grants.filter(
      ({ rule = finding.rule.id, targets }) =>
        rule === finding.rule.id && (targets?.includes(targetOf(home, finding, granted.call)) ?? true),
    );
    if (covering.some(({ action }) => action === 'deny')) return { ...finding, action: 'deny' };
    const isLifted = isStop(finding.action) && isOverridable(finding.rule);
    const [grant] = covering;
    return grant && isLifted
      ? { ...finding, action: 'allow', liftedBy: `${grant.by}, by the grant ${grant.id.slice(0, SHORT_ID)}` }
      : finding;
  };
  const refusals = grants.filter(({ action, rule }) => action === 'deny' && rule === undefined);
  const findings = worstFirst([...verdict.findings.map(judge), ...refusals.map((grant) => refusal(grant, granted))]);
  return { ...verdict, findings, action: findings[0]?.action ?? 'allow' };
}
