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
import { heading, milliseconds, row, timed } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const SMALL = 16 * 1024;
const SLOWEST_GROWN = 6;
const PUMPS = Number(process.env.PUMPS ?? 500);
const SEED = Number(process.env.SEED ?? 1);

const situation = staticContext('C:\\Users\\dev\\app', 'C:\\Users\\dev');
const redactor = new Redactor(() => new Uint8Array(32));
const judged = (callOf: (text: string) => ToolCall) => (text: string) => verdictOn(callOf(text), situation);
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

/** A sample, and the start and length of the stretch of it that is repeated. */
type Pump = readonly [sample: string, position: number, length: number];

function pumped([sample, position, length]: Pump, size: number): string {
  const at = position % sample.length;
  const piece = sample.slice(at, at + length);
  return sample.slice(0, at) + piece.repeat(size / piece.length) + sample.slice(at);
}

function timeOn(read: (text: string) => unknown, pump: Pump, size: number): number {
  const text = pumped(pump, size);
  try {
    return timed(() => withinSeconds(10, () => read(text)));
  } catch (cause) {
    throw new Error(`failed on ${JSON.stringify(pumped(pump, 40))}, grown to ${size} characters`, { cause });
  }
}

/** Seeks the inputs that each reader is slowest on, and times those again at 16 and at 64 times the size. */
export function benchGrowth({ root }: Sandbox): void {
  heading(`Each reader's slowest of ${PUMPS} seeded repetitive inputs, at 1 MiB`);
  for (const [name, [read, samples]] of [...Object.entries(READERS), ...scannersIn(root)]) {
    const arbitrary = fc.tuple(fc.constantFrom(...samples), fc.nat(10_000), fc.integer({ min: 1, max: 12 }));
    const screened = fc
      .sample(fc.noBias(arbitrary), { seed: SEED, numRuns: PUMPS })
      .map((pump) => ({ pump, time: timeOn(read, pump, SMALL) }))
      .sort((one, other) => other.time - one.time);
    const [{ time = 0, quarter = 1 } = {}] = screened
      .slice(0, SLOWEST_GROWN)
      .map(({ pump }) => ({ quarter: timeOn(read, pump, 16 * SMALL), time: timeOn(read, pump, 64 * SMALL) }))
      .sort((one, other) => other.time - one.time);
    row(name, milliseconds(time), `${(time / quarter).toFixed(1)}x the time of a quarter of the size`);
  }
}
