import { existsSync } from 'node:fs';
import { attempt } from '../model/errors.ts';
import { MINUTE_MS } from '../model/time.ts';
import { confinementOf } from '../system/other-processes.ts';
import type { RunFolder } from '../system/run-folder.ts';
import type { Call } from './call.ts';
import { Mailbox } from './mailbox.ts';
import { giveBack, Pool } from './pool.ts';

const IDLE_MS = 15 * MINUTE_MS;
const TICK_MS = 1000;
/** After this pause in its work, a resident makes way for launchers that it cannot serve. */
const QUIET_MS = 10_000;
/** What a huge checkpoint has made it take, only a new process gives back. */
const MAX_QUIET_BYTES = 120 * 1024 * 1024;
/** For the calls that it has begun, when it is to end. */
const LONGEST_ENDING_MS = 25_000;

/** The resident's main thread. It only passes calls on, so it is never too busy to show that it is alive. */
export class Resident {
  private readonly generation: string;
  private readonly mailbox: Mailbox;
  private readonly pool: Pool;
  private readonly confinement = confinementOf(process.pid);
  private state: 'starting' | 'serving' | 'ending' = 'starting';
  private lastCallAt = performance.now();

  constructor(
    private readonly runFolder: RunFolder,
    private readonly workerScript: string,
  ) {
    runFolder.removeDeadGenerations();
    this.generation = runFolder.addGeneration();
    const folder = runFolder.mailboxOf(this.generation);
    // On Linux this is how a launcher knows that the process with this id is the resident.
    process.chdir(folder);
    this.mailbox = new Mailbox(folder);
    this.pool = new Pool(workerScript, folder, { onFree: () => this.onFree(), onUnfit: () => this.end() });
    setInterval(() => this.tick(), TICK_MS);
  }

  /** Takes the calls that are waiting. */
  collect(): void {
    const calls = this.mailbox.collect();
    for (const call of calls ?? []) this.take(call);
    if (!calls) this.end();
  }

  /** Takes no more calls, and exits once those that it has begun are done. */
  end(): void {
    if (this.state !== 'ending') {
      this.state = 'ending';
      attempt(() => this.runFolder.withdraw(this.generation));
      setTimeout(() => this.exit(), LONGEST_ENDING_MS);
    }
    if (this.pool.isIdle) this.exit();
  }

  private get quietFor(): number {
    return performance.now() - this.lastCallAt;
  }

  private take(call: Call): void {
    // In a sandbox, or as another user, the same paths may be other files.
    const isAlike = this.confinement !== undefined && confinementOf(call.pid) === this.confinement;
    if (this.state === 'serving' && isAlike) {
      this.lastCallAt = performance.now();
      this.pool.add(call);
      return;
    }
    giveBack(call);
    if (this.quietFor > QUIET_MS) this.end();
  }

  private onFree(): void {
    if (this.state === 'ending') this.end();
    if (this.state !== 'starting' || !this.pool.isIdle) return;
    this.runFolder.publish(this.generation);
    this.state = 'serving';
  }

  private tick(): void {
    this.collect();
    if (this.state !== 'serving') return;
    const hasGrown = this.quietFor > QUIET_MS && process.memoryUsage.rss() > MAX_QUIET_BYTES;
    const isWanted = this.runFolder.isCurrent(this.generation) && existsSync(this.workerScript);
    if (hasGrown || this.quietFor > IDLE_MS || !isWanted) this.end();
    attempt(() => this.mailbox.sweep());
    attempt(() => this.runFolder.renewPresence());
  }

  private exit(): never {
    for (const call of this.mailbox.collect() ?? []) giveBack(call);
    attempt(() => this.runFolder.removeGeneration(this.generation));
    process.exit();
  }
}
