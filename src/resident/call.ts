import { writeFileSync } from 'node:fs';
import type { PrintedReply } from '../hook/command.ts';
import type { Environment } from '../model/caller.ts';
import { attempt, succeeds } from '../model/errors.ts';
import { wake } from '../system/other-processes.ts';

// A call is two files, which the launcher and the resident both hold open, and which have no name once the resident has
// them. The launcher's request is followed, in the same file, by the resident's lines of progress. The other file gets
// the reply. `ask-resident.sh` is the other half of this.

/** What the launcher would have started Node with. */
export interface HookRequest {
  readonly cwd: string;
  readonly env: Environment;
  /** Those after `hook`. */
  readonly args: readonly string[];
  readonly payload: string;
}

export interface Call {
  /** The launcher's process id. */
  readonly pid: number;
  readonly request: HookRequest;
  readonly progressFile: number;
  readonly replyFile: number;
}

/** Each field ends in a NUL, which no value of a shell can hold. Undefined while the launcher is still writing. */
export function parseRequest(text: string): HookRequest | undefined {
  const [cwd = '', HOME, CLAUDE_PROJECT_DIR, CLAUDE_CODE_ENTRYPOINT, payload = '', count, ...rest] = text.split('\0');
  const isWhole = rest.pop() === '' && count === String(rest.length);
  const env = { HOME, CLAUDE_PROJECT_DIR, CLAUDE_CODE_ENTRYPOINT };
  return isWhole ? { cwd, env, args: rest.slice(1), payload } : undefined;
}

/** False if the line could not be written, as on a full disk. */
function tell({ progressFile }: Call, line: string): boolean {
  return succeeds(() => writeFileSync(progressFile, `${line}\n`));
}

/** Nothing may be done for a call before its launcher can learn the id, which a second attempt needs. */
export function tellBegun(call: Call, id: string): boolean {
  return tell(call, `began ${id}`);
}

export function tellWorking(call: Call): void {
  tell(call, 'working');
}

/** Has the launcher start Node. */
export function decline(call: Call): void {
  tell(call, 'declined');
  wake(call.pid);
}

/** False if the reply could not be written, and the call was declined. */
export function sendReply(call: Call, { stdout, stderr, exitCode }: PrintedReply): boolean {
  const send = (): boolean => {
    // The first line is for the shell's `printf %b`.
    const errors = stderr.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
    if (stdout !== '' || stderr !== '') writeFileSync(call.replyFile, `${errors}\n${stdout}`);
    return tell(call, `${stdout === '' ? 'silent' : 'answered'} ${exitCode}`);
  };
  const isSent = attempt(send) ?? false;
  if (isSent) wake(call.pid);
  else decline(call);
  return isSent;
}
