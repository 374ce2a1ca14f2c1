import { lazy } from '../../model/lazy.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { type OptionSpec, Options } from '../interpreter/options.ts';
import { oneOf, words } from '../word-lists.ts';
import { operandsAfter, parseVerbKey } from './verb-keys.ts';

export interface ProgramSpec extends OptionSpec {
  /** Flags with which the program changes nothing, besides `--help`, `--version` and `--dry-run`. */
  readonly dryRun?: string;
  /** Set where `--dry-run` is accepted and the work is done all the same. */
  readonly ignoresDryRun?: boolean;
}

export interface VerbsSpec extends ProgramSpec {
  /**
   * The options that may follow certain verbs, besides the program's own; the first matching key wins. A verb whose rest
   * is another command sets `stopsAtOperand`, so that the other's `--help` is not taken for the program's.
   */
  readonly byVerb?: Readonly<Record<string, ProgramSpec>>;
  /** Verbs that only names follow, so that `...` never skips one: `apps create destroy` destroys nothing. */
  readonly finalVerbs?: string;
}

/** Gives a parser that reads what follows a verb by that verb's own lists of options. */
export function optionsByVerb(spec: VerbsSpec): (invocation: Invocation) => Options {
  const { byVerb } = spec;
  if (!byVerb) return (invocation) => invocation.options(spec);
  const isFinal = oneOf(spec.finalVerbs ?? '');
  const entries = lazy(() =>
    Object.entries(byVerb).map(([key, own]) => ({ key: parseVerbKey(key), own: lazy(() => merged(spec, own)) })),
  );
  return (invocation) => {
    const { args } = invocation;
    // This reading only finds the verb, so its doubts about the verb's own options are dropped.
    const outline = new Options(args, spec);
    for (const { key, own } of entries()) {
      const rest = operandsAfter(key, outline, isFinal);
      const verb = rest && outline.operands.at(-rest.length - 1);
      if (!verb) continue;
      const end = args.indexOf(verb) + 1;
      const parts = [invocation.options(spec, args.slice(0, end)), invocation.options(own(), args.slice(end))];
      return joined(invocation.options(own(), []), parts);
    }
    return invocation.options(spec);
  };
}

/** Where the two disagree on whether an option takes a value, the verb is right. */
function merged(outer: ProgramSpec, own: ProgramSpec): ProgramSpec {
  const isOwn = oneOf(`${own.flags ?? ''} ${own.valued ?? ''} ${own.attached ?? ''}`);
  const inherited = (list?: string): string[] => words(list ?? '').filter((name) => !isOwn(name));
  const both = (list: 'valued' | 'flags' | 'dryRun'): string => [...inherited(outer[list]), own[list] ?? ''].join(' ');
  const flags = own.flags === undefined && outer.flags === undefined ? undefined : both('flags');
  return { ...outer, ...own, valued: both('valued'), flags, dryRun: both('dryRun') };
}

function joined(whole: Options, parts: readonly Options[]): Options {
  for (const part of parts) {
    for (const index of part.doubtful) whole.doubtful.add(whole.operands.length + index);
    for (const option of part.given) whole.given.push(option);
    for (const operand of part.operands) whole.operands.push(operand);
    whole.afterDashes = whole.afterDashes?.concat(part.operands) ?? part.afterDashes;
  }
  return whole;
}
