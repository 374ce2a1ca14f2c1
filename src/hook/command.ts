import type { answerHook, HookOptions } from '../app/answer-hook.ts';
import { inertJson } from '../model/display.ts';

// What `hol-guard hook` takes and prints, whether a process of its own answers or the resident.

/** Harnesses wait 25 seconds or more. */
export const ANSWER_WITHIN_MS = 22_000;

const OPTIONS = {
  harness: 'text',
  'guard-home': 'text',
  home: 'text',
  workspace: 'text',
  'event-file': 'text',
  json: 'flag',
  probe: 'flag',
  // The rest are between the launcher and the guard.
  'exit-offset': 'text',
  'start-resident': 'flag',
  /** The launcher has read the payload, or the start of it, and hands that over on this descriptor. */
  'payload-start': 'text',
  /** The id under which the resident began to answer. */
  'retry-of': 'text',
  'waited-ms': 'text',
  /** A probe that the resident may answer. */
  'probe-resident': 'flag',
} as const;

type Options = typeof OPTIONS;
export type HookArguments = { readonly [Name in keyof Options]?: Options[Name] extends 'text' ? string : boolean };

export interface PrintedReply {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

/** `args` are those after `hook`. Loading Node's `parseArgs` would take as long as judging a command. */
export function parseHookArguments([...args]: readonly string[]): HookArguments {
  const values: Record<string, string | boolean> = {};
  for (let word = args.shift(); word !== undefined; word = args.shift()) {
    const [written, ...attached] = word.split('=');
    const [name, kind] = Object.entries(OPTIONS).find(([option]) => written === `--${option}`) ?? [];
    if (name === undefined || (kind === 'flag' && attached.length > 0)) throw new Error(`Unknown option '${word}'`);
    const value = kind === 'flag' || (attached.length > 0 ? attached.join('=') : args.shift());
    if (value === undefined) throw new Error(`The option ${word} needs a value`);
    values[name] = value;
  }
  return values['probe-resident'] ? { ...values, probe: true } : values;
}

export function printed(
  { body, stderr, exitCode }: ReturnType<typeof answerHook>,
  { json }: HookOptions,
): PrintedReply {
  return { stdout: body ? `${(json ? inertJson : JSON.stringify)(body)}\n` : '', stderr, exitCode };
}
