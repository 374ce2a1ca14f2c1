import type { Caller } from '../model/caller.ts';
import type { Review, ReviewRequest } from '../model/review.ts';
import type { ToolCall } from '../model/tool-call.ts';
import { fields, optionalText } from './calls/fields.ts';

export type ToolRequest = Omit<ReviewRequest, 'harness'>;

/** What a harness is telling the guard. Each event knows how to word its own answer. */
export type HookEvent =
  | {
      readonly kind: 'before-tool';
      readonly request: ToolRequest;
      /** Absent where the harness cannot change a call's input without showing it to the model. */
      inputFor?(call: ToolCall): object;
      /** For a call that the harness announces twice: the first event gives a key, and the second repeats it. */
      readonly repeatedAs?: string;
      readonly repeats?: string;
      /** The workspace is the folder in which the session started. */
      readonly usesNotedStart?: boolean;
    }
  /** A chance to put real values into an edit, ahead of its review. */
  | { readonly kind: 'restore'; readonly call: ToolCall; readonly cwd: string; answer(call: ToolCall): object }
  /** Text on its way to the model or the screen. `callId` is set when it shows that a call has run. */
  | {
      readonly kind: 'output';
      readonly source: string;
      readonly value: unknown;
      readonly callId?: string;
      /** The replacement reaches the model as an error. */
      readonly arrivesAsError?: boolean;
      answer(masked: unknown): object;
    }
  | { readonly kind: 'prompt'; readonly prompt: string; readonly session?: string; answer(guidance: string): object }
  | { readonly kind: 'start'; readonly session?: string; readonly cwd?: string }
  | { readonly kind: 'other' };

export interface HookReply {
  /** What the harness reads as JSON; absent for silence. */
  readonly body?: object;
  readonly stderr: string;
  readonly exitCode: number;
}

export const SILENCE: HookReply = { stderr: '', exitCode: 0 };

export function jsonReply(body: object): HookReply {
  return { ...SILENCE, body };
}

/** The wrapper that Claude Code, and those that follow it, expect around an answer. */
export function hookSpecificOutput(hookEventName: string, answer: object): object {
  return { hookSpecificOutput: { hookEventName, ...answer } };
}

export function noticeLines(notices: readonly string[]): string {
  return notices.map((notice) => `hol-guard: ${notice}\n`).join('');
}

/** The same notices, for a harness that shows a `systemMessage` to the user. */
export function systemMessageOf(notices: readonly string[]): string | undefined {
  return notices.length > 0 ? `hol-guard: ${notices.join(' ')}` : undefined;
}

/** The reply that lets a call pass, in those harnesses. */
export function passWith(systemMessage: string | undefined): HookReply {
  return systemMessage ? jsonReply({ systemMessage }) : SILENCE;
}

export const promptFields = fields({ prompt: optionalText, session_id: optionalText });

/** A prompt in a harness that takes guidance as Claude Code does. */
export function promptEvent(event: string, payload: unknown): HookEvent {
  return {
    kind: 'prompt',
    prompt: promptFields(payload).prompt ?? '',
    session: promptFields(payload).session_id,
    answer: (additionalContext) => hookSpecificOutput(event, { additionalContext }),
  };
}

/** Translates between one harness and the guard. It holds no policy. */
export interface HookProtocol {
  /** Throws, saying why, if the payload is not one that the harness sends. */
  read(payload: unknown, caller: Caller): HookEvent;
  /** `input` replaces the call's own. */
  reply(review: Review, input?: object): HookReply;
}
