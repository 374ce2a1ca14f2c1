import type { Decision } from '../model/decision.ts';
import type { ToolCall } from '../model/tool-call.ts';
import { secretsOfCall } from './call-secrets/index.ts';
import type { CallSecret } from './call-secrets/secret.ts';
import type { Cause, Effect } from './interpreter/effect.ts';
import { describeMachine } from './paths/machine.ts';
import { canonical } from './paths/resolve.ts';
import { analyseCall } from './readers/read-call.ts';
import type { ReviewContext } from './rules/context.ts';
import { findingsOf } from './rules/index.ts';
import type { JudgedFinding } from './rules/policy.ts';
import { judge } from './rules/policy.ts';

export interface Verdict {
  readonly action: Decision;
  /** The worst first; it is the one that decides. */
  readonly findings: readonly JudgedFinding[];
  readonly effects: readonly Effect[];
  /** The secrets that are written in the call. */
  secrets(): CallSecret[];
}

/** The one path from a tool call to a verdict. */
export function verdictOn(call: ToolCall, context: ReviewContext): Verdict {
  const { machine, folder, otherFolders, host, policies } = context;
  const analysis = analyseCall(call, { machine, folder, otherFolders, disk: host });
  const { effects } = analysis;
  const judged = judge(findingsOf(effects, context), effects, policies, machine);
  // A committed, unchanged script is the project's own. Git is asked only about scripts that hold a finding.
  const isProjectsOwn = ({ script }: Cause): boolean => Boolean(script && host?.isCommitted(script.path, script.entry));
  const findings = judged.filter(({ cause }) => !isProjectsOwn(cause));
  return { action: findings[0]?.action ?? 'allow', findings, effects, secrets: () => secretsOfCall(call, analysis) };
}

/** A context made up from two paths alone, with default settings: nothing on this machine is looked at. */
export function staticContext(cwd: string, home: string): ReviewContext {
  return {
    machine: describeMachine({ home, workspace: cwd }),
    folder: canonical(cwd),
    masksOutput: true,
    policies: { user: {} },
  };
}
