import type { Command, CommandArgument, Function as FunctionNode } from 'unbash';
import { unite } from '../../interpreter/folders.ts';
import { concat, literal, unknown, type Value, withText } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { runCommandVariables } from '../../programs/command-variables.ts';
import { assign, declare, functionVariable, withVariables } from './assignments.ts';
import { BUILTINS, type TextRunner } from './builtins.ts';
import { Expander } from './expand.ts';
import type { Outcome } from './outcome.ts';
import { ANYWHERE, mayReturn } from './outcome.ts';
import { redirect, withRedirects } from './redirects.ts';
import { distinct, Scope, type ShellFunction } from './scope.ts';
import type { Shell } from './shell.ts';

/** What a simple command needs of the reader; it is handed in because the reader runs simple commands in turn. */
interface Interpreter {
  run(shell: Shell, node: FunctionNode['body']): Outcome;
  runText: TextRunner;
}

const DECLARATIONS = ['export', 'local', 'declare', 'typeset', 'readonly'];

/** Runs a simple command: assignments, words and redirections. */
export function runCommand(shell: Shell, node: Command, interpreter: Interpreter): Outcome {
  const written = shell.source.text.slice(node.pos, node.end);
  const cause = { ...shell.cause, source: shell.pipeline?.stage === node ? shell.pipeline.text : written };
  shell.cause = cause;
  const { name } = node;
  const alias = name && !shell.activeAliases.includes(name.text) && shell.scope.aliases.get(name.text);
  if (name && alias) {
    const text = concat([alias, literal(shell.source.text.slice(name.end, node.end))]);
    const { activeAliases } = shell;
    shell.activeAliases = [...activeAliases, name.text];
    const outcome = interpreter.runText(shell, text);
    shell.activeAliases = activeAliases;
    return outcome;
  }

  const expander = new Expander(shell);
  const assignments = node.prefix.filter((part) => part.type === 'Assignment');
  if (!name) {
    for (const assignment of assignments) assign(shell, assignment, expander);
    return withRedirects(shell, node.redirects, expander, () => printRedirectedInput(shell, node));
  }
  if (DECLARATIONS.includes(name.value) && node.args.some((arg) => !arg.text.startsWith('-'))) {
    return withRedirects(shell, node.redirects, expander, () => declare(shell, name.value, node.args, expander));
  }
  if (name.value === 'exec' && node.args.length === 0) {
    redirect(shell, node.redirects, expander);
    return shell.stay();
  }

  // In the harness's own shell, `$0` names that shell.
  const startsOwnShell = name.value === '$0' && shell.start.depth === 0;
  const wordsOf = (word: CommandArgument): Value[] =>
    word === name && startsOwnShell ? [literal('bash')] : argumentsOf(word, expander);
  const lines = expander.rounds(() => [name, ...node.args].flatMap(wordsOf));
  const run = (): Outcome => {
    const before = shell.folders;
    const outcomes = lines.map((argv) => {
      Object.assign(shell, { folders: before, cause });
      return dispatch(shell, argv, interpreter);
    });
    return { ok: unite(...outcomes.map(({ ok }) => ok)), failed: unite(...outcomes.map(({ failed }) => failed)) };
  };
  const outcome = withRedirects(shell, node.redirects, expander, () =>
    withVariables(shell, assignments, expander, run),
  );
  shell.scope.set('_', { alternatives: distinct(lines.map((argv) => argv.slice(-1))) });
  return outcome;
}

/** `$(< file)` is the file's content. */
function printRedirectedInput(shell: Shell, { prefix, redirects }: Command): Outcome {
  const isBareInput = prefix.length === 1 && redirects[0]?.operator === '<';
  if (isBareInput && shell.stdout !== shell.analysis.terminal) shell.invocation().print(shell.stdin.read());
  return shell.stay();
}

function argumentsOf(word: CommandArgument, expander: Expander): Value[] {
  if (word.type === 'Word') return expander.fields(word);
  const value = word.value.type === 'Word' ? expander.text(word.value) : unknown();
  return [withText(value, `${word.name}=${value.text}`)];
}

function dispatch(
  shell: Shell,
  argv: readonly Value[],
  interpreter: Interpreter,
  { skipsFunctions = false } = {},
): Outcome {
  const [program, ...args] = argv;
  if (!program) return shell.stay();
  const name = program.text;
  const rest = args[0]?.text === '--' || args[0]?.text === '-p' ? args.slice(1) : args;
  if ((name === 'builtin' || name === 'command') && !rest[0]?.text.startsWith('-')) {
    shell.analysis.step(shell.depth);
    shell.spend(args.length);
    return dispatch(shell, rest, interpreter, { skipsFunctions: true });
  }

  const shellFunction = skipsFunctions ? undefined : functionNamed(shell, name, interpreter);
  if (shellFunction) return runFunction(shell, shellFunction, args, interpreter);
  const builtin = BUILTINS.get(name);
  if (builtin) return builtin(shell, args, interpreter.runText);
  runCommandVariables(shell.invocation(), argv);
  // To zsh, `=name` is the path of that program.
  const path = /^=\w/.test(name) ? withText(program, name.slice('='.length)) : program;
  shell.analysis.readers.program(shell.analysis, shell.context(), [path, ...args]);
  // An unknown name may be `cd`.
  return name === UNKNOWN && args.length === 0 ? ANYWHERE : shell.stay();
}

/** A function of this shell, or one that an outer shell has exported. */
function functionNamed(shell: Shell, name: string, interpreter: Interpreter): ShellFunction | undefined {
  const own = shell.scope.functions.get(name);
  const exported = own ? undefined : shell.start.exported(functionVariable(name));
  if (!exported) return own;
  interpreter.runText(shell, exported);
  return shell.scope.functions.get(name);
}

function runFunction(
  shell: Shell,
  definition: ShellFunction,
  args: readonly Value[],
  interpreter: Interpreter,
): Outcome {
  const name = definition.node.name.value;
  if (shell.activeFunctions.includes(name)) {
    checkRecursion(shell, definition);
    return shell.stay();
  }
  const { scope, locals, source, depth, activeFunctions } = shell;
  shell.scope = new Scope(scope);
  shell.locals = new Set(['@']);
  shell.source = definition.source;
  shell.depth = depth + 1;
  shell.activeFunctions = [...activeFunctions, name];
  shell.setArguments(args);

  const outcome = interpreter.run(shell, definition.node.body);
  scope.adopt(shell.scope, shell.locals);
  Object.assign(shell, { scope, locals, source, depth, activeFunctions });
  // `return` ends the function alone.
  return mayReturn(outcome) ? outcome : shell.stay();
}

/** Recursion is not followed. A function that starts itself twice over in new processes is a fork bomb. */
function checkRecursion(shell: Shell, { node, source }: ShellFunction): void {
  shell.spend(node.body.end - node.body.pos);
  if (!shell.isForked) return;
  const bodyWords = source.text.slice(node.body.pos, node.body.end).split(/[\s|&;(){}]+/);
  const ownNames = bodyWords.filter((word) => word === node.name.value);
  if (ownNames.length > 1) shell.invocation().act('run.fork-bomb');
}
