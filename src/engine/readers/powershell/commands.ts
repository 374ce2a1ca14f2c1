import { lazy } from '../../../model/lazy.ts';
import { Pipe, sourceOf } from '../../interpreter/streams.ts';
import { asLine, split, type Value, withText } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { withHome } from '../../paths/tilde.ts';
import { oneOf, words } from '../../word-lists.ts';
import { splitCommandLine } from '../windows-command-line.ts';
import { bind, type CommandElement, nativeArguments } from './binding.ts';
import { type Cmdlet, CmdletCall } from './cmdlets/cmdlet.ts';
import { FILE_CMDLETS } from './cmdlets/files.ts';
import { LOCATION_CMDLETS } from './cmdlets/locations.ts';
import { PIPELINE_CMDLETS } from './cmdlets/pipeline.ts';
import { READING_CMDLETS } from './cmdlets/reading.ts';
import { RUNNING_CMDLETS } from './cmdlets/running.ts';
import { cloudCmdlet, SYSTEM_CMDLETS } from './cmdlets/system.ts';
import { bounded, type Data, isTrue, NOTHING, opaque, textOf } from './data.ts';
import type { Runner, Session } from './session.ts';

/** A command with its name and arguments worked out. */
interface NamedCommand {
  readonly name: Value;
  readonly given: readonly CommandElement[];
  readonly input: Data | undefined;
}

interface KnownCmdlet {
  readonly cmdlet: Cmdlet;
  /** What an alias stands for. */
  readonly fullName: string;
}

/** `Module\Cmdlet` names the same cmdlet. */
const MODULE_PREFIX = /^microsoft\.powershell\.\w+\\/;
/** Parameters that the cmdlets have and the programs of the same name do not. */
const CMDLET_PARAMETER = /^-(?:ur[il]|outf|useb|method|body|headers|infile|recurse|force|path)/i;
/** A verb of `sc.exe`, or the `\\server` before one. */
const SERVICE_CONTROL_VERB = /^(?:stop|start|create|config|delete|query\w*|qc|\\\\.*)$/i;
const VERB_THAT_IGNORES_WHAT_IF = /^(?:get|invoke|foreach|where|select|write)-/;
const CMDLET_NAME = /^(?!pwsh-)[a-z]+-[a-z]+$/;
const RUNS_BLOCKS = /^(?:sort-object|select-object|format-(?:table|list))$/;
const isAliasOnlyOnWindows = oneOf('rm cp mv ls cat kill rmdir tee');

const CMDLET_TABLES = [
  FILE_CMDLETS,
  LOCATION_CMDLETS,
  PIPELINE_CMDLETS,
  READING_CMDLETS,
  RUNNING_CMDLETS,
  SYSTEM_CMDLETS,
];

const cmdlets = lazy(() => {
  const byName = new Map<string, KnownCmdlet>();
  for (const [key, cmdlet] of CMDLET_TABLES.flatMap((table) => Object.entries(table))) {
    const names = words(key);
    for (const name of names) {
      const isAlias = !name.includes('-');
      byName.set(name, { cmdlet, fullName: isAlias ? (names[0] ?? name) : name });
    }
  }
  return byName;
});

/** Runs a cmdlet or a program by name, and returns its output. */
export function runNamed(session: Session, runner: Runner, { name, given, input }: NamedCommand): Data {
  const plainName = name.text.toLowerCase().replace(MODULE_PREFIX, '');
  const args = nativeArguments(given).flatMap(({ values }) => values);
  const known = cmdletNamed(plainName);
  if (known ? RUNS_BLOCKS.test(known.fullName) : CMDLET_NAME.test(plainName)) runBlocks(runner, given, input);
  if (!known || meansProgram(plainName, args, session)) return runProgram(session, name, args, input);

  const invocation = session.invocation().asStep(known.fullName, args, input && { read: () => textOf(input, '\n') });
  const bound = bind(given, known.cmdlet);
  const isWhatIf = bound.has('whatif')
    ? isTrue(bound.get('whatif'))
    : textOf(session.get('WhatIfPreference')).text === 'true';
  if (bound.has('?') || (isWhatIf && !VERB_THAT_IGNORES_WHAT_IF.test(known.fullName))) return NOTHING;
  return known.cmdlet.run(new CmdletCall(session, runner, invocation, bound, input)) ?? NOTHING;
}

/** A cmdlet that is handed a block, as in `-Action { … }` or `@{ Expression = { … } }`, is taken to run it. */
function runBlocks(runner: Runner, given: readonly CommandElement[], input: Data | undefined): void {
  const blocks = given
    .flatMap(({ data }) => [data, ...(data?.fields?.values() ?? [])])
    .flatMap((data) => data?.block ?? []);
  for (const block of blocks) runner.block(block, { ...(input ?? opaque()), isChoice: true });
}

function cmdletNamed(name: string): KnownCmdlet | undefined {
  const cloud = cloudCmdlet(name);
  return cmdlets().get(name) ?? (cloud && { cmdlet: cloud, fullName: name });
}

/** Some aliases exist only in Windows PowerShell, or only on Windows; the arguments tell which is meant. */
function meansProgram(alias: string, args: readonly Value[], { analysis }: Session): boolean {
  if (alias === 'sc') return SERVICE_CONTROL_VERB.test(args[0]?.text ?? '');
  const isAlsoProgram =
    alias === 'curl' || alias === 'wget' || (analysis.machine.platform === 'posix' && isAliasOnlyOnWindows(alias));
  return isAlsoProgram && !args.some(({ text }) => CMDLET_PARAMETER.test(text));
}

function runProgram(session: Session, name: Value, args: readonly Value[], input: Data | undefined): Data {
  const stdout = new Pipe();
  const context = session.context();
  const stdin = input ? sourceOf(asLine(textOf(input, '\n'))) : context.stdin;
  const stopAt = args.findIndex(({ text }) => text === '--%');
  const verbatim = stopAt < 0 ? [] : args.slice(stopAt + 1).flatMap(splitCommandLine);
  const fromHome = (arg: Value): Value => withText(arg, withHome(arg.text, session.analysis.machine.home));
  const argv = [name, ...(stopAt < 0 ? args : args.slice(0, stopAt)), ...verbatim].map(fromHome);
  session.analysis.readers.program(session.analysis, { ...context, stdin, stdout }, argv);

  const output = stdout.read();
  // A cmdlet that we do not know passes its arguments' content on, as `ConvertTo-Json $value` does.
  if (/^convert\w+-/i.test(name.text)) return converted(input, args);
  const hasLines = isKnown(output.text) || output.glob;
  return { values: hasLines ? bounded(split(output, /\r?\n/)) : [withText(output, output.text.trimEnd())] };
}

/** A table keeps its fields, whose names can still show that a value is a login. */
function converted(input: Data | undefined, args: readonly Value[]): Data {
  return { ...opaque(input, { values: args }), fields: input?.fields };
}
