import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Harness } from '../../harnesses/harness.ts';
import { messageOf } from '../../model/errors.ts';
import { shortId } from '../../model/ids.ts';
import type { ResidentTrial } from '../../model/installation.ts';
import { RESIDENT_SIGNATURE } from '../../model/installation.ts';
import type { Runtime } from '../../model/stores.ts';
import { writeAtomically } from '../../system/atomic-write.ts';
import { PRIVATE_PROGRAM } from '../../system/files.ts';
import { newId } from '../../system/ids.ts';
import { isRunning, signal } from '../../system/other-processes.ts';
import { pidOf, RunFolder } from '../../system/run-folder.ts';
import type { Guard } from '../guard.ts';
import { hookArguments, launcherText } from '../install/hook-command.ts';
import { probeDenial } from '../install/probes.ts';
import { dismissFrom, startResident } from './lifetime.ts';

const START_WAIT_MS = 10_000;
const POLL_MS = 10;
/** A launcher must have given up on a stuck resident, and have had Node answer, within this. */
const FALLBACK_MS = 8000;

/** The variable with which an image or a CI job has `install` skip the trial, and leave the resident off. */
const SWITCH = 'HOL_GUARD_RESIDENT';
const SWITCHED_OFF = `${SWITCH} was "off" at install`;

/** Which of the two denied a test call through a launcher. Throws if neither did. */
export async function whoAnswers(guard: Guard, harness: Harness, launcher: string): Promise<'resident' | 'node'> {
  const args = [...hookArguments(guard, harness.name), '--probe-resident'];
  const { isDenied, complaint } = await probeDenial(guard, harness, launcher, args);
  if (!isDenied) throw new Error(`a test call was not denied: ${complaint || 'the hook said nothing'}`);
  return complaint.includes(RESIDENT_SIGNATURE) ? 'resident' : 'node';
}

/** A launcher and a run folder apart from those in use, so that no call of an agent's meets a resident on trial. */
class Rehearsal {
  private readonly runtime: Runtime;
  private readonly launcher: string;

  constructor(
    private readonly guard: Guard,
    private readonly harness: Harness,
    runtime: Runtime,
  ) {
    this.runtime = { ...runtime, runFolder: join(runtime.runFolder, `trial-${shortId(newId())}`) };
    this.launcher = join(this.runtime.runFolder, 'launcher');
  }

  /** Says what went wrong, if anything did. No resident is left running. */
  async failureOf(steps: () => Promise<unknown>): Promise<string | undefined> {
    try {
      writeAtomically(this.launcher, launcherText(this.guard, this.runtime), PRIVATE_PROGRAM);
      await steps();
      return undefined;
    } catch (error) {
      return messageOf(error);
    } finally {
      dismissFrom([this.runtime.runFolder]);
    }
  }

  /** Returns the process id of a new resident that has answered a call. */
  async roundTrip(): Promise<number> {
    const folder = new RunFolder(this.runtime.runFolder);
    const deadline = Date.now() + START_WAIT_MS;
    startResident(this.runtime);
    while (!folder.running() && Date.now() < deadline) await delay(POLL_MS);
    const generation = folder.running();
    if (!generation) throw new Error('it did not start');
    if ((await whoAnswers(this.guard, this.harness, this.launcher)) !== 'resident')
      throw new Error('it did not answer the launcher');
    return pidOf(generation);
  }

  async fallBackFrom(state: 'stuck' | 'dead'): Promise<void> {
    const pid = await this.roundTrip();
    signal(pid, state === 'stuck' ? 'SIGSTOP' : 'SIGKILL');
    const started = Date.now();
    await whoAnswers(this.guard, this.harness, this.launcher);
    if (Date.now() - started > FALLBACK_MS) throw new Error(`the launcher waited too long for a ${state} resident`);
    if (isRunning(pid)) throw new Error(`the launcher did not end a ${state} resident`);
  }
}

/** Why a new resident does not answer, if it does not. */
export function roundTripFailure(guard: Guard, harness: Harness, runtime: Runtime): Promise<string | undefined> {
  const rehearsal = new Rehearsal(guard, harness, runtime);
  return rehearsal.failureOf(() => rehearsal.roundTrip());
}

/** Shells and kernels differ in just what the resident rests on, so it is used only where it has passed this. */
export async function tryResident(guard: Guard, harness: Harness, runtime: Runtime): Promise<void> {
  if (process.platform === 'win32') return;
  const store = guard.stores.runtime;
  const earlier = store.trialOf(runtime);
  if (guard.caller.env[SWITCH]?.toLowerCase() === 'off') {
    store.saveTrial(runtime, { failure: SWITCHED_OFF });
    dismissFrom([runtime.runFolder]);
  } else if (!earlier || earlier.failure !== undefined) {
    store.saveTrial(runtime, await trialOn(new Rehearsal(guard, harness, runtime)));
  }
}

async function trialOn(rehearsal: Rehearsal): Promise<ResidentTrial> {
  const failure = await rehearsal.failureOf(async () => {
    await rehearsal.fallBackFrom('stuck');
    await rehearsal.fallBackFrom('dead');
  });
  return { failure: failure && `it failed its trial at install: ${failure}` };
}

/** What to tell a user whose install has left the resident off. */
export function trialWarnings({ stores: { runtime: store }, sanitize }: Guard): string[] {
  const runtime = store.current();
  const failure = runtime && store.trialOf(runtime)?.failure;
  if (!failure || failure === SWITCHED_OFF) return [];
  return [sanitize(`The resident stays off, because ${failure}. The guard works, and starts Node for each call.`)];
}
