import { resolve } from 'node:path';
import { failedReview } from '../../app/review/failure.ts';
import { reviewCall } from '../../app/review/review.ts';
import { asSideWork } from '../../app/review/side-work.ts';
import { foldersAfterCall } from '../../app/review/situation.ts';
import { noteAnswerAtPrompt } from '../../app/review/stops.ts';
import { type Placed, Shells } from '../../harnesses/adapters/dsh/shells.ts';
import { argumentsFor, toolCall } from '../../harnesses/adapters/dsh/tools.ts';
import { fieldsOf } from '../../harnesses/payload.ts';
import { attempt } from '../../model/errors.ts';
import type { Review } from '../../model/review.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { takePrompt } from '../../store/outcomes.ts';
import type { ApprovalService, Execution, ToolResult } from './api.ts';

const UNREVIEWED = 'hol-guard denied this call, because its review did not finish or another plugin skipped it.';
const SWAPPED = 'hol-guard denied this call, because another plugin changed it after its review.';

/** The outcome of a review, held for the one execution that it was about. */
type Latch =
  { readonly denial: string } | { readonly name: string; readonly arguments: string; readonly placed?: Placed };

export interface Surroundings {
  readonly home: GuardHome;
  readonly approval: ApprovalService | undefined;
  readonly masksOutput: boolean;
  /** dsh's own settings, which can switch the plugin off. */
  readonly guardFiles: readonly string[];
  tell(notices: readonly string[]): void;
}

function sessionOf({ agent }: Execution): { id: string; cwd: string } {
  const { id = '', cwd = process.cwd() } = agent?.session.header ?? {};
  return { id, cwd };
}

/** Reviews each execution early, and enforces the result last, whatever other listeners did in between. */
export class ToolGate {
  private readonly latches = new WeakMap<Execution, Latch>();
  private readonly shells = new Shells();

  /** Returns the reason if the call is denied. */
  async review(execution: Execution, around: Surroundings): Promise<string | undefined> {
    const { name } = execution;
    const { review, placed, reviewed } = this.judge(execution, around);
    around.tell(review.notices);
    const answer = review.action === 'ask' ? await ask(execution, review, around) : undefined;
    const denial = review.action === 'deny' ? review.message : answer;
    this.latches.set(execution, denial === undefined ? { name, arguments: reviewed, placed } : { denial });
    return denial;
  }

  /** dsh calls this after every listener. Only a call that was let through, and has not changed since, gets no reason. */
  enforce(execution: Execution): string | undefined {
    const latch = this.latches.get(execution);
    if (!latch) return UNREVIEWED;
    if ('denial' in latch) return latch.denial;
    return latch.name === execution.name && latch.arguments === JSON.stringify(execution.arguments)
      ? undefined
      : SWAPPED;
  }

  /** Notes where a lasting shell has moved to. */
  noteResult(execution: Execution, result: ToolResult, home: GuardHome): void {
    const latch = this.latches.get(execution);
    if (!latch || 'denial' in latch || result.isError) return;
    const session = sessionOf(execution);
    if (latch.name === 'terminal_open') {
      const folder = resolve(session.cwd, String(Object(execution.arguments).cwd ?? ''));
      this.shells.openTerminal(session.id, Object(result.value).sessionId, folder);
    }
    const { key, call, folders = [], isUnfinished } = latch.placed ?? {};
    if (key === undefined || call?.kind !== 'shell') return;
    const [cwd = session.cwd, ...otherFolders] = folders;
    const where = { cwd, otherFolders, startFolder: session.cwd, masksOutput: true };
    this.shells.set(
      key,
      isUnfinished ? { folders, typed: call.command } : { folders: foldersAfterCall(home, where, call), typed: '' },
    );
  }

  private judge(
    execution: Execution,
    { home, masksOutput, guardFiles }: Surroundings,
  ): { review: Review; placed?: Placed; reviewed: string } {
    const reviewed = (): string => JSON.stringify(execution.arguments);
    try {
      const { name: tool, callId } = execution;
      const session = sessionOf(execution);
      const input = fieldsOf(execution.arguments, "the tool's input");
      const placed = this.shells.place(session.id, session.cwd, tool, input, toolCall(tool, input));
      const [cwd = session.cwd, ...otherFolders] = placed.folders;
      const where = { cwd, otherFolders, startFolder: session.cwd, masksOutput, guardFiles };
      const review = reviewCall(home, {
        ...where,
        harness: 'dsh',
        tool,
        call: placed.call,
        session: session.id,
        callId: `${session.id}-${callId}`,
      });

      // dsh stores the arguments as the model wrote them, so the real values reach only the tool.
      if (review.rewritten) execution.arguments = Object.freeze(argumentsFor(tool, input, review.rewritten));
      return { review, placed, reviewed: reviewed() };
    } catch (error) {
      return { review: failedReview(home, 'dsh', error), reviewed: attempt(reviewed) ?? '' };
    }
  }
}

/** Puts an ask to dsh's approval service. Returns the reason for denying the call, unless a person said yes. */
async function ask(
  execution: Execution,
  review: Review,
  { home, approval, tell }: Surroundings,
): Promise<string | undefined> {
  const { agent, name: toolName, callId, signal } = execution;
  const { message = '', question = message, denial = message } = review;
  let answer: unknown;
  try {
    // With prompts switched off, as in every subagent, dsh says "rejected" without consulting anyone.
    const canAsk = agent !== undefined && approval?.effectivePolicy?.(agent.session) !== 'never';
    answer = canAsk ? await approval?.request({ agent, toolName, callId, reason: question, signal }) : undefined;
  } catch {
    answer = undefined;
  }
  const isApproved = answer === 'allowed-once';
  const outcome = isApproved ? 'ran' : answer === 'rejected' ? 'refused' : 'unattended';
  tell(
    asSideWork('record the outcome', () => {
      const prompted = takePrompt(home, `${sessionOf(execution).id}-${callId}`);
      if (prompted) noteAnswerAtPrompt(home, 'dsh', prompted, outcome);
    }),
  );
  if (isApproved) return undefined;
  return outcome === 'refused' ? `${question}\nThe user said no. Do not try another route to the same effect.` : denial;
}
