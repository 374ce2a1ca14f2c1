import type { ToolCall } from '../effects/tool-call.ts';
import type { Review, ReviewRequest } from '../review/review.ts';

/** What a harness is telling the guard. Each event knows how to word its own answer. */
export type HookEvent =
  | {
      readonly kind: 'before-tool';
      readonly request: Omit<ReviewRequest, 'harness'>;
      inputFor?(call: ToolCall): object;
    }
  /** A chance to put real values into an edit, ahead of its review. */
  | { readonly kind: 'restore'; readonly call: ToolCall; readonly cwd: string; answer(call: ToolCall): object }
  /** Text on its way to the model or the screen. `callId` is set when it shows that a call has run. */
  | {
      readonly kind: 'output';
      readonly source: string;
      readonly value: unknown;
      readonly callId?: string;
      answer(masked: unknown): object;
    }
  | { readonly kind: 'prompt'; readonly prompt: string; answer(guidance: string): object }
  | { readonly kind: 'start' }
  | { readonly kind: 'other' };

export interface HookReply {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

export const SILENCE: HookReply = { stdout: '', stderr: '', exitCode: 0 };

export function jsonReply(answer: object): HookReply {
  return { ...SILENCE, stdout: `${JSON.stringify(answer)}\n` };
}

/** Translates between one harness and the guard. It holds no policy. */
export interface HookProtocol {
  /** Throws, saying why, if the payload is not one that the harness sends. */
  read(payload: unknown, environment: NodeJS.ProcessEnv): HookEvent;
  /** `input` replaces the call's own. */
  reply(review: Review, input?: object): HookReply;
}
