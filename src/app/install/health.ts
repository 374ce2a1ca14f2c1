import { spawnSync } from 'node:child_process';
import type { Harness } from '../../harnesses/harness.ts';
import { messageOf } from '../../model/errors.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { readIfPresent } from '../../system/files.ts';
import { currentRuntime, hookCommand } from './runtime.ts';

export interface Health {
  /** The guard was installed into this harness. */
  readonly managed: boolean;
  /** Why it would not fire; empty when the harness is protected, or not managed. */
  readonly problems: readonly string[];
}

/**
 * Runs the very command that is registered, or else a runtime by its `boot` script, with a call that must be denied.
 * Says what is wrong if it is not.
 */
export function probeFailure(home: GuardHome, harness: Harness, boot?: string): string | undefined {
  const registered = hookCommand(home, harness.name);
  const { command, args } = boot
    ? { command: process.execPath, args: [boot, ...registered.args.slice(registered.args.indexOf('hook'))] }
    : registered;
  const input = JSON.stringify(harness.probe(home.userHome));
  const run = spawnSync(command, [...args, '--probe'], { input, encoding: 'utf8', timeout: 20_000 });
  if (run.stdout?.includes('disk.wipe')) return undefined;
  return `The installed hook did not deny a test call: ${(run.error?.message ?? run.stderr.trim()) || 'it said nothing'}`;
}

export function healthOf(home: GuardHome, harness: Harness, workspace: string): Health {
  const installation = home.record()?.installations[harness.name];
  if (!installation) return { managed: false, problems: [] };
  const { configPath } = installation;
  const problems = [
    entryProblem(home, harness, configPath),
    probeFailure(home, harness),
    engineFailure(home, harness),
  ].filter((each) => each !== undefined);
  return {
    managed: true,
    problems: [
      ...problems,
      ...(harness.obstacles?.({ home: home.userHome, env: process.env, workspace }, configPath) ?? []),
    ],
  };
}

function engineFailure(home: GuardHome, { isInProcess }: Harness): string | undefined {
  if (!isInProcess) return undefined;
  const engine = home.path('runtime', currentRuntime(home), 'plugins.cjs');
  const check = ['-p', 'typeof require(process.argv[1]).answer', engine];
  return spawnSync(process.execPath, check, { env: {}, encoding: 'utf8' }).stdout.trim() === 'function'
    ? undefined
    : `${engine} does not load.`;
}

function entryProblem(home: GuardHome, harness: Harness, path: string): string | undefined {
  try {
    const text = readIfPresent(path);
    const hook = hookCommand(home, harness.name);
    const expected = { [path]: harness.withGuard(text, path, hook), ...harness.ownFiles?.(path, hook) };
    const stale = Object.keys(expected).find((file) => readIfPresent(file) !== expected[file]);
    return stale && `The guard's entry in ${stale} is missing or out of date.`;
  } catch (error) {
    return messageOf(error);
  }
}
