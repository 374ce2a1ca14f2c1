import type { Call } from './call.ts';

// What the resident's main thread and its workers say to each other.

export interface WorkerSetup {
  /** A scratch folder to warm up in. */
  readonly scratch: string;
}

export interface Job {
  readonly call: Call;
  readonly id: string;
  /** When the resident took the call. */
  readonly takenAt: number;
}

/**
 * `answered`: the call needs no more from the resident, though its worker may go on.
 * `free`: the worker can take a job. `unwanted`: the settings switch the resident off.
 */
export type WorkerNews = 'answered' | 'free' | 'unwanted';
