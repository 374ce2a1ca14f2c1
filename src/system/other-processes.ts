import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { getPriority } from 'node:os';
import { attempt, errorCodeOf } from '../model/errors.ts';
import { deviceName } from './account.ts';

const HAS_PROC = process.platform === 'linux';

/** The lines of `/proc/<pid>/status` and `limits` that decide what a process may read, write and start. */
const RIGHTS = /^(?:Uid|Gid|Groups|CapEff|NoNewPrivs|Seccomp|Max (?:file size|data size|address space)).*/gm;

/**
 * False also for a process that has ended and not been collected, which in many containers is for ever. With a folder,
 * false for one that is seen to work elsewhere: another program has got the id.
 */
export function isRunning(pid: number, folder?: string): boolean {
  if (!HAS_PROC || !existsSync('/proc/self/cwd')) return signal(pid, 0);
  try {
    const { dev, ino } = statSync(`/proc/${pid}/cwd`);
    const expected = folder === undefined ? { dev, ino } : statSync(folder);
    return dev === expected.dev && ino === expected.ino;
  } catch (error) {
    // A sandbox may hide another process's folder.
    return errorCodeOf(error) !== 'ENOENT' && signal(pid, 0);
  }
}

/** Wakes a resident or a launcher. Any other program ignores this signal, so a process id that was reused does no harm. */
export function wake(pid: number): void {
  signal(pid, 'SIGURG');
}

/** False if there is no such process of ours. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  // Zero and less stand for whole groups of processes.
  return pid > 0 && (attempt(() => process.kill(pid, name)) ?? false);
}

/** Equal for processes that see the same files with the same rights and priority. Only Linux tells; elsewhere it is empty. */
export function confinementOf(pid: number): string | undefined {
  if (!HAS_PROC) return '';
  return attempt(() => {
    const rights = ['status', 'limits'].map((name) => readFileSync(`/proc/${pid}/${name}`, 'utf8').match(RIGHTS));
    return [...rights, getPriority(pid), readlinkSync(`/proc/${pid}/ns/mnt`), readlinkSync(`/proc/${pid}/root`)].join();
  });
}

/** Equal for processes that know each other's ids: on one machine, and in one container. */
export function processSpace(): string {
  return `${deviceName()} ${attempt(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`;
}
