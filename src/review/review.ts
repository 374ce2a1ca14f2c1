import type { ToolCall } from '../effects/tool-call.ts';
import { originOf } from '../effects/value.ts';
import type { Machine } from '../paths/machine.ts';
import { isKnown } from '../paths/resolve.ts';
import { secretKindOf } from '../paths/secret-files.ts';
import { knownRules } from '../rules/late.ts';
import type { Decision } from '../rules/policy.ts';
import { writeLog } from '../store/audit-log.ts';
import { verdictEvent } from '../store/events.ts';
import type { GuardHome } from '../store/guard-home.ts';
import { awaitOutcome, newId, recordReceipt, recordRun } from '../store/receipts.ts';
import { isOwnTool, type Receipt } from '../store/records.ts';
import { updateSecretCopies } from '../store/secret-copies.ts';
import { loadSettings } from '../store/settings/load.ts';
import { messageOf, printable, shortened } from '../text/printable.ts';
import { reasonOf, stopMessage, summaryOf } from './messages.ts';
import { asSideWork } from './side-work.ts';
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
  /** The call to run in place of the one asked for, with real values in the place of masks. */
  readonly rewritten?: ToolCall;
  /** For the user alone. */
  readonly notices: readonly string[];
}

const FAILURE_RULE = 'guard.error';

// Few calls carry a mask, so what handles them is set up on first use.
export const masks = (): typeof import('./masks.ts') => require('./masks.ts');

function carriesMask(call: ToolCall): boolean {
  return (call.kind === 'write' ? call.content : JSON.stringify(call)).includes('[REDACTED:');
}

/** Judges a call on this machine and records a receipt. A failure to record leaves the verdict standing. */
export function reviewCall(home: GuardHome, request: ReviewRequest): Review {
  const { harness, tool, session, callId } = request;
  const situation = liveSituation(home, request);
  const unmasked = carriesMask(request.call) ? masks().unmask(home, request.call, request.cwd) : undefined;
  const call = isOwnTool(tool) ? ({ kind: 'inert' } as const) : (unmasked?.call ?? request.call);
  const verdict = verdictOn(call, { ...situation, strayMask: unmasked?.strayMask });
  const { action } = verdict;
  const sanitize = (text: string): string => home.sanitize(text);
  const [worst] = verdict.findings;
  const review = {
    action,
    rule: worst?.rule.id,
    message: worst && stopMessage(worst, sanitize),
    rewritten: unmasked?.call === request.call ? undefined : unmasked?.call,
  };
  if (request.isProbe) return { ...review, notices: [] };

  const id = newId();
  let receipt: Receipt | undefined;
  const problem = asSideWork('write the receipt', () => {
    const found = worst && { rule: worst.rule.id, severity: worst.rule.severity, reason: reasonOf(worst, sanitize) };
    const summary = summaryOf(request.call, verdict);
    receipt = recordReceipt(
      home,
      { harness, workspace: situation.workspace, session, tool, summary, action, ...found },
      id,
    );
    if (action === 'ask' && callId) awaitOutcome(home, callId, id);
    if (action !== 'deny') rememberSecretCopies(home, verdict, situation.machine);
  });
  const unlogged = asSideWork('write the log', () => receipt && writeLog(home, verdictEvent(receipt)));
  const notices = [...situation.notices, ...problem, ...unlogged].map((notice) => printable(sanitize(notice)));
  return { ...review, receiptId: receipt?.id, notices };
}

/** Notes that a call has run, which tells that a person approved it if it had been asked about. */
export function noteCallRan(home: GuardHome, harness: string, callId: string): readonly string[] {
  return asSideWork('record the outcome', () => recordRun(home, harness, callId));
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
  const unrecorded = asSideWork('write the receipt', () =>
    writeLog(home, verdictEvent(recordReceipt(home, draft, id))),
  );
  return {
    action,
    rule: FAILURE_RULE,
    message: `${problem} ${action === 'deny' ? 'It was denied. ' : ''}${remedy}`,
    receiptId: unrecorded.length === 0 ? id : undefined,
    notices: action === 'deny' ? [] : [`${problem} It runs unreviewed, because on_error is "allow".`],
  };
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
