import { existsSync } from 'node:fs';
import { isWithin, type Machine } from '../engine/paths/machine.ts';
import { canonical, parentOf } from '../engine/paths/resolve.ts';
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

/** Settings through which a repository could have git run a program while we only look. */
const INERT_SETTINGS: readonly (readonly [string, string])[] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['core.untrackedCache', 'false'],
  ['log.showSignature', 'false'],
];

export interface GitResult {
  readonly ok: boolean;
  readonly output: string;
}

export interface GitLaunch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

/** Runs git so that it only reads, and never runs anything that a repository asks for. */
export class Git {
  private readonly results = new Map<string, GitResult | undefined>();
  private deadline: number | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly recordedProgram: string | undefined,
  ) {}

  /** Undefined when git is missing, too slow or prints too much. */
  run(repository: string, args: readonly string[]): GitResult | undefined {
    return this.spawn(repository, args, INERT_SETTINGS);
  }

  /** For commands that compare file contents, which would run the repository's clean filters. */
  runWithoutFilters(repository: string, args: readonly string[]): GitResult | undefined {
    const listed = this.run(repository, ['config', '--null', '--name-only', '--get-regexp', '^filter\\.']);
    if (!listed) return undefined;
    const filters = listed.output.split('\0').filter(Boolean);
    const disabled = filters.map((name) => [name, name.endsWith('.required') ? 'false' : ''] as const);
    return this.spawn(repository, args, [...INERT_SETTINGS, ...disabled]);
  }

  /** How to start git so that it runs nothing of the repository's. Undefined when git is missing. */
  launch(repository: string, args: readonly string[], settings = INERT_SETTINGS): GitLaunch | undefined {
    const program = this.program();
    if (!program) return undefined;
    return {
      program,
      args: ['-C', repository, '--no-pager', ...args],
      cwd: parentOf(program),
      env: this.environment(settings),
    };
  }

  private spawn(repository: string, args: readonly string[], settings: typeof INERT_SETTINGS): GitResult | undefined {
    const key = [repository, ...args].join('\0');
    if (this.results.has(key)) return this.results.get(key);
    this.deadline ??= Date.now() + DEADLINE_MS;
    const timeout = Math.min(this.deadline - Date.now(), DEADLINE_MS);
    const launch = this.launch(repository, args, settings);
    if (!launch || timeout <= 0 || this.results.size >= MAX_COMMANDS) return undefined;

    const run = childProcess().spawnSync(launch.program, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      stdio: ['ignore', 'pipe', 'ignore'],
      encoding: 'utf8',
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    const result = run.error || run.status === null ? undefined : { ok: run.status === 0, output: run.stdout };
    this.results.set(key, result);
    return result;
  }

  private program(): string | undefined {
    const { workspace } = this.machine;
    const candidates = this.recordedProgram ? [canonical(this.recordedProgram), ...USUAL_PLACES] : USUAL_PLACES;
    return candidates.find((path) => !(workspace && isWithin(path, workspace, this.machine)) && existsSync(path));
  }

  private environment(settings: typeof INERT_SETTINGS): Record<string, string> {
    const pairs = settings.flatMap(([name, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, name],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]);
    return {
      ...Object.fromEntries(pairs),
      GIT_CONFIG_COUNT: String(settings.length),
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
