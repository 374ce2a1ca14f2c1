import { lazy } from '../../model/lazy.ts';
import type { Invocation, Program } from '../interpreter/invocation.ts';
import type { Operation } from '../interpreter/operation.ts';
import type { OptionSpec, Options } from '../interpreter/options.ts';
import { derivedFrom, EMPTY, unknownFrom, type Value } from '../interpreter/value.ts';
import { operandsAfter, parseVerbKey } from './verb-keys.ts';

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
    const options = invocation.options(spec);
    const onlyAsksVersion = invocation.args.length === 1 && options.has('--version');
    if (onlyAsksVersion || options.isExcusedBy(`--help -help --dry-run --dryrun ${spec.dryRun ?? ''}`)) return;
    perform(behaviour, invocation, options, options.operands);
  };
}

/**
 * A program driven by verbs. The first matching key wins. In a key, `a|b` is a choice, `*` matches within a word,
 * `...` skips any words, and a word starting with `-` is a flag that must be on. The empty key matches anything.
 */
export function verbs(table: Readonly<Record<string, Handler | Operation>>, spec: ProgramSpec = {}): Program {
  const entries = lazy(() => Object.entries(table).map(([key, behaviour]) => ({ key: parseVerbKey(key), behaviour })));
  return program(spec, (invocation, options) => {
    const asksForHelp =
      options.operands[0]?.text === 'help' || (invocation.args.at(-1)?.text === '-h' && options.has('-h'));
    if (asksForHelp) return;
    for (const { key, behaviour } of entries()) {
      const operands = operandsAfter(key, options);
      if (!operands) continue;
      perform(behaviour, invocation, options, operands);
      return;
    }
  });
}

/** For a verb that a later, wider key would otherwise catch. */
export const harmless: Handler = () => undefined;

/** For a verb whose output is a credential. */
export const printsToken: Handler = (invocation) =>
  invocation.print(unknownFrom('token', `the output of ${invocation.name}`));

/** For a verb that prints a secret of a particular kind, which findings call by the description. */
export function printsSecret(kind: 'token' | 'key', description: string): Handler {
  return (invocation) => invocation.print(unknownFrom(kind, description));
}

/** For `eval "$(tool init)"`: what such a tool prints only sets variables. */
export const printsSetup = (invocation: Invocation): void => invocation.print(EMPTY);

/** For a verb that puts its operands' files on another machine. */
export const uploads: Handler = (invocation, _options, files) => {
  invocation.send(derivedFrom(invocation.stdin, ...files.map((file) => invocation.readTree(file))));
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
