import { formatText } from '../../interpreter/format.ts';
import { Options } from '../../interpreter/options.ts';
import { followScript, vetText } from '../../interpreter/running.ts';
import {
  assignmentIn,
  concat,
  ENVIRONMENT,
  literal,
  originOf,
  split,
  unknown,
  type Value,
} from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import type { Outcome } from './outcome.ts';
import { ANYWHERE, DOES_NOT_RETURN, mayReturn } from './outcome.ts';
import type { Shell } from './shell.ts';
import { DESCRIPTOR } from './shell.ts';

export type TextRunner = (shell: Shell, text: Value) => Outcome;
type Builtin = (shell: Shell, args: readonly Value[], runText: TextRunner) => Outcome;

/** Older entries of the `pushd` stack are forgotten, and returning to one leads to an unknown folder. */
const MAX_STACKED_FOLDERS = 16;
/** A cluster of `set` flags that ends in `o`, so that the next word names an option. */
const NAMES_NEXT_OPTION = /^[+-]\w*o$/;
/** `pushd +2` rotates the stack. */
const STACK_POSITION = /^[+-]\d/;
const FUNCTIONS_FLAG = /^-\w*f/i;

function changeFolder(shell: Shell, args: readonly Value[]): Outcome {
  const [written] = new Options(args).operands;
  if (!written) return shell.changeFolder(shell.parameter('HOME').flat());
  return shell.changeFolder(written.text === '-' ? shell.parameter('OLDPWD').flat() : [written]);
}

function pushFolder(shell: Shell, args: readonly Value[]): Outcome {
  shell.folderStack = [...shell.folderStack.slice(-MAX_STACKED_FOLDERS), shell.folders];
  return args.length === 0 || STACK_POSITION.test(args[0]?.text ?? '') ? ANYWHERE : changeFolder(shell, args);
}

function popFolder(shell: Shell): Outcome {
  const ok = shell.folderStack.at(-1) ?? [UNKNOWN];
  shell.folderStack = shell.folderStack.slice(0, -1);
  return { ok, failed: [] };
}

function evaluate(shell: Shell, args: readonly Value[], runText: TextRunner): Outcome {
  const text = concat(args[0]?.text === '--' ? args.slice(1) : args, ' ');
  const invocation = shell.invocation('eval', args);
  if (vetText(invocation, text)) return runText(shell, text);
  if (text.text.trim() === '') return shell.stay();
  const file = originOf(text, 'file');
  if (file && !file.narrowed) source(shell, [literal(file.name)], runText);
  invocation.act('run.unknown');
  return ANYWHERE;
}

function source(shell: Shell, args: readonly Value[], runText: TextRunner): Outcome {
  const [file, ...scriptArgs] = new Options(args, { stopsAtOperand: true }).operands;
  const { cause } = shell;
  let outcome = shell.stay();
  if (!file) return outcome;
  followScript(shell.invocation('source', args), file, (script, text) => {
    // A settings file such as `.env` only sets variables, whose values must stay unknown.
    if (originOf(script.read(file), 'config')) return;
    const before = { cause, scope: shell.scope, source: shell.source, depth: shell.depth };
    shell.cause = script.context.cause;
    if (scriptArgs.length > 0) shell.setArguments(scriptArgs);
    try {
      const result = runText(shell, text);
      if (mayReturn(result)) outcome = result;
    } finally {
      // A limit reached in the script must not leave the shell halfway through it.
      Object.assign(shell, before);
    }
  });
  return outcome;
}

function set(shell: Shell, args: readonly Value[]): Outcome {
  if (args.length === 0) return printEnvironment(shell);
  for (const [index, { text }] of args.entries()) {
    const previous = args[index - 1]?.text ?? '';
    if (NAMES_NEXT_OPTION.test(previous)) {
      if (text === 'errexit') shell.exitsOnError = previous.startsWith('-');
    } else if (text === '--' || !/^[+-]/.test(text)) {
      shell.setArguments(args.slice(text === '--' ? index + 1 : index));
      break;
    } else {
      if (text.includes('e')) shell.exitsOnError = text.startsWith('-');
      if (text.includes('a')) shell.exportsAll = text.startsWith('-');
    }
  }
  return shell.stay();
}

