import { spawnSync } from 'node:child_process';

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

export function runOnce({ command, args, input = '', cwd, env, check }: Subject): number {
  const start = performance.now();
  const { stdout, status, error } = spawnSync(command, args, { input, cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const elapsed = performance.now() - start;
  // The peer stops reading a payload that is over its limit.
  if (error && (error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  check?.(stdout, status);
  return elapsed;
}

/** Median wall times in milliseconds. The subjects take turns, so that a busy moment touches all alike. */
export function compare<Name extends string>(subjects: Record<Name, Subject>, rounds: number): Record<Name, number> {
  const entries = Object.entries<Subject>(subjects).map(([name, subject]) => ({
    name,
    subject,
    samples: [] as number[],
  }));
  for (let round = -3; round < rounds; round++) {
    for (const { subject, samples } of entries) {
      const elapsed = runOnce(subject);
      if (round >= 0) samples.push(elapsed);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}

/** Peak resident memory of a process and its children, in MB. It asks Python, as Node cannot see a child's usage. */
export function peakMegabytes({ command, args, input, cwd, env }: Subject): number {
  const script = `import json, resource, subprocess, sys
subprocess.run(sys.argv[2:], env=json.loads(sys.argv[1]), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1048576 if sys.platform == "darwin" else 1024))`;
  const { stdout } = spawnSync('python3', ['-c', script, JSON.stringify(env), command, ...args], {
    input,
    cwd,
    encoding: 'utf8',
  });
  return Number.parseFloat(stdout);
}

export function heading(text: string): void {
  console.log(`\n${text}`);
}

export function row(name: string, figure: string, note = ''): void {
  console.log(`  ${name.padEnd(58)}${figure.padStart(12)}  ${note}`.trimEnd());
}

export function milliseconds(value: number): string {
  return `${value.toFixed(value < 1 ? 3 : 1)} ms`;
}

export function against(value: number, limit: number, target: string): string {
  return `target ${target}: ${value <= limit ? 'met' : 'MISSED'}`;
}
