/** One try at answering a hook event. The resident makes the first, and a new Node the second if that comes to nothing. */
export interface HookAttempt {
  /** The same for both tries. It becomes the id of the call's receipt. */
  readonly id: string;
  /** The first try may have got as far as any step. */
  readonly isRetry: boolean;
}
