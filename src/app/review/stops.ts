import type { JudgedFinding } from '../../engine/rules/policy.ts';
import type { Verdict } from '../../engine/verdict.ts';
import { isStop } from '../../model/decision.ts';
import { printable } from '../../model/display.ts';
import type { Receipt } from '../../model/records.ts';
import type { Review, ReviewRequest } from '../../model/review.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { Approvals } from '../../store/approvals.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { notePrompt, type Prompted, recordOutcome } from '../../store/outcomes.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { accountName } from '../../system/account.ts';
import { grantsFor, withGrants } from './grants.ts';
import { guardCommand } from './guard-command.ts';
import { explanationOf, wayForward } from './messages.ts';
import type { Undoing } from './safety-copy.ts';
import type { LiveSituation } from './situation.ts';

/** The verdict once a person's grants and approvals are counted, and the stop that they may still lift, if any. */
export function withAnswers(
  home: GuardHome,
  request: ReviewRequest,
  situation: LiveSituation,
  byRules: Verdict,
): { verdict: Verdict; stop?: LiftableStop } {
  const verdict = withGrants(home, byRules, { ...request, workspace: situation.workspace });
  if (!isStop(verdict.action) || verdict.findings.some(({ rule }) => rule.severity === 'critical')) return { verdict };
  const stop = new LiftableStop(home, request, situation, verdict);
  const liftedBy = stop.useApproval();
  if (liftedBy === undefined) return { verdict, stop };
  const findings = verdict.findings.map((finding) => ({ ...finding, action: 'allow', liftedBy }) as const);
  return { verdict: { ...verdict, action: 'allow', findings } };
}

/** A stopped call that a person may let through. */
class LiftableStop {
  private readonly approvals: Approvals;
  private readonly stops: readonly JudgedFinding[];
  private readonly fingerprint: string;

  constructor(
    private readonly home: GuardHome,
    private readonly request: ReviewRequest,
    private readonly situation: LiveSituation,
    { findings }: Verdict,
  ) {
    this.approvals = new Approvals(home);
    this.stops = findings.filter(({ action }) => isStop(action));
    this.fingerprint = this.fingerprintOf(request.call);
  }

  /** Uses up a person's approval of this call, and says whose it was. */
  useApproval(): string | undefined {
    const approval = this.approvals.use(this.fingerprint);
    return approval && `${approval.approvedBy}, with the CLI (request ${approval.id.slice(0, SHORT_ID)})`;
  }

  /** Files a request, and words the stop so that it names the command that approves it. */
  awaitAnswer(
    receipt: Receipt,
    undoing: Undoing | undefined,
  ): Pick<Review, 'message' | 'question' | 'denial' | 'requestId'> {
    const { home, request, fingerprint } = this;
    const command = guardCommand(home);
    const explanation = [
      ...this.stops.slice(0, 1).flatMap((worst) => explanationOf(worst, home.sanitize)),
      undoLine(undoing, `${command} undo ${receipt.id.slice(0, SHORT_ID)}`),
    ];
    const { id, harness, workspace, tool, summary, rule = '' } = receipt;
    const action = receipt.action === 'ask' ? 'ask' : 'deny';
    const grants = grantsFor(home, this.stops, { ...request, workspace: this.situation.workspace });
    const filed = this.approvals.request({
      id,
      fingerprint,
      harness,
      workspace,
      tool,
      summary,
      action,
      rule,
      explanation,
      grants,
    });
    if (action === 'ask' && request.callId && !request.cannotAsk)
      notePrompt(home, request.callId, { receipt: id, request: fingerprint });
    if (action === 'ask' && (request.isUnattended || request.cannotAsk))
      recordOutcome(home, receipt, { outcome: 'unattended' });
    const approve = `${command} approvals approve ${filed.id.slice(0, SHORT_ID)}`;
    const worded = (as: 'ask' | 'deny'): string => [...explanation, ...wayForward(as, approve)].join('\n');
    return {
      message: worded(request.cannotAsk ? 'deny' : action),
      question: explanation.join('\n'),
      denial: worded('deny'),
      requestId: filed.id,
    };
  }

  /** Covers the call, where it runs, every script behind it, and what was found, but nothing that only describes it. */
  private fingerprintOf(call: ToolCall): string {
    const { workspace, folder, otherFolders, textsRead } = this.situation;
    const found = this.stops.map(({ rule, subject, target }) => [rule.id, subject, target?.path]);
    return this.home.redactor.digest(
      `call:${JSON.stringify([this.request.harness, workspace, folder, otherFolders, call, [...textsRead], found])}`,
    );
  }
}

/** A request stays open only if no person answered at the harness's prompt. */
export function noteAnswerAtPrompt(
  home: GuardHome,
  harness: string,
  { receipt, request }: Prompted,
  outcome: 'ran' | 'refused' | 'unattended',
): void {
  const isAnswered = outcome !== 'unattended';
  if (request && isAnswered) new Approvals(home).withdraw(request);
  recordOutcome(home, { id: receipt, harness }, { outcome, by: isAnswered ? accountName() : undefined });
}

/** The line of a stop message that says whether the call can be undone. */
function undoLine(undoing: Undoing | undefined, undoCommand: string): string {
  const { state = 'nothing-to-save', text = '', isComplete } = undoing ?? {};
  const extent = isComplete ? 'yes' : 'only in part';
  return {
    saved: `Can be undone: ${extent}. The guard ${text}: ${undoCommand}`,
    'would-save': `Can be undone: ${extent}. The guard saves a copy first if the call is approved.`,
    'nothing-to-save': 'Can be undone: not by the guard.',
    failed: `Can be undone: no, because ${printable(text)}.`,
  }[state];
}
