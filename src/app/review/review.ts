import { existsSync } from 'node:fs';
import { lazy } from '../../engine/lazy.ts';
import { type Verdict, verdictOn } from '../../engine/verdict.ts';
import type { Decision } from '../../model/decision.ts';
import { isStop } from '../../model/decision.ts';
import { printable } from '../../model/display.ts';
import { MASK_START } from '../../model/mask.ts';
import { isOwnTool, type Receipt } from '../../model/records.ts';
import type { Review, ReviewRequest } from '../../model/review.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { writeLog } from '../../store/audit-log.ts';
import { verdictEvent } from '../../store/events.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { takePrompt } from '../../store/outcomes.ts';
import { recordReceipt } from '../../store/receipts.ts';
import { withinSeconds } from '../../system/deadline.ts';
import { newId } from '../../system/ids.ts';
import { destroys } from '../undo/destroys.ts';
import { unmask } from './masks.ts';
import { explanationOf, reasonOf, summaryOf, wayForward } from './messages.ts';
import { saveBefore } from './safety-copy.ts';
import { rememberSecretCopies } from './secret-copies.ts';
import { asSideWork } from './side-work.ts';
import type { LiveSituation } from './situation.ts';
import { liveSituation } from './situation.ts';
import { noteAnswerAtPrompt, withAnswers } from './stops.ts';

/** With the 10 seconds that a snapshot may take, this stays within what every harness allows a hook. */
const VERDICT_SECONDS = 10;

function carriesMask(call: ToolCall): boolean {
  return (call.kind === 'write' ? call.content : JSON.stringify(call)).includes(MASK_START);
}

/** Judges a call on this machine and records a receipt. A failure to record leaves the verdict standing. */
export function reviewCall(home: GuardHome, request: ReviewRequest): Review {
  const situation = liveSituation(home, request);
  const { verdict: byRules, rewritten } = withinSeconds(VERDICT_SECONDS, () =>
    verdictByRules(home, request, situation),
  );
  const answered = (action: Decision): Decision => (action === 'ask' && request.cannotAsk ? 'deny' : action);
  if (request.isProbe) return { ...wordsFor(home, byRules), action: answered(byRules.action), rewritten, notices: [] };

  const needsPerson = isStop(byRules.action) || existsSync(home.path('grants'));
  const { verdict, stop } = needsPerson
    ? withAnswers(home, request, situation, byRules)
    : { verdict: byRules, stop: undefined };
  const action = answered(verdict.action);
  const id = newId();
  const summary = lazy(() => summaryOf(request.call, verdict));
  const mayRun = verdict.action !== 'deny' || stop !== undefined;
  const destructions = mayRun ? verdict.effects.filter((effect) => destroys(effect, situation.host)) : [];
  const undoing =
    destructions.length > 0
      ? saveBefore(home, situation, { ...verdict, action }, destructions, { id, summary })
      : undefined;

  let receipt: Receipt | undefined;
  let words: Omit<Review, 'notices'> = wordsFor(home, verdict);
  const problems = [
    ...asSideWork('write the receipt', () => {
      const { harness, session, tool } = request;
      const call = { harness, workspace: situation.workspace, session, tool, summary: summary() };
      receipt = recordReceipt(home, { ...call, ...decidedIn(home, verdict), undo: undoing?.text || undefined }, id);
      if (action !== 'deny') rememberSecretCopies(home, verdict, situation.machine);
    }),
    ...asSideWork('write the log', () => receipt && writeLog(home, verdictEvent(receipt))),
    ...asSideWork('file the request for approval', () => {
      if (receipt && stop) words = { ...words, ...stop.awaitAnswer(receipt, undoing) };
    }),
  ];
  if (undoing?.state === 'failed' && !isStop(action))
    problems.push(`This call cannot be undone, because ${undoing.text}.`);
  const notices = [...situation.notices, ...problems].map((notice) => printable(home.sanitize(notice)));
  return { ...words, action, rewritten, receiptId: receipt?.id, notices };
}

/** A call that carries masks is judged with the real values in their place. */
function verdictByRules(
  home: GuardHome,
  { call, tool, cwd, keepsMasks }: ReviewRequest,
  situation: LiveSituation,
): { verdict: Verdict; rewritten?: ToolCall } {
  if (isOwnTool(tool)) return { verdict: verdictOn({ kind: 'inert' }, situation) };
  if (!carriesMask(call)) return { verdict: verdictOn(call, situation) };
  const { call: unmasked, strayMask } = unmask(home, call, cwd, keepsMasks);
  return {
    verdict: verdictOn(unmasked, { ...situation, strayMask }),
    rewritten: unmasked === call ? undefined : unmasked,
  };
}

function wordsFor(
  home: GuardHome,
  { action, findings: [worst] }: Verdict,
): Pick<Review, 'action' | 'rule' | 'message'> {
  const lines = worst && [...explanationOf(worst, home.sanitize), ...wayForward(action, undefined)];
  return { action, rule: worst?.rule.id, message: lines?.join('\n') };
}

/** A receipt names the finding that a person lifted, if that is why the call passed, and else the worst. */
function decidedIn(home: GuardHome, { action, findings }: Verdict): Pick<Receipt, 'action'> & Partial<Receipt> {
  const finding = (isStop(action) ? undefined : findings.find(({ liftedBy }) => liftedBy)) ?? findings[0];
  if (!finding) return { action };
  const { rule, liftedBy } = finding;
  return { action, rule: rule.id, severity: rule.severity, reason: reasonOf(finding, home.sanitize), liftedBy };
}

/** Notes that a call has run, which tells that a person approved it if it had been asked about. */
export function noteCallRan(home: GuardHome, harness: string, callId: string): readonly string[] {
  return asSideWork('record the outcome', () => {
    const prompted = takePrompt(home, callId);
    if (prompted) noteAnswerAtPrompt(home, harness, prompted, 'ran');
  });
}
