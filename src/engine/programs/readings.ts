import type { Cause, Event } from '../interpreter/effect.ts';
import { Invocation, type Program } from '../interpreter/invocation.ts';
import { COSTS, LIMITS, LimitReached } from '../interpreter/limits.ts';
import type { Doubt } from '../interpreter/options.ts';
import { Pipe } from '../interpreter/streams.ts';
import { concat, hasKnownText, type Origin, type OriginKind, unknown, type Value } from '../interpreter/value.ts';

// No list of options is ever whole. So where a command line can be read in two ways, the program is run on both, and the
// call is judged on all the effects.

/** With more doubts than this in one command line, only its two extreme readings are run. */
const MAX_SINGLE_DOUBTS = 16;
const ORDINARY_ORIGINS: readonly OriginKind[] = ['file', 'listing', 'document'];

/** Runs a program on its arguments as we read them, and then on each other reading. */
export function runOnEveryReading(invocation: Invocation, program: Program): void {
  const { analysis } = invocation;
  const { past } = analysis;
  const firstEffect = analysis.effects.length;
  let doubts = within(
    invocation.args,
    analysis.doubtsOf(() => program(invocation)),
  );
  if (doubts.length === 0) return;

  const isNewEffect = noveltyTest(analysis.effects.slice(firstEffect).map((effect) => keyOf(effect, effect.cause)));
  const isNewEvent = noveltyTest(analysis.eventsSince(past).map(({ event, cause }) => keyOf(event, cause)));
  const runOn = (args: readonly Value[]): Doubt[] => {
    const stdout = new Pipe();
    const other = new Invocation(analysis, { ...invocation.context, stdout }, invocation.name, args);
    const start = analysis.effects.length;
    let raised: Doubt[] = [];
    const events = analysis.asOtherReading(past, () => {
      analysis.spend(args.length * COSTS.programArgument);
      raised = analysis.doubtsOf(() => program(other));
    });
    const effects = analysis.effects.splice(start).filter((effect) => isNewEffect(keyOf(effect, effect.cause)));
    for (const effect of effects) analysis.effects.push(effect);
    for (const { event, cause } of events) if (isNewEvent(keyOf(event, cause))) analysis.record(event, cause);
    addOutput(invocation, stdout.read());
    return within(args, raised);
  };

  // Settling one doubt can bring the next to light, as where the first operand ends the options.
  for (let args = invocation.args, round = 0; doubts.length > 0; round++) {
    if (round === LIMITS.readings)
      throw new LimitReached(`a command in it has over ${LIMITS.readings} unknown options`);
    for (const some of selectionsOf(doubts)) runOn(reread(args, some));
    args = reread(args, doubts);
    doubts = runOn(args);
  }
}

/** Another reading's text counts only where none is known so far, since it would be printed twice. Its origins always do. */
function addOutput(invocation: Invocation, output: Value): void {
  const { hasPrinted, lastPrinted, context } = invocation;
  const lacksText = lastPrinted ? !hasKnownText(lastPrinted) : !hasPrinted;
  if (lacksText && hasKnownText(output)) {
    invocation.print(concat([unknown(), output], '\n'));
    return;
  }
  const isNew = ({ kind, name }: Origin): boolean =>
    !ORDINARY_ORIGINS.includes(kind) &&
    !lastPrinted?.origins.some((known) => known.kind === kind && known.name === name);
  const origins = output.origins.filter(isNew);
  if (origins.length > 0) context.stdout.write(unknown(origins), context.cause);
}

/** Each doubt alone, and all but each. Trying every choice would take twice as long for each one more. */
function selectionsOf(doubts: readonly Doubt[]): Doubt[][] {
  if (doubts.length === 1 || doubts.length > MAX_SINGLE_DOUBTS) return [];
  const singles = doubts.map((doubt) => [doubt]);
  return doubts.length === 2
    ? singles
    : [...singles, ...doubts.map((left) => doubts.filter((doubt) => doubt !== left))];
}

/** One doubt for each word at most, since a program may parse its arguments more than once, or parse other words. */
function within(args: readonly Value[], doubts: readonly Doubt[]): Doubt[] {
  if (doubts.length === 0) return [];
  const words = new Set(args);
  return doubts.filter(
    ({ written }) => written.every((word) => words.has(word)) && written.every((word) => words.delete(word)),
  );
}

function reread(args: readonly Value[], doubts: readonly Doubt[]): Value[] {
  const replacements = new Map<Value, readonly Value[]>();
  for (const { written, otherReading } of doubts)
    for (const [at, word] of written.entries()) replacements.set(word, at === 0 ? otherReading : []);
  return args.flatMap((word) => replacements.get(word) ?? word);
}

/** A test that is true the first time that it is given a key, other than these. */
function noveltyTest(known: readonly string[]): (key: string) => boolean {
  const seen = new Set(known);
  return (key) => {
    const isNew = !seen.has(key);
    seen.add(key);
    return isNew;
  };
}

/** Equal for events that the rules would judge alike. */
function keyOf(event: Event, { site, script, step }: Cause): string {
  const started = event.kind === 'run' ? [step?.program, step?.args] : [];
  return JSON.stringify([site, script, started, { ...event, cause: undefined, earlier: undefined, stdin: undefined }]);
}