function printEnvironment(shell: Shell): Outcome {
  shell.invocation().print(ENVIRONMENT);
  return shell.stay();
}

/** `export` and `declare` with no names; with names they are assignments. */
function listVariables(shell: Shell, args: readonly Value[]): Outcome {
  return args.some(({ text }) => FUNCTIONS_FLAG.test(text)) ? shell.stay() : printEnvironment(shell);
}

function read(shell: Shell, args: readonly Value[]): Outcome {
  const options = new Options(args, { valued: '-a -d -i -n -N -p -t -u' });
  const input = shell.stream(Number(options.value('-u')?.text ?? DESCRIPTOR.stdin)).read();
  const lines = input.text === '' ? [unknown()] : split(input, '\n');
  const fieldsOf = (line: Value): Value[] => split(line, /\s+/);
  const array = options.value('-a');
  if (array) shell.assignAll(array.text, lines.map(fieldsOf));

  const names = options.operands.length > 0 ? options.operands : [literal('REPLY')];
  for (const [index, { text: name }] of names.entries()) {
    const partOf = (line: Value): Value =>
      names.length === 1 ? line : (fieldsOf(line)[index] ?? unknown(line.origins));
    const alternatives = lines.map((line) => [partOf(line)]);
    shell.assignAll(name, alternatives);
  }
  return shell.stay();
}

function readLines(shell: Shell, args: readonly Value[]): Outcome {
  const [name] = new Options(args, { valued: '-d -n -O -s -u -C -c' }).operands;
  shell.assignAll(name?.text ?? 'MAPFILE', [split(shell.stdin.read(), '\n')]);
  return shell.stay();
}

function printf(shell: Shell, args: readonly Value[]): Outcome {
  const [flag, name, ...rest] = args;
  if (flag?.text === '-v' && name) shell.assign(name.text, formatText(rest));
  else shell.analysis.readers.program(shell.analysis, shell.context(), [literal('printf'), ...args]);
  return shell.stay();
}

function trap(shell: Shell, args: readonly Value[]): Outcome {
  const [handler, signal] = new Options(args, { stopsAtOperand: true }).operands;
  if (handler && signal && vetText(shell.invocation(), handler)) shell.traps.push(handler);
  return shell.stay();
}

function alias(shell: Shell, args: readonly Value[]): Outcome {
  for (const arg of args) {
    const assignment = assignmentIn(arg);
    if (assignment) shell.scope.aliases.own.set(...assignment);
  }
  return shell.stay();
}

function unset(shell: Shell, args: readonly Value[]): Outcome {
  const options = new Options(args);
  if (!options.has('-f')) for (const { text } of options.operands) shell.assignAll(text, [[]]);
  return shell.stay();
}

function shift(shell: Shell, [count]: readonly Value[]): Outcome {
  const isOpaque = (args: readonly Value[]): boolean => args.length === 1 && args[0]?.text === UNKNOWN;
  const shifted = shell.parameter('@').map((args) => (isOpaque(args) ? args : args.slice(Number(count?.text ?? 1))));
  shell.scope.set('@', { alternatives: shifted });
  return shell.stay();
}

/** The builtins that change the shell's own state. The others are in the table of programs. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ['cd', changeFolder],
  ['pushd', pushFolder],
  ['popd', popFolder],
  ['eval', evaluate],
  ['source', source],
  ['.', source],
  ['set', set],
  ['export', listVariables],
  ['declare', listVariables],
  ['typeset', listVariables],
  ['read', read],
  ['mapfile', readLines],
  ['readarray', readLines],
  ['printf', printf],
  ['trap', trap],
  ['alias', alias],
  ['unset', unset],
  ['shift', shift],
  ['exit', () => DOES_NOT_RETURN],
  ['return', () => DOES_NOT_RETURN],
  ['continue', () => DOES_NOT_RETURN],
  ['true', (shell) => ({ ok: shell.folders, failed: [] })],
]);
