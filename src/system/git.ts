import { existsSync } from 'node:fs';
import { isWithin, type Machine } from '../engine/paths/machine.ts';
import { canonical, parentOf } from '../engine/paths/resolve.ts';
import type { Environment } from '../model/caller.ts';
import { childProcess } from './late.ts';

/** For all of one review's git commands together; harnesses allow the hook several times as long. */
const DEADLINE_MS = 5000;
const MAX_COMMANDS = 60;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** `PATH` is never searched, since a project can set it. */
const USUAL_PLACES = [
  '/usr/bin/git',
  '/usr/local/bin/git',
  '/opt/homebrew/bin/git',
  '/run/current-system/sw/bin/git',
  'C:/Program Files/Git/cmd/git.exe',
];

/**
 * Settings through which a repository could have git run a program while we only look. They are given with `-c`, as git
 * before 2.31 ignores settings in the environment. Before 2.36, `core.fsmonitor=false` would name a program.
 */
const INERT_SETTINGS = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.untrackedCache=false',
  'log.showSignature=false',
];

export interface GitResult {
  readonly ok: boolean;
  readonly output: string;
}

export interface LaunchOptions {
  /** Further settings, each as `name=value`. */
  readonly settings?: readonly string[];
  /** Further variables. */
  readonly env?: Environment;
}

export interface SpawnOptions extends LaunchOptions {
  readonly timeoutMs: number;
  readonly maxBytes?: number;
  readonly input?: Uint8Array | string;
}

export interface GitLaunch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
}

export interface GitExit {
  readonly ok: boolean;
  readonly stdout: Buffer;
}

/** The settings that switch off the filters of these config keys. Undefined if `-c` cannot spell one of them. */
export function withoutFilters(keys: readonly string[]): string[] | undefined {
  if (keys.some((key) => key.includes('=') || key.includes('\ufffd'))) return undefined;
  return keys.map((key) => `${key}=${key.endsWith('.required') ? 'false' : ''}`);
}

/** Runs git so that it never runs anything that a repository asks for. */
export class Git {
  private readonly results = new Map<string, GitResult | undefined>();
  private deadline: number | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly recordedProgram: string | undefined,
    private readonly deadlineMs = DEADLINE_MS,
  ) {}

  /** A review's question, whose answer is remembered. Undefined when git is missing, too slow or prints too much. */
  run(repository: string, args: readonly string[], input?: string): GitResult | undefined {
    return this.ask(repository, args, [], input);
  }

  /** For questions that compare file contents, which would run the repository's clean filters. */
  runWithoutFilters(repository: string, args: readonly string[]): GitResult | undefined {
    const keys = this.filterKeys(repository);
    const settings = keys && withoutFilters(keys);
    return settings && this.ask(repository, args, settings);
  }

  /** The config keys that set up filters, such as `filter.lfs.clean`. */
  filterKeys(repository: string): string[] | undefined {
    const listed = this.run(repository, ['config', '--null', '--name-only', '--get-regexp', '^filter\\.']);
    return listed?.output.split('\0').filter(Boolean);
  }

  /** Runs one command, outside a review's limits. Undefined when git is missing, too slow or prints too much. */
  spawn(folder: string, args: readonly string[], options: SpawnOptions): GitExit | undefined {
    const { timeoutMs, maxBytes = MAX_OUTPUT_BYTES, input } = options;
    const launch = this.launch(folder, args, options);
    if (!launch || timeoutMs <= 0) return undefined;
    const run = childProcess().spawnSync(launch.program, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      input,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'ignore'],
      maxBuffer: maxBytes,
      timeout: Math.ceil(timeoutMs),
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    return run.error || run.status === null ? undefined : { ok: run.status === 0, stdout: run.stdout };
  }

  /** How to start git so that it runs nothing of the repository's. Undefined when git is missing. */
  launch(folder: string, args: readonly string[], { settings = [], env }: LaunchOptions = {}): GitLaunch | undefined {
    const program = this.program();
    if (!program) return undefined;
    const flags = [...INERT_SETTINGS, ...settings].flatMap((setting) => ['-c', setting]);
    return {
      program,
      args: ['-C', folder, '--no-pager', ...flags, ...args],
      cwd: parentOf(program),
      env: { ...this.environment(), ...env },
    };
  }

  private ask(
    repository: string,
    args: readonly string[],
    settings: readonly string[],
    input?: string,
  ): GitResult | undefined {
    const key = [repository, input, ...args].join('\0');
    if (this.results.has(key)) return this.results.get(key);
    if (this.results.size >= MAX_COMMANDS) return undefined;
    this.deadline ??= Date.now() + this.deadlineMs;
    const timeoutMs = Math.min(this.deadline - Date.now(), this.deadlineMs);
    const exit = this.spawn(repository, args, { timeoutMs, settings, input });
    const result = exit && { ok: exit.ok, output: exit.stdout.toString() };
    this.results.set(key, result);
    return result;
  }

  private program(): string | undefined {
    const { workspace } = this.machine;
    const candidates = this.recordedProgram ? [canonical(this.recordedProgram), ...USUAL_PLACES] : USUAL_PLACES;
    return candidates.find((path) => !(workspace && isWithin(path, workspace, this.machine)) && existsSync(path));
  }

  private environment(): Record<string, string> {
    return {
      HOME: this.machine.home,
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_LITERAL_PATHSPECS: '1',
      // A partial clone fetches missing objects, through a transport that the repository chooses.
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: 'none',
    };
  }
}
