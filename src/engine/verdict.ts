import type { Decision } from '../model/decision.ts';
import type { Policies } from '../model/settings.ts';
import type { ToolCall } from '../model/tool-call.ts';
import type { Effect } from './interpreter/effect.ts';
import { describeMachine } from './paths/machine.ts';
import { canonical } from './paths/resolve.ts';
import { readCall } from './readers/read-call.ts';
import type { Facts } from './rules/facts.ts';
import { findingsOf } from './rules/index.ts';
import type { Judged } from './rules/policy.ts';
import { judge } from './rules/policy.ts';

export interface Verdict {
  readonly action: Decision;
  /** The worst first; it is the one that decides. */
  readonly findings: readonly Judged[];
  readonly effects: readonly Effect[];
}

/** All that a verdict depends on, besides the call. */
export interface Situation extends Facts {
  readonly folder: string;
  readonly otherFolders?: readonly string[];
  readonly policies: Policies;
}

/** The one path from a tool call to a verdict. */
export function verdictOn(call: ToolCall, situation: Situation): Verdict {
  const { machine, folder, otherFolders, host, policies } = situation;
  const effects = readCall(call, { machine, folder, otherFolders, disk: host });
  const judged = judge(findingsOf(effects, situation), effects, policies, machine);
  // A committed, unchanged script is the project's own. Git is asked only about scripts that hold a finding.
  const findings = judged.filter(({ cause: { script } }) => !(script && host?.isCommitted(script.path, script.entry)));
  return { action: findings[0]?.action ?? 'allow', findings, effects };
}

/** A situation made up from two paths alone, with default settings: nothing on this machine is looked at. */
export function staticSituation(cwd: string, home: string): Situation {
  return {
    machine: describeMachine({ home, workspace: cwd }),
    folder: canonical(cwd),
    masksOutput: true,
    policies: { user: {} },
  };
}
