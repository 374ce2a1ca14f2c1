import type { ToolCall } from '../effects/tool-call.ts';
import { originOf } from '../effects/value.ts';
import type { Machine } from '../paths/machine.ts';
import { isKnown } from '../paths/resolve.ts';
import { secretKindOf } from '../paths/secret-files.ts';
import { knownRules } from '../rules/late.ts';
import type { Decision } from '../rules/policy.ts';
import type { GuardHome } from '../store/guard-home.ts';
import { awaitOutcome, newId, recordReceipt, recordRun } from '../store/receipts.ts';
import { isOwnTool } from '../store/records.ts';
import { updateSecretCopies } from '../store/secret-copies.ts';
import { loadSettings } from '../store/settings/load.ts';
import { messageOf, printable, shortened } from '../text/printable.ts';
import { reasonOf, stopMessage, summaryOf } from './messages.ts';
import { liveSituation, type Whereabouts } from './situation.ts';
import { type Verdict, verdictOn } from './verdict.ts';

export interface ReviewRequest extends Whereabouts {
  readonly harness: string;
  /** The harness's own name for the tool. */
  readonly tool: string;
  readonly call: ToolCall;
  readonly session?: string;
  /** The harness's id for this call, by which a later event is matched to it. */
  readonly callId?: string;
  /** A check of the installation, which leaves no receipt. */
  readonly isProbe?: boolean;
}

export interface Review {
  readonly action: Decision;
  readonly rule?: string;
  /** For the agent and the user; absent when nothing was found. */
  readonly message?: string;
  /** Absent when the receipt could not be written. */
  readonly receiptId?: string;
  /** For the user alone. */
  readonly notices: readonly string[];
}

const FAILURE_RULE = 'guard.error';

/** Judges a call on this machine and records a receipt. A failure to record leaves the verdict standing. */
export function reviewCall(home: GuardHome, request: ReviewRequest): Review {
  const { harness, tool, session, callId } = request;
  const situation = liveSituation(home, request);
  const verdict = verdictOn(isOwnTool(tool) ? { kind: 'inert' } : request.call, situation);
  const { action } = verdict;
  const sanitize = (text: string): string => home.sanitize(text);
  const [worst] = verdict.findings;
  const review = { action, rule: worst?.rule.id, message: worst && stopMessage(worst, sanitize) };
  if (request.isProbe) return { ...review, notices: [] };

  const id = newId();
  const problem = asSideWork('write the receipt', () => {
    const found = worst && { rule: worst.rule.id, severity: worst.rule.severity, reason: reasonOf(worst, sanitize) };
    const summary = summaryOf(request.call, verdict);
    recordReceipt(home, { harness, workspace: situation.workspace, session, tool, summary, action, ...found }, id);
    if (action === 'ask' && callId) awaitOutcome(home, callId, id);
    if (action !== 'deny') rememberSecretCopies(home, verdict, situation.machine);
  });
  const notices = [...situation.notices, ...problem].map((notice) => printable(sanitize(notice)));
  return { ...review, receiptId: problem.length === 0 ? id : undefined, notices };
}

/** Notes that a call has run, which tells that a person approved it if it had been asked about. */
export function noteCallRan(home: GuardHome, callId: string): readonly string[] {
  return asSideWork('record the outcome', () => recordRun(home, callId));
}

/** The answer when a call could not be reviewed: a denial, unless the user has opted out of that. */
export function failedReview(home: GuardHome, harness: string, error: unknown): Review {
  const cause = printable(shortened(home.redactor.text(messageOf(error)), 500)).replace(/\.$/, '');
  const action = loadSettings(home, knownRules).settings.on_error === 'allow' ? 'warn' : 'deny';
  const problem = `hol-guard could not review this call: ${cause}.`;
  const remedy = `If this keeps happening, ask the user to run "hol-guard install ${harness}" again.`;
  const id = newId();
  const draft = {
    harness,
    workspace: '',
    tool: 'unknown',
    summary: '',
    action,
    rule: FAILURE_RULE,
    reason: problem,
  } as const;
  const unrecorded = asSideWork('write the receipt', () => recordReceipt(home, draft, id));
  return {
    action,
    rule: FAILURE_RULE,
    message: `${problem} ${action === 'deny' ? 'It was denied. ' : ''}${remedy}`,
    receiptId: unrecorded.length === 0 ? id : undefined,
    notices: action === 'deny' ? [] : [`${problem} It runs unreviewed, because on_error is "allow".`],
  };
}

/** Returns a notice if the work fails, and nothing if it succeeds. */
function asSideWork(what: string, work: () => void): string[] {
  try {
    work();
    return [];
  } catch (error) {
    return [`Could not ${what}: ${messageOf(error)}`];
  }
}

/** A copy of a secret file is a secret file in later calls too, until something else is written over it. */
function rememberSecretCopies(home: GuardHome, { effects }: Verdict, machine: Machine): void {
  const added: string[] = [];
  const removed: string[] = [];
  for (const effect of effects) {
    if (effect.kind !== 'write' || effect.cause.site !== 'local' || !isKnown(effect.target.path)) continue;
    const { target, content, mode } = effect;
    const source = originOf(content, 'config', 'key');
    const isCopy = source !== undefined && !source.narrowed;
    if (isCopy && !secretKindOf(target, machine)) added.push(target.path);
    else if (!isCopy && mode !== 'append' && machine.secretCopies.includes(target.path)) removed.push(target.path);
  }
  if (added.length + removed.length > 0) updateSecretCopies(home, added, removed);
}
