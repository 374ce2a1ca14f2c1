import { Pipe, sourceOf } from '../../interpreter/streams.ts';
import { concat, literal, split, type Value, withText } from '../../interpreter/value.ts';
import { lazy } from '../../lazy.ts';
import { isKnown } from '../../paths/resolve.ts';
import { withHome } from '../../paths/tilde.ts';
import { words } from '../../word-lists.ts';
import { splitCommandLine } from '../windows-command-line.ts';
import { bind, type Given, nativeArguments } from './binding.ts';
import { type Cmdlet, CmdletCall } from './cmdlets/cmdlet.ts';
import { FILE_CMDLETS } from './cmdlets/files.ts';
import { PIPELINE_CMDLETS } from './cmdlets/pipeline.ts';
import { RUNNING_CMDLETS } from './cmdlets/running.ts';
import { cloudCmdlet, SYSTEM_CMDLETS } from './cmdlets/system.ts';
import { bounded, type Data, isTrue, NOTHING, opaque, textOf } from './data.ts';
import type { Runner, Session } from './session.ts';

const cmdlets = lazy(() => {
  const entries = Object.entries({ ...FILE_CMDLETS, ...PIPELINE_CMDLETS, ...RUNNING_CMDLETS, ...SYSTEM_CMDLETS });
  return new Map(
    entries.flatMap(([key, cmdlet]) =>
      words(key).map(
        (name) => [name, { cmdlet, fullName: name.includes('-') ? name : (words(key)[0] ?? name) }] as const,
      ),
    ),
  );
});

/** Runs a cmdlet or a program by name, and returns its output. */
export function runNamed(
  session: Session,
  runner: Runner,
  name: Value,
  given: readonly Given[],
  input: Data | undefined,
): Data {
  // `Module\Cmdlet` names the same cmdlet.
  const plain = name.text.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, '');
  const args = nativeArguments(given).flatMap(({ values }) => values);
  const cloud = cloudCmdlet(plain);
  const found = cmdlets().get(plain) ?? (cloud && { cmdlet: cloud, fullName: plain });
  if (found && !meansProgram(plain, args, session)) return runCmdlet(session, runner, found, given, args, input);
  return runProgram(session, name, args, input);
}

/** Some aliases exist only in Windows PowerShell, or only on Windows; the arguments tell which is meant. */
function meansProgram(alias: string, args: readonly Value[], { analysis }: Session): boolean {
  const usesCmdletParameters = args.some(({ text }) =>
    /^-(?:ur[il]|outf|useb|method|body|headers|infile|recurse|force|path)/i.test(text),
  );
  if (alias === 'curl' || alias === 'wget') return !usesCmdletParameters;
  if (alias === 'sc') return /^(?:stop|start|create|config|delete|query\w*|qc|\\\\.*)$/i.test(args[0]?.text ?? '');
  return (
    analysis.machine.platform === 'posix' &&
    ['rm', 'cp', 'mv', 'ls', 'cat', 'kill', 'rmdir', 'tee'].includes(alias) &&
    !usesCmdletParameters
  );
}

function runCmdlet(
  session: Session,
  runner: Runner,
  { cmdlet, fullName }: { readonly cmdlet: Cmdlet; readonly fullName: string },
  given: readonly Given[],
  args: readonly Value[],
  input: Data | undefined,
): Data {
  const invocation = session.invocation().asStep(fullName, args);
  const bound = bind(given, cmdlet);
  const isRehearsal = bound.has('whatif')
    ? isTrue(bound.get('whatif'))
    : textOf(session.get('WhatIfPreference')).text === 'true';
  if (bound.has('?') || (isRehearsal && !/^(?:get|invoke|foreach|where|select|write)-/.test(fullName))) return NOTHING;
  return cmdlet.run(new CmdletCall(session, runner, invocation, bound, input)) ?? NOTHING;
}

function runProgram(session: Session, name: Value, args: readonly Value[], input: Data | undefined): Data {
  const stdout = new Pipe();
  const context = session.context();
  const stdin = input ? sourceOf(concat([textOf(input, '\n'), literal('\n')])) : context.stdin;
  const stopAt = args.findIndex(({ text }) => text === '--%');
  const verbatim = stopAt < 0 ? [] : args.slice(stopAt + 1).flatMap(splitCommandLine);
  const fromHome = (arg: Value): Value => withText(arg, withHome(arg.text, session.analysis.machine.home));
  const argv = [name, ...(stopAt < 0 ? args : args.slice(0, stopAt)), ...verbatim].map(fromHome);
  session.analysis.readers.program(session.analysis, { ...context, stdin, stdout }, argv);

  const output = stdout.read();
  // A cmdlet that we do not know passes its arguments' content on, as `ConvertTo-Json $value` does.
  if (/^convert\w+-/i.test(name.text)) return opaque(input, { values: args });
  return {
    values:
      isKnown(output.text) || output.glob ? bounded(split(output, /\r?\n/)) : [withText(output, output.text.trimEnd())],
  };
}
