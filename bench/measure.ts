import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { execaSync } from 'execa';

export const MEBIBYTE = 1024 * 1024;

const MAX_OUTPUT_BYTES = 256 * MEBIBYTE;
const WARM_UP_ROUNDS = 3;
const NAME_COLUMNS = 58;
const FIGURE_COLUMNS = 12;

/** A run of a program, to be timed. */
export interface Subject {
  readonly command: string;
  readonly args: readonly string[];
  readonly input?: string;
  readonly cwd?: string;
  readonly env: NodeJS.ProcessEnv;
  /** Throws if the run did not do the work that is being timed. */
  check?(stdout: string, status: number | null): void;
}

export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((one, other) => one - other);
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? Number.NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export async function timedAsync(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The wall time of one run. It calls `spawnSync` itself, since a wrapper's time would be added to both sides of a ratio. */
export function runOnce({ command, args, input = '', cwd, env, check }: Subject): number {
  const options = { input, cwd, env, encoding: 'utf8', maxBuffer: MAX_OUTPUT_BYTES } as const;
  const start = performance.now();
  const { stdout, status, error } = spawnSync(command, args, options);
  const elapsed = performance.now() - start;
  // The peer stops reading a payload that is over its limit.
  const isBrokenPipe = error !== undefined && 'code' in error && error.code === 'EPIPE';
  if (error && !isBrokenPipe) throw error;
  check?.(stdout, status);
  return elapsed;
}

/** Median wall times in milliseconds. The subjects take turns, so that a busy moment touches all alike. */
export function compare<Name extends string>(subjects: Record<Name, Subject>, rounds: number): Record<Name, number> {
  const series = Object.entries<Subject>(subjects).map(([name, subject]) => ({ name, subject, times: [] as number[] }));
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const { subject, times } of series) times.push(runOnce(subject));
  }
  const medians = series.map(({ name, times }) => [name, median(times.slice(WARM_UP_ROUNDS))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

/** Peak resident memory of a process and its children, in MB. It asks Python, as Node cannot see a child's usage. */
export function peakMegabytes({ command, args, input = '', cwd, env }: Subject): number {
  const script = resolve('bench/peak-memory.py');
  const { stdout } = execaSync('python3', [script, JSON.stringify(env), command, ...args], { input, cwd });
  return Number(stdout) / MEBIBYTE;
}

export function heading(text: string): void {
  console.log(`\n${text}`);
}

export function row(name: string, figure: string, note = ''): void {
  console.log(`  ${name.padEnd(NAME_COLUMNS)}${figure.padStart(FIGURE_COLUMNS)}  ${note}`.trimEnd());
}

export function milliseconds(value: number): string {
  return `${value.toFixed(value < 1 ? 3 : 1)} ms`;
}
