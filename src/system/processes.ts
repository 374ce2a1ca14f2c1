import { constants } from 'node:os';
import { basename } from 'node:path';
import { execa, execaSync } from 'execa';
import type { Caller, Environment } from '../model/caller.ts';
import { UserError } from '../model/errors.ts';
import type { Git, LaunchOptions } from './git.ts';

// For commands that a person runs. The hook does not import this, since execa takes long to load.

/** Shells report an end by a signal as this plus the signal's number. */
const SIGNAL_EXIT_BASE = 128;
const PROBE_TIMEOUT_MS = 20_000;

export interface GitInput extends LaunchOptions {
  readonly input?: string | Uint8Array;
}

/** Runs git for an undo: it may write, and has no limit of time. Throws what git said if it fails. */
export function runGitForUser(
  git: Git,
  folder: string,
  args: readonly string[],
  { input = '', ...options }: GitInput = {},
): Buffer {
  const launch = git.launch(folder, args, options);
  if (!launch) throw new Error('git was not found');
  const { exitCode, stdout, stderr, shortMessage } = execaSync(launch.program, launch.args, {
    cwd: launch.cwd,
    env: launch.env,
    extendEnv: false,
    input,
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: Number.POSITIVE_INFINITY,
    reject: false,
  });
  if (exitCode !== 0) throw new Error(new TextDecoder().decode(stderr).trim() || shortMessage);
  return Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length);
}

export interface ProbeResult {
  readonly stdout: string;
  /** What the program complained of, or why it did not run. */
  readonly complaint: string;
}

/** Runs a short check, and reports what it printed whatever became of it. */
export async function probe(
  command: string,
  args: readonly string[],
  { env, input = '' }: { readonly env: Environment; readonly input?: string },
): Promise<ProbeResult> {
  const run = await execa(command, args, { env, extendEnv: false, input, timeout: PROBE_TIMEOUT_MS, reject: false });
  const hasEnded = run.exitCode !== undefined;
  return {
    stdout: run.stdout ?? '',
    complaint: (hasEnded ? run.stderr : run.originalMessage || run.shortMessage)?.trim() ?? '',
  };
}

/** Hands the terminal to a program, and returns its exit code as a shell would. */
export async function runInTerminal(program: string, args: readonly string[], { cwd, env }: Caller): Promise<number> {
  const run = await execa(program, args, { cwd, env, extendEnv: false, stdio: 'inherit', reject: false });
  if (run.signal) return SIGNAL_EXIT_BASE + constants.signals[run.signal];
  if (run.exitCode !== undefined) return run.exitCode;
  throw new UserError(`${basename(program)} could not be started: ${run.originalMessage}`, 'program-unstartable');
}
