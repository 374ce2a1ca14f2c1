import type { Command, CommandArgument, Function as FunctionNode } from 'unbash';
import { unite } from '../../interpreter/folders.ts';
import { concat, literal, unknown, type Value, withText } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { assign, declare, functionVariable, withVariables } from './assignments.ts';
import { BUILTINS, type TextRunner } from './builtins.ts';
import { Expander } from './expand.ts';
import type { Outcome } from './outcome.ts';
import { ANYWHERE, foldersOf, mayReturn } from './outcome.ts';
import { redirect, withRedirects } from './redirects.ts';
import { distinct, Scope, type ShellFunction } from './scope.ts';
import type { Shell } from './shell.ts';

/** What a simple command needs of the reader; it is handed in because the reader runs simple commands in turn. */
interface Interpreter {
  run(shell: Shell, node: FunctionNode['body']): Outcome;
  runText: TextRunner;
}

const DECLARATIONS = ['export', 'local', 'declare', 'typeset', 'readonly'];
/** In fish, these stand before a command, which may or may not run. */
const FISH_PREFIXES = ['and', 'or', 'not', 'begin'];

/** Runs a simple command: assignments, words and redirections. */
export function runCommand(shell: Shell, node: Command, interpreter: Interpreter): Outcome {
  const written = shell.source.text.slice(node.pos, node.end);
  const cause = { ...shell.cause, source: shell.pipeline?.stage === node ? shell.pipeline.text : written };
  shell.cause = cause;
  const { name } = node;
  const aliased = withAliases(shell, node);
  if (aliased) {
    const { activeAliases } = shell;
    shell.activeAliases = [...activeAliases, ...aliased.names];
    const outcome = interpreter.runText(shell, aliased.text);
    shell.activeAliases = activeAliases;
    return outcome;
  }
  const inZsh = withoutClobberMarks(shell, node);
  if (inZsh) interpreter.runText(shell.subshell(), inZsh);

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

/** The command with its name's alias filled in. An alias that ends in a blank has the next word looked up too. */
function withAliases(shell: Shell, { name, args, end }: Command): { text: Value; names: string[] } | undefined {
  if (!name || !shell.scope.aliases.get(name.text)) return undefined;
  const pieces: Value[] = [];
  const names: string[] = [];
  let at = name.pos;
  for (const word of [name, ...args]) {
    const alias = shell.activeAliases.includes(word.text) ? undefined : shell.scope.aliases.get(word.text);
    if (!alias) break;
    shell.spend(alias.text.length);
    pieces.push(literal(shell.source.text.slice(at, word.pos)), alias);
    names.push(word.text);
    at = word.end;
    if (!/[ \t]$/.test(alias.text)) break;
  }
  if (names.length === 0) return undefined;
  return { text: concat([...pieces, literal(shell.source.text.slice(at, end))]), names };
}

/** The command as zsh reads it, where `>! file` overwrites that file. Bash writes to a file named `!`. */
function withoutClobberMarks({ source }: Shell, { redirects, pos, end }: Command): Value | undefined {
  const marks = redirects.flatMap((node) => {
    const mark = node.type === 'Redirect' && node.target?.text.startsWith('!') ? node.target.pos : undefined;
    return mark !== undefined && source.text[mark - 1] === '>' && mark + 1 < end ? [mark] : [];
  });
  if (marks.length === 0) return undefined;
  const pieces = [pos - 1, ...marks].map((mark, at) => source.text.slice(mark + 1, marks[at] ?? end));
  return { text: pieces.join(' '), origins: source.origins };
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
  if (FISH_PREFIXES.includes(name)) {
    shell.analysis.step(shell.depth);
    shell.spend(args.length);
    const before = shell.folders;
    const reachedIn = unite(before, foldersOf(dispatch(shell, args, interpreter)));
    return { ok: reachedIn, failed: reachedIn };
  }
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
    const { branching } = shell;
    if (!branching.knowsArguments || !branching.hasSkipped) return shell.stay();
    // The inner calls may take the branches that the outer one did not, so it runs once more, with all of them.
    branching.knowsArguments = false;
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
