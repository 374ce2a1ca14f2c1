import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { now } from '../text/time.ts';
import { recordEvent } from './events.ts';
import { readIfPresent, writeAtomically } from './files.ts';
import type { GuardHome } from './guard-home.ts';
import { append } from './journal.ts';
import type { Answer, Receipt } from './records.ts';

const PROMPT_KEPT_MS = 7 * 86_400_000;

/** A stop that was put to the harness's own prompt, whose answer the guard does not see. */
export interface Prompted {
  readonly receipt: string;
  /** The fingerprint of the request that stands in for the prompt. */
  readonly request?: string;
}

/** Records what became of a stop. */
export function recordOutcome(home: GuardHome, { id, harness }: Pick<Receipt, 'id' | 'harness'>, answer: Answer): void {
  append(home, { type: 'outcome', time: now(), receipt: id, ...answer });
  recordEvent(home, { name: 'approval', harness, details: { ...answer, receipt: id } });
}

function promptedPath(home: GuardHome, callId: string): string {
  return home.path('prompted', callId.replace(/[^\w-]/g, '_').slice(-200));
}

export function notePrompt(home: GuardHome, callId: string, prompted: Prompted): void {
  writeAtomically(promptedPath(home, callId), JSON.stringify(prompted));
}

/** Returns, once, what was noted for a call that was put to a prompt. */
export function takePrompt(home: GuardHome, callId: string): Prompted | undefined {
  const path = promptedPath(home, callId);
  const text = readIfPresent(path);
  if (text !== undefined) rmSync(path, { force: true });
  return text === undefined ? undefined : JSON.parse(text);
}

/** A prompt that was refused leaves its note behind, since no event tells of the refusal. */
export function forgetOldPrompts(home: GuardHome): void {
  for (const name of existsSync(home.path('prompted')) ? readdirSync(home.path('prompted')) : []) {
    const path = home.path('prompted', name);
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > PROMPT_KEPT_MS) rmSync(path, { force: true });
  }
}
