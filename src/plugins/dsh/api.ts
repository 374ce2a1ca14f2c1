// The parts of dsh's plugin interface that the guard uses. A plugin imports nothing from dsh.

export interface Agent {
  readonly session: {
    readonly header: {
      readonly id: string;
      readonly cwd?: string;
      readonly origin?: string;
      readonly parentSession?: string;
    };
  };
}

export interface Execution {
  readonly name: string;
  arguments: unknown;
  readonly callId: string;
  readonly agent?: Agent;
  readonly signal?: AbortSignal;
}

export type Gate = { readonly kind: 'allow' } | { readonly kind: 'deny' | 'ask'; readonly reason: string };

export interface ToolResult {
  readonly isError: boolean;
  readonly value?: unknown;
  readonly content: unknown;
}

export interface Acceptance {
  readonly kind: 'accept' | 'block';
  readonly value?: unknown;
  readonly content?: unknown;
  readonly feedback?: unknown;
  /** Messages that the model gets after the result. */
  readonly additionalContexts?: readonly object[];
}

export interface Chunk {
  readonly type: string;
  readonly index?: number;
  readonly text?: string;
  readonly block?: { readonly type: string; readonly text?: string };
}

export interface ApprovalService {
  request(question: {
    agent: Agent;
    toolName: string;
    callId: string;
    reason: string;
    signal?: AbortSignal;
  }): Promise<unknown>;
  effectivePolicy?(session: Agent['session']): string;
}

export interface Message {
  readonly source?: { readonly kind: string };
  readonly content?: readonly { readonly text?: string }[];
}

interface Listeners {
  'tools/pre-execute'(execution: Execution, next: () => Promise<Gate>): Promise<Gate>;
  'tools/post-execute'(execution: Execution, result: ToolResult, next: () => Promise<Acceptance>): Promise<Acceptance>;
  'tools/result'(execution: Execution, result: ToolResult): void;
  'llm/stream'(options: unknown, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>;
  'agent/inbox/claimed'(claim: { agent: Agent; message: Message }): void;
}

export interface DshContext {
  readonly root: DshContext;
  readonly systemPrompt: {
    section(section: { name: string; order: number; text(step: { agent?: Agent }): string }): void;
  };
  on<Event extends keyof Listeners>(event: Event, listener: Listeners[Event], options?: { prepend: boolean }): void;
  get(service: 'approval'): ApprovalService | undefined;
  get(service: 'tools'): { guard(check: (execution: Execution) => string | undefined): void };
  /** Runs `start` now, and the function that it returns when the plugin is disposed. */
  effect(start: () => () => void): void;
}
