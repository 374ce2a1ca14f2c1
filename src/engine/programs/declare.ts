import type { Invocation, Program } from '../interpreter/invocation.ts';
import type { Operation } from '../interpreter/operation.ts';
import { type OptionSpec, Options } from '../interpreter/options.ts';
import { derivedFrom, EMPTY, unknownFrom, type Value } from '../interpreter/value.ts';
import { lazy } from '../lazy.ts';
import { matchesWildcard } from '../paths/glob.ts';
import { words } from '../word-lists.ts';

/** Programs by their space-separated names. */
export type ProgramTable = Readonly<Record<string, Program>>;

/** `operands` are those left after any verbs. */
export type Handler = (invocation: Invocation, options: Options, operands: readonly Value[]) => void;

export interface ProgramSpec extends OptionSpec {
  /** Flags with which the program changes nothing, besides `--help`, `--version` and `--dry-run`. */
  readonly dryRun?: string;
}

/** A program whose options are parsed for it, and which does nothing when asked for help or a dry run. */
export function program(spec: ProgramSpec, behaviour: Handler | Operation): Program {
  return (invocation) => {
    const options = new Options(invocation.args, spec);
    const onlyAsksVersion = invocation.args.length === 1 && options.has('--version');
    if (onlyAsksVersion || options.has('--help -help --dry-run --dryrun') || options.has(spec.dryRun ?? '')) return;
    perform(behaviour, invocation, options, options.operands);
  };
}

/**
 * A program driven by verbs. The first matching key wins. In a key, `a|b` is a choice, `*` matches within a word,
 * `...` skips any words, and a word starting with `-` is a flag that must be on.
 */
export function verbs(table: Readonly<Record<string, Handler | Operation>>, spec: ProgramSpec = {}): Program {
  const entries = lazy(() => Object.entries(table).map(([key, behaviour]) => ({ ...parseKey(key), behaviour })));
  return program(spec, (invocation, options) => {
    const asksForHelp =
      options.operands[0]?.text === 'help' || (invocation.args.at(-1)?.text === '-h' && options.has('-h'));
    if (asksForHelp) return;
    for (const { path, flags, behaviour } of entries()) {
      const end = matchPath(path, options, 0, 0);
      if (end === undefined || !flags.every((flag) => options.has(flag))) continue;
      perform(behaviour, invocation, options, options.operands.slice(end));
      return;
    }
  });
}

/** For a verb that a later, wider key would otherwise catch. */
export const harmless: Handler = () => undefined;

export const printsToken: Handler = (invocation) =>
  invocation.print(unknownFrom('token', `the output of ${invocation.name}`));

/** For `eval "$(tool init)"`: what such a tool prints only sets variables. */
export const printsSetup = (invocation: Invocation): void => invocation.print(EMPTY);

/** For a verb that puts its operands' files on another machine. */
export const uploads: Handler = (invocation, _options, files) => {
  invocation.send(derivedFrom(invocation.stdin, ...files.map((file) => invocation.read(file, true))));
};

/** The arguments, as written, from an operand onwards; for a verb whose rest is another command. */
export function argumentsFrom(invocation: Invocation, operand: Value | undefined): readonly Value[] {
  return operand ? invocation.args.slice(invocation.args.indexOf(operand)) : [];
}

/** The arguments, as written, between the verbs and the end; `operands` is what the handler was given. */
export function argumentsAfterVerb(
  invocation: Invocation,
  options: Options,
  operands: readonly Value[],
): readonly Value[] {
  return argumentsFrom(invocation, options.operands.at(-operands.length - 1)).slice(1);
}

function perform(
  behaviour: Handler | Operation,
  invocation: Invocation,
  options: Options,
  operands: readonly Value[],
): void {
  if (typeof behaviour === 'string') invocation.act(behaviour);
  else behaviour(invocation, options, operands);
}

function parseKey(key: string): { path: string[][]; flags: string[] } {
  const parts = words(key);
  return {
    path: parts.filter((part) => !part.startsWith('-')).map((part) => part.split('|')),
    flags: parts.filter((part) => part.startsWith('-')).map((part) => part.replaceAll('|', ' ')),
  };
}

/** No tool has verbs this far along its command line. */
const MAX_VERB_POSITION = 24;

/** Returns the index after the last operand matched. An operand that may be an unknown option's value can be skipped. */
function matchPath(path: readonly string[][], options: Options, step: number, at: number): number | undefined {
  const choices = path[step];
  if (!choices) return at;
  const word = options.operands[at]?.text.toLowerCase();
  if (word === undefined || at > MAX_VERB_POSITION) return undefined;
  if (choices[0] === '...') {
    const next = options.doubtful.has(at) ? undefined : matchPath(path, options, step + 1, at);
    return next ?? matchPath(path, options, step, at + 1);
  }
  const end = choices.some((choice) => matchesWildcard(choice, word))
    ? matchPath(path, options, step + 1, at + 1)
    : undefined;
  return end ?? (options.doubtful.has(at) ? matchPath(path, options, step, at + 1) : undefined);
}
