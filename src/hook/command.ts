import { parseArgs } from 'node:util';
import type { answerHook, HookOptions } from '../app/answer-hook.ts';
import { inertJson } from '../model/display.ts';

// What `hol-guard hook` takes and prints, whether a process of its own answers or the resident.

/** Harnesses wait 25 seconds or more. */
export const ANSWER_WITHIN_MS = 22_000;

const OPTIONS = {
  harness: { type: 'string' },
  'guard-home': { type: 'string' },
  home: { type: 'string' },
  workspace: { type: 'string' },
  'event-file': { type: 'string' },
  json: { type: 'boolean' },
  probe: { type: 'boolean' },
  // The rest are between the launcher and the guard.
  'exit-offset': { type: 'string' },
  'start-resident': { type: 'boolean' },
  /** The launcher has read the payload, or the start of it, and hands that over on this descriptor. */
  'payload-start': { type: 'string' },
  /** The id under which the resident began to answer. */
  'retry-of': { type: 'string' },
  'waited-ms': { type: 'string' },
  /** A probe that the resident may answer. */
  'probe-resident': { type: 'boolean' },
} as const;

export type HookArguments = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

export interface PrintedReply {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

/** `args` are those after `hook`. */
export function parseHookArguments(args: readonly string[]): HookArguments {
  const { values } = parseArgs({ args: [...args], options: OPTIONS });
  return { ...values, probe: values.probe || values['probe-resident'] };
}

export function printed(
  { body, stderr, exitCode }: ReturnType<typeof answerHook>,
  { json }: HookOptions,
): PrintedReply {
  return { stdout: body ? `${(json ? inertJson : JSON.stringify)(body)}\n` : '', stderr, exitCode };
}
