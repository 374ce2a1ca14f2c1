import { shellQuoted } from '../../../formats/shell-words.ts';
import { formatText } from '../../interpreter/format.ts';
import { Options } from '../../interpreter/options.ts';
import { followScript, vetText } from '../../interpreter/running.ts';
import {
  assignmentIn,
  concat,
  EMPTY,
  ENVIRONMENT,
  literal,
  mapText,
  originOf,
  unknown,
  unknownFrom,
  type Value,
} from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { unsetMember } from './assignments.ts';
import { ELEMENT, VARIABLE_NAMES } from './expand.ts';
import type { Outcome } from './outcome.ts';
import { ANYWHERE, DOES_NOT_RETURN, mayReturn } from './outcome.ts';
import { read, readLines } from './reading.ts';
import type { Shell } from './shell.ts';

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
  if (shell.tracesCommands) shell.analysis.terminal.write(shell.invocation().read(file), cause);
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
      if (text === 'xtrace' || text === 'verbose') shell.tracesCommands = previous.startsWith('-');
      if (text === 'errexit') shell.exitsOnError = previous.startsWith('-');
    } else if (text === '--' || !/^[+-]/.test(text)) {
      shell.setArguments(args.slice(text === '--' ? index + 1 : index));
      break;
    } else {
      if (text.includes('e')) shell.exitsOnError = text.startsWith('-');
      if (/[xv]/.test(text)) shell.tracesCommands = text.startsWith('-');
      if (text.includes('a')) shell.exportsAll = text.startsWith('-');
      shell.analysis.hasExportedAll ||= shell.exportsAll;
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

function printf(shell: Shell, args: readonly Value[]): Outcome {
  if (!args[0]?.text.startsWith('-v')) return runProgram(shell, 'printf', args);
  const options = new Options(args, { valued: '-v', stopsAtOperand: true });
  const name = options.value('-v') ?? EMPTY;
  shell.expandSubscript(name);
  shell.assign(name.text, formatText(options.operands));
  return shell.stay();
}

function runProgram(shell: Shell, name: string, args: readonly Value[]): Outcome {
  shell.analysis.readers.program(shell.analysis, shell.context(), [literal(name), ...args]);
  return shell.stay();
}

/** `hash -p /bin/rm ls` makes one name run another program, as an alias does. */
function hash(shell: Shell, args: readonly Value[]): Outcome {
  const options = new Options(args, { valued: '-p' });
  const path = options.value('-p');
  if (path) for (const { text } of options.operands) shell.scope.aliases.own.set(text, mapText(path, shellQuoted));
  return shell.stay();
}

function arithmetic(shell: Shell, expressions: readonly Value[]): Outcome {
  for (const expression of expressions) {
    shell.expandSubscript(expression);
    shell.evaluateArithmetic(expression.text);
  }
  return shell.stay();
}

function compgen(shell: Shell, args: readonly Value[], runText: TextRunner): Outcome {
  const options = new Options(args, { valued: '-A -C -W -G -F -X -P -S -o' });
  const command = options.value('-C');
  if (command) return runText(shell, command);
  shell.invocation().print(options.has('-e -v') ? unknownFrom('listing', VARIABLE_NAMES) : unknown());
  return shell.stay();
}

/** zsh's `emulate sh -c command`. */
function emulate(shell: Shell, args: readonly Value[], runText: TextRunner): Outcome {
  const command = new Options(args, { valued: '-c -o' }).value('-c');
  return command ? runText(shell, command) : shell.stay();
}

/** zsh's `repeat 3 command`. */
function repeat(shell: Shell, [, ...command]: readonly Value[]): Outcome {
  shell.invocation().run(command);
  return shell.stay();
}

/** zsh's and ksh's `echo`. */
function print(shell: Shell, args: readonly Value[]): Outcome {
  return runProgram(shell, 'echo', new Options(args, { valued: '-u -f', stopsAtOperand: true }).operands);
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
  for (const name of options.has('-f') ? [] : options.operands) {
    shell.expandSubscript(name);
    const [, array, index = ''] = ELEMENT.exec(name.text) ?? [];
    if (array) unsetMember(shell, array, index);
    else if (options.has('-n')) shell.scope.set(name.text, { alternatives: [[]] });
    else shell.assignAll(name.text, [[]]);
  }
  return shell.stay();
}

/** `-s` adds a line to the history, which `-w` and `-a` write to a file. */
function history(shell: Shell, args: readonly Value[]): Outcome {
  const options = new Options(args, { valued: '-d' });
  const files = options.has('-w -a') ? options.operands : [];
  const addsAt = args.findIndex(({ text }) => text === '-s');
  if (addsAt >= 0) {
    shell.addedHistory = concat([shell.addedHistory, concat(args.slice(addsAt + 1), ' ')], '\n');
    shell.spend(shell.addedHistory.text.length);
    return runProgram(shell, 'history', args.slice(0, addsAt));
  }
  const ownFile = shell.parameter('HISTFILE')[0]?.[0]?.text;
  for (const file of files.filter(({ text }) => text !== ownFile)) {
    const lines = concat([unknownFrom('secret-folder', "the shell's history"), shell.addedHistory]);
    shell.invocation('history', args).write(file, lines, options.has('-w') ? 'replace' : 'append');
  }
  return runProgram(shell, 'history', args);
}

function shift(shell: Shell, [count]: readonly Value[]): Outcome {
  if (count && !/^\d$/.test(count.text)) shell.branching.knowsArguments = false;
  const isOpaque = (args: readonly Value[]): boolean => args.length === 1 && args[0]?.text === UNKNOWN;
  const shifted = shell.parameter('@').map((args) => (isOpaque(args) ? args : args.slice(Number(count?.text ?? 1))));
  shell.scope.set('@', { alternatives: shifted });
  return shell.stay();
}

/** The builtins that change the shell's own state. The others are in the table of programs. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ['cd', changeFolder],
  ['chdir', changeFolder],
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
  ['hash', hash],
  ['let', arithmetic],
  ['compgen', compgen],
  ['emulate', emulate],
  ['repeat', repeat],
  ['print', print],
  ['unset', unset],
  ['history', history],
  ['shift', shift],
  ['exit', () => DOES_NOT_RETURN],
  ['return', () => DOES_NOT_RETURN],
  ['continue', () => DOES_NOT_RETURN],
  ['true', (shell) => ({ ok: shell.folders, failed: [] })],
]);
