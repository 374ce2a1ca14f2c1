import fc from 'fast-check';
import type { Dialect, Language, ToolCall } from '../src/effects/tool-call.ts';
import { Redactor } from '../src/redact/redactor.ts';
import { staticSituation, verdictOn } from '../src/review/verdict.ts';
import { casesIn } from '../test/helpers/cases.ts';
import { SAMPLES, SECRET_SAMPLES } from '../test/helpers/samples.ts';
import { heading, milliseconds, row, timed } from './measure.ts';

const SMALL = 16 * 1024;
/** Below this, the time at the small size is mostly noise. */
const WORTH_GROWING = 12;
const PUMPS = Number(process.env.PUMPS ?? 1500);

const situation = staticSituation('C:\\Users\\dev\\app', 'C:\\Users\\dev');
const redactor = new Redactor(() => new Uint8Array(32));
const judged = (callOf: (text: string) => ToolCall) => (text: string) => verdictOn(callOf(text), situation);
const shell = (dialect: Dialect) => judged((command) => ({ kind: 'shell', dialect, command }));
const code = (language: Language) => judged((text) => ({ kind: 'code', language, code: text }));
const commandsIn = (...files: string[]): string[] =>
  files.flatMap((file) => casesIn(file).map(({ command }) => command));

const READERS: Record<string, [read: (text: string) => unknown, samples: readonly string[]]> = {
  Bash: [shell('bash'), commandsIn('bash-files.txt', 'bash-programs.txt', 'bash-shell.txt', 'git-bash.txt')],
  PowerShell: [shell('powershell'), commandsIn('powershell.txt')],
  cmd: [shell('cmd'), commandsIn('cmd.txt')],
  patches: [judged((patch) => ({ kind: 'patch', patch })), [SAMPLES.patch, SAMPLES.diff]],
  Python: [code('python'), [SAMPLES.python]],
  JavaScript: [code('javascript'), [SAMPLES.javascript]],
  Ruby: [code('ruby'), [SAMPLES.ruby]],
  Perl: [code('perl'), [SAMPLES.perl]],
  paths: [judged((path) => ({ kind: 'write', path, content: '' })), [SAMPLES.path]],
  redactor: [(text) => redactor.text(text), SECRET_SAMPLES],
};

/** A sample with one stretch of it repeated until the whole has a given size. */
function pumped([sample, position, length]: readonly [string, number, number], size: number): string {
  const at = position % sample.length;
  const piece = sample.slice(at, at + length);
  return sample.slice(0, at) + piece.repeat(size / piece.length) + sample.slice(at);
}

/** Seeks the inputs that each reader is slowest on, and times those again at 16 and at 64 times the size. */
export function benchGrowth(): void {
  heading(`Each reader's slowest of ${PUMPS} seeded repetitive inputs, at 1 MiB`);
  for (const [name, [read, samples]] of Object.entries(READERS)) {
    const timeOf = (pump: readonly [string, number, number], size: number): number => {
      const text = pumped(pump, size);
      return timed(() => read(text));
    };
    const arbitrary = fc.tuple(fc.constantFrom(...samples), fc.nat(10_000), fc.integer({ min: 1, max: 12 }));
    const pumps = fc.sample(fc.noBias(arbitrary), { seed: Number(process.env.SEED ?? 1), numRuns: PUMPS });
    const screened = pumps
      .map((pump) => ({ pump, time: timeOf(pump, SMALL) }))
      .sort((one, other) => other.time - one.time);
    const grown = screened.slice(0, WORTH_GROWING).map(({ pump }) => {
      const quarter = timeOf(pump, 16 * SMALL);
      // What is this slow at a quarter of the size need not be waited for.
      return { pump, time: quarter > 1000 ? quarter * 16 : timeOf(pump, 64 * SMALL), quarter };
    });
    if (process.env.SHOW)
      for (const g of grown)
        if (g.time > 600) console.log(g.quarter | 0, g.time | 0, JSON.stringify(pumped(g.pump, 40)).slice(0, 200));
    const [slowest] = grown.sort((one, other) => other.time - one.time);
    const growth = (slowest?.time ?? 0) / (slowest?.quarter ?? 1);
    row(name, milliseconds(slowest?.time ?? 0), `${growth.toFixed(1)}x the time of a quarter of the size`);
  }
}
