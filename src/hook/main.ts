import { openSync } from 'node:fs';
import { answerHookText } from '../app/answer-hook.ts';
import type { Guard } from '../app/guard.ts';
import { openGuard } from '../app/guard.ts';
import { startResidentIfWanted } from '../app/resident/lifetime.ts';
import { printable } from '../model/display.ts';
import { attempt, messageOf } from '../model/errors.ts';
import type { HookArguments } from './command.ts';
import { ANSWER_WITHIN_MS, parseHookArguments, printed } from './command.ts';
import { readPayloadText, writeAll } from './stdio.ts';

export { warmUp } from './warm-up.ts';

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;
/** Most harnesses take this code for a denial. */
const EXIT_DENIED = 2;
const ATTEMPT_ID = /^[\da-f]{32}$/;

/** The entry point of `hol-guard hook`. It is a bundle of its own, because it runs before every tool call. */
export function main([, ...args]: string[]): void {
  let offset = 0;
  try {
    const given = parseHookArguments(args);
    offset = Number(given['exit-offset'] ?? 0);
    const guard = guardFor(given);
    const { stdout, stderr, exitCode } = printed(
      answerHookText(guard, given, () => readPayload(given)),
      given,
    );
    writeAll(STDOUT, stdout);
    writeAll(STDERR, stderr);
    guard.finishAttempt();
    if (given['start-resident'] && !given.probe) startResidentIfWanted(guard);
    // Everything has been written, and leaving now spares Node its tidying up.
    process.exit(offset + exitCode);
  } catch (error) {
    writeAll(STDERR, `hol-guard hook: ${printable(messageOf(error))}\n`);
    process.exitCode = offset + EXIT_DENIED;
  }
}

function guardFor(given: HookArguments): Guard {
  const id = given['retry-of'];
  return openGuard(
    // The harness's folder may have been deleted. Payloads name their own.
    { cwd: attempt(() => process.cwd()) ?? '/', env: process.env },
    {
      home: given.home,
      guardHome: given['guard-home'],
      attempt: id !== undefined && ATTEMPT_ID.test(id) ? { id, isRetry: true } : undefined,
      answerBy: Date.now() + ANSWER_WITHIN_MS - Number(given['waited-ms'] ?? 0),
    },
  );
}

function readPayload({ 'event-file': eventFile, 'payload-start': start }: HookArguments): string {
  if (eventFile !== undefined) return readPayloadText([openSync(eventFile, 'r')]);
  return readPayloadText(start === undefined ? [STDIN] : [Number(start), STDIN]);
}
