import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { execaSync } from 'execa';
import * as z from 'zod/mini';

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

const Run = z.object({ milliseconds: z.number(), peakBytes: z.number(), status: z.number(), stdout: z.string() });
type Run = z.infer<typeof Run>;

/** The runs of each subject, which have passed its check. They take turns, so that a busy moment touches all alike. */
function runInTurn(subjects: readonly Subject[], rounds: number): Run[][] {
  const plan = {
    rounds,
    subjects: subjects.map((subject) => ({
      ...subject,
      input: subject.input ?? '',
      cwd: subject.cwd ?? process.cwd(),
    })),
  };
  const options = { input: JSON.stringify(plan), maxBuffer: MAX_OUTPUT_BYTES };
  const { stdout } = execaSync('python3', [resolve('bench/run-programs.py')], options);
  const byRound = z.array(z.array(Run)).parse(JSON.parse(stdout));
  return subjects.map(({ check }, index) => {
    const runs = byRound.flatMap((round) => round[index] ?? []);
    for (const run of runs) check?.(run.stdout, run.status);
    return runs;
  });
}

/** The wall time of one run. */
export function runOnce(subject: Subject): number {
  return runInTurn([subject], 1)[0]?.[0]?.milliseconds ?? Number.NaN;
}

/** The same, for runs that overlap. */
export function runBeside({ command, args, input = '', cwd, env, check }: Subject): Promise<number> {
  return timedAsync(async () => {
    const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
    child.stdin.end(input);
    const [stdout] = await Promise.all([text(child.stdout), once(child, 'close')]);
    check?.(stdout, child.exitCode);
  });
}

/** Median wall times in milliseconds. */
export function compare<Name extends string>(subjects: Record<Name, Subject>, rounds: number): Record<Name, number> {
  const runs = runInTurn(Object.values(subjects), WARM_UP_ROUNDS + rounds);
  const medians = runs.map((each) => median(each.slice(WARM_UP_ROUNDS).map((run) => run.milliseconds)));
  return Object.fromEntries(Object.keys(subjects).map((name, index) => [name, medians[index]])) as Record<Name, number>;
}

/** Peak resident memory of a process and its children, in MB. */
export function peakMegabytes(subject: Subject): number {
  return (runInTurn([subject], 1)[0]?.[0]?.peakBytes ?? Number.NaN) / MEBIBYTE;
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
