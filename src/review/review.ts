import { existsSync } from 'node:fs';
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
import { takePrompt } from '../store/outcomes.ts';
import { newId, recordReceipt } from '../store/receipts.ts';
import { isOwnTool, type Receipt } from '../store/records.ts';
import { updateSecretCopies } from '../store/secret-copies.ts';
import { loadSettings } from '../store/settings/load.ts';
import { messageOf, printable, shortened } from '../text/printable.ts';
import { destroys } from '../undo/destroys.ts';
import { explanationOf, reasonOf, summaryOf, wayForward } from './messages.ts';
import { asSideWork } from './side-work.ts';
import { liveSituation, type Whereabouts } from './situation.ts';
import { isStop, type Verdict, verdictOn } from './verdict.ts';

export interface ReviewRequest extends Whereabouts {
  readonly harness: string;
  /** The harness's own name for the tool. */
  readonly tool: string;
  readonly call: ToolCall;
  readonly session?: string;
  /** The harness's id for this call, by which a later event is matched to it. */
  readonly callId?: string;
  /** Set when the harness cannot run a call with other input, so that no mask can be turned back into its value. */
  readonly keepsMasks?: boolean;
  /** Set when the harness has no prompt that can be trusted, so that an ask is answered with a denial. */
  readonly cannotAsk?: boolean;
  /** Set when an ask will reach no person. */
  readonly isUnattended?: boolean;
  /** A check of the installation, which leaves no receipt. */
  readonly isProbe?: boolean;
}

export interface Review {
  readonly action: Decision;
  readonly rule?: string;
  /** For the agent and the user; absent when nothing was found. */
  readonly message?: string;
  /** The message without its way forward, for a prompt that is sure to be seen. */
  readonly question?: string;
  /** The message to use when an ask has to be answered with a denial. */
  readonly denial?: string;
  /** Absent when the receipt could not be written. */
  readonly receiptId?: string;
  /** The request that a person can approve. */
  readonly requestId?: string;
  /** The call to run in place of the one asked for, with real values in the place of masks. */
  readonly rewritten?: ToolCall;
  /** For the user alone. */
  readonly notices: readonly string[];
}

const FAILURE_RULE = 'guard.error';

// Few calls carry a mask, so what handles them is set up on first use.
export const masks = (): typeof import('./masks.ts') => require('./masks.ts');
// The same goes for calls that are stopped, and for those that destroy something.
const stops = (): typeof import('./stops.ts') => require('./stops.ts');
const safetyCopy = (): typeof import('./safety-copy.ts') => require('./safety-copy.ts');

function carriesMask(call: ToolCall): boolean {
  return (call.kind === 'write' ? call.content : JSON.stringify(call)).includes('[REDACTED:');
}

/** Judges a call on this machine and records a receipt. A failure to record leaves the verdict standing. */
export function reviewCall(home: GuardHome, request: ReviewRequest): Review {
  const situation = liveSituation(home, request);
  const unmasked = carriesMask(request.call)
    ? masks().unmask(home, request.call, request.cwd, request.keepsMasks)
    : undefined;
  const call = isOwnTool(request.tool) ? ({ kind: 'inert' } as const) : (unmasked?.call ?? request.call);
  const rewritten = unmasked?.call === request.call ? undefined : unmasked?.call;
  const byRules = verdictOn(call, { ...situation, strayMask: unmasked?.strayMask });
  const answered = (action: Decision): Decision => (action === 'ask' && request.cannotAsk ? 'deny' : action);
  if (request.isProbe) return { ...wordsFor(home, byRules), action: answered(byRules.action), rewritten, notices: [] };

  const needsPerson = isStop(byRules.action) || existsSync(home.path('grants'));
  const { verdict, stop } = needsPerson
    ? stops().withAnswers(home, request, situation, byRules)
    : { verdict: byRules, stop: undefined };
  const action = answered(verdict.action);
  const id = newId();
  const mayRun = verdict.action !== 'deny' || stop !== undefined;
  const destructions = mayRun ? verdict.effects.filter((effect) => destroys(effect, situation.host)) : [];
  const summary = (): string => summaryOf(request.call, verdict);
  const undoing =
    destructions.length > 0
      ? safetyCopy().saveBefore(home, situation, { ...verdict, action }, destructions, {
          id,
          summary,
        })
      : undefined;

  let receipt: Receipt | undefined;
  let words: Omit<Review, 'notices'> = wordsFor(home, verdict);
  const problems = [
    ...asSideWork('write the receipt', () => {
      const { harness, session, tool } = request;
      const draft = {
        harness,
        workspace: situation.workspace,
        session,
        tool,
        summary: summary(),
        action: verdict.action,
      };
      receipt = recordReceipt(home, { ...draft, ...foundIn(home, verdict), undo: undoing?.text || undefined }, id);
      if (action !== 'deny') rememberSecretCopies(home, verdict, situation.machine);
    }),
    ...asSideWork('write the log', () => receipt && writeLog(home, verdictEvent(receipt))),
    ...asSideWork('file the request for approval', () => {
      if (receipt && stop) words = { ...words, ...stop.awaitAnswer(receipt, undoing) };
    }),
  ];
  const unsaved =
    undoing?.state === 'failed' && !isStop(verdict.action)
      ? [`This call cannot be undone, because ${undoing.text}.`]
      : [];
  const notices = [...situation.notices, ...problems, ...unsaved].map((notice) => printable(home.sanitize(notice)));
  return { ...words, action, rewritten, receiptId: receipt?.id, notices };
}

function wordsFor(
  home: GuardHome,
  { action, findings: [worst] }: Verdict,
): Pick<Review, 'action' | 'rule' | 'message'> {
  const lines = worst && [...explanationOf(worst, (text) => home.sanitize(text)), ...wayForward(action, undefined)];
  return { action, rule: worst?.rule.id, message: lines?.join('\n') };
}

/** A receipt names the finding that a person lifted, if that is why the call passed, and else the worst. */
function foundIn(home: GuardHome, { action, findings }: Verdict): Partial<Receipt> {
  const finding = (isStop(action) ? undefined : findings.find(({ liftedBy }) => liftedBy)) ?? findings[0];
  if (!finding) return {};
  const { rule, liftedBy } = finding;
  return { rule: rule.id, severity: rule.severity, reason: reasonOf(finding, (text) => home.sanitize(text)), liftedBy };
}

/** Notes that a call has run, which tells that a person approved it if it had been asked about. */
export function noteCallRan(home: GuardHome, harness: string, callId: string): readonly string[] {
  return asSideWork('record the outcome', () => {
    const prompted = takePrompt(home, callId);
    if (prompted) stops().noteAnswerAtPrompt(home, harness, prompted, 'ran');
  });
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
