import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { Redactor } from '../src/engine/redact/redactor.ts';
import { staticContext, verdictOn } from '../src/engine/verdict.ts';
import type { Dialect, Language, ToolCall } from '../src/model/tool-call.ts';
import { scanFolder } from '../src/scanner/scan.ts';
import { withinSeconds } from '../src/system/deadline.ts';
import { casesIn } from '../test/helpers/cases.ts';
import { PACKAGE_SAMPLES, SAMPLES, SECRET_SAMPLES } from '../test/helpers/samples.ts';
import { heading, MEBIBYTE, milliseconds, row, timed } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const SCREENING_LENGTH = 16 * 1024;
/** How many of the slowest inputs of the screening are timed again at full size. */
const FINALISTS = 6;
const MAX_POSITION = 10_000;
const MAX_REPEATED_LENGTH = 12;
const QUOTED_LENGTH = 40;
const DEADLINE_SECONDS = 10;
const INPUTS = Number(process.env.INPUTS ?? 500);
const SEED = Number(process.env.SEED ?? 1);

const context = staticContext('C:\\Users\\dev\\app', 'C:\\Users\\dev');
const redactor = new Redactor(() => new Uint8Array(32));
const judged = (callOf: (text: string) => ToolCall) => (text: string) => verdictOn(callOf(text), context);
const shell = (dialect: Dialect) => judged((command) => ({ kind: 'shell', dialect, command }));
const code = (language: Language) => judged((text) => ({ kind: 'code', language, code: text }));
const commandsIn = (...files: string[]): string[] =>
  files.flatMap((file) => casesIn(file).map(({ command }) => command));

type Reader = [read: (text: string) => unknown, samples: readonly string[]];

const READERS: Record<string, Reader> = {
  Bash: [shell('bash'), commandsIn('bash-files.txt', 'bash-programs.txt', 'bash-shell.txt', 'git-bash.txt')],
  PowerShell: [shell('powershell'), commandsIn('powershell.txt')],
  cmd: [shell('cmd'), commandsIn('cmd.txt')],
  patches: [judged((patch) => ({ kind: 'patch', patch })), [SAMPLES.patch, SAMPLES.diff]],
  Python: [code('python'), [SAMPLES.python]],
  JavaScript: [code('javascript'), [SAMPLES.javascript]],
  Ruby: [code('ruby'), [SAMPLES.ruby]],
  Perl: [code('perl'), [SAMPLES.perl]],
  PHP: [code('php'), [SAMPLES.php]],
  awk: [code('awk'), [SAMPLES.awk]],
  Lua: [code('lua'), [SAMPLES.lua]],
  paths: [judged((path) => ({ kind: 'write', path, content: '' })), [SAMPLES.path]],
  redactor: [(text) => redactor.text(text), SECRET_SAMPLES],
};

function scannersIn(root: string): [string, Reader][] {
  return Object.entries(PACKAGE_SAMPLES).map(([file, sample], at) => {
    const folder = join(root, `package-${at}`);
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    const scan = (text: string): unknown => {
      writeFileSync(join(folder, file), text);
      return scanFolder(folder);
    };
    return [`scan of ${file}`, [scan, [sample]]];
  });
}

/** A sample, and the stretch of it that is repeated to make it long. */
interface RepetitiveInput {
  readonly sample: string;
  readonly position: number;
  readonly length: number;
}

function grownTo({ sample, position, length }: RepetitiveInput, size: number): string {
  const start = position % sample.length;
  const piece = sample.slice(start, start + length);
  return sample.slice(0, start) + piece.repeat(size / piece.length) + sample.slice(start);
}

function seededInputs(samples: readonly string[]): RepetitiveInput[] {
  const arbitrary = fc.tuple(
    fc.constantFrom(...samples),
    fc.nat(MAX_POSITION),
    fc.integer({ min: 1, max: MAX_REPEATED_LENGTH }),
  );
  const drawn = fc.sample(fc.noBias(arbitrary), { seed: SEED, numRuns: INPUTS });
  return drawn.map(([sample, position, length]) => ({ sample, position, length }));
}

function timeOn(read: (text: string) => unknown, input: RepetitiveInput, size: number): number {
  const text = grownTo(input, size);
  try {
    return timed(() => withinSeconds(DEADLINE_SECONDS, () => read(text)));
  } catch (cause) {
    throw new Error(`failed on ${JSON.stringify(grownTo(input, QUOTED_LENGTH))}, grown to ${size} characters`, {
      cause,
    });
  }
}

const slowestFirst = (one: { time: number }, other: { time: number }): number => other.time - one.time;

/** Seeks the short inputs that each reader is slowest on, and times those again at a quarter and the whole of a MiB. */
export function benchGrowth({ root }: Sandbox): void {
  heading(`Each reader's slowest of ${INPUTS} seeded repetitive inputs, at 1 MiB`);
  for (const [name, [read, samples]] of [...Object.entries(READERS), ...scannersIn(root)]) {
    const screened = seededInputs(samples).map((input) => ({ input, time: timeOn(read, input, SCREENING_LENGTH) }));
    const finalists = screened.sort(slowestFirst).slice(0, FINALISTS);
    const measured = finalists.map(({ input }) => ({
      quarterTime: timeOn(read, input, MEBIBYTE / 4),
      time: timeOn(read, input, MEBIBYTE),
    }));
    const [slowest] = measured.sort(slowestFirst);
    if (!slowest) throw new Error('INPUTS must be at least 1.');
    const growth = slowest.time / slowest.quarterTime;
    row(name, milliseconds(slowest.time), `${growth.toFixed(1)}x the time of a quarter of the size`);
  }
}
