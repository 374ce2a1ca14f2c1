import { openSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { answerHookText } from '../app/answer-hook.ts';
import { openGuard } from '../app/guard.ts';
import { inertJson, printable } from '../model/display.ts';
import { messageOf } from '../model/errors.ts';
import { readPayloadText, writeAll } from './stdio.ts';

export { warmUp } from './warm-up.ts';

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;
/** Most harnesses take this code for a denial. */
const EXIT_DENIED = 2;

const OPTIONS = {
  harness: { type: 'string' },
  'guard-home': { type: 'string' },
  home: { type: 'string' },
  workspace: { type: 'string' },
  'event-file': { type: 'string' },
  'exit-offset': { type: 'string' },
  json: { type: 'boolean' },
  probe: { type: 'boolean' },
} as const;

/** The entry point of `hol-guard hook`. It is a bundle of its own, because it runs before every tool call. */
export function main([, ...args]: string[]): void {
  let offset = 0;
  try {
    const { values } = parseArgs({ args, options: OPTIONS });
    const eventFile = values['event-file'];
    offset = Number(values['exit-offset'] ?? 0);
    const guard = openGuard(
      { cwd: process.cwd(), env: process.env },
      { home: values.home, guardHome: values['guard-home'] },
    );
    const readText = (): string => readPayloadText(eventFile === undefined ? STDIN : openSync(eventFile, 'r'));
    const { body, stderr, exitCode } = answerHookText(guard, values, readText);
    if (body) writeAll(STDOUT, `${(values.json ? inertJson : JSON.stringify)(body)}\n`);
    writeAll(STDERR, stderr);
    // Everything has been written, and leaving now spares Node its tidying up.
    process.exit(offset + exitCode);
  } catch (error) {
    writeAll(STDERR, `hol-guard hook: ${printable(messageOf(error))}\n`);
    process.exitCode = offset + EXIT_DENIED;
  }
}
