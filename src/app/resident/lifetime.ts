import { existsSync } from 'node:fs';
import { attempt, messageOf, UserError } from '../../model/errors.ts';
import type { Runtime } from '../../model/stores.ts';
import { pause } from '../../system/clock.ts';
import { startDetached } from '../../system/detached.ts';
import { isRunning, signal, wake } from '../../system/other-processes.ts';
import { pidOf, RunFolder } from '../../system/run-folder.ts';
import type { Guard } from '../guard.ts';

/** A resident first finishes the calls that it has begun. One that takes longer still ends by itself. */
const EXIT_WAIT_MS = 3000;
const POLL_MS = 5;

// Left to themselves, V8 and glibc keep about 50 MB that the resident has finished with.
// A call is too short for the optimising compiler to repay its memory.
const NODE_FLAGS = ['--optimize-for-size', '--no-opt'];
const MALLOC_SETTINGS = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' };

/** For a hook whose launcher found no resident. Whatever goes wrong, the next hook is only slower. */
export function startResidentIfWanted(guard: Guard): void {
  attempt(() => {
    const { runtime: runtimes } = guard.stores;
    const runtime = guard.settings.resident ? runtimes.current() : undefined;
    const trial = runtime && runtimes.trialOf(runtime);
    if (runtime && trial && trial.failure === undefined) startResident(runtime);
  });
}

/** Does nothing if one is running or starting already. */
export function startResident({ resident, runFolder }: Runtime): void {
  if (new RunFolder(runFolder).claimStart()) startDetached([...NODE_FLAGS, resident, runFolder], MALLOC_SETTINGS);
}

/** Ends every resident of the guard home, but for that of `kept`. */
export function dismissResidents({ stores }: Guard, kept?: Runtime): void {
  dismissFrom(stores.runtime.runFolders().filter((path) => path !== kept?.runFolder));
}

export function dismissFrom(folders: readonly string[]): void {
  const pids = folders.flatMap((path) => {
    const folder = new RunFolder(path);
    const generations = attempt(() => folder.generations()) ?? [];
    try {
      folder.remove();
    } catch (error) {
      if (existsSync(path))
        throw new UserError(`The resident's folder ${path} could not be removed: ${messageOf(error)}`);
    }
    return generations.map(pidOf).filter((pid) => isRunning(pid));
  });
  // A resident exits when it finds its folder gone. Neither signal harms a program that has got its id since.
  for (const pid of pids) {
    signal(pid, 'SIGCONT');
    wake(pid);
  }
  const deadline = Date.now() + EXIT_WAIT_MS;
  while (pids.some((pid) => isRunning(pid)) && Date.now() < deadline) pause(POLL_MS);
}

export function removeDeadResidents({ stores }: Guard): void {
  for (const path of stores.runtime.runFolders()) new RunFolder(path).removeDeadGenerations();
}
