import type { Review, ReviewRequest } from '../review/review.ts';

/** What a harness is telling the guard. */
export type HookEvent =
  | { readonly kind: 'before-tool'; readonly request: Omit<ReviewRequest, 'harness'> }
  | { readonly kind: 'after-tool'; readonly callId: string }
  | { readonly kind: 'other' };

export interface HookReply {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

export const SILENCE: HookReply = { stdout: '', stderr: '', exitCode: 0 };

/** Translates between one harness and the guard. It holds no policy. */
export interface HookProtocol {
  /** Throws, saying why, if the payload is not one that the harness sends. */
  read(payload: unknown, environment: NodeJS.ProcessEnv): HookEvent;
  reply(review: Review): HookReply;
}
