import type { Assignment, Command, CommandArgument, Function as FunctionNode, Word } from 'unbash';
import { unite } from '../../interpreter/folders.ts';
import { assignmentIn, concat, EMPTY, literal, unknown, type Value, withText } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { BUILTINS, type TextRunner } from './builtins.ts';
import { Expander } from './expand.ts';
import { redirect, withRedirects } from './redirects.ts';
import { Scope, type ShellFunction } from './scope.ts';
import type { Outcome, Shell } from './shell.ts';

export interface Interpreter {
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
  const alias = name && !shell.activeCalls.includes(`alias ${name.text}`) && shell.scope.aliases.get(name.text);
  if (name && alias) {
    const text = concat([alias, literal(shell.source.text.slice(name.end, node.end))]);
    return asActiveCall(shell, `alias ${name.text}`, () => interpreter.runText(shell, text));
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

  const lines = expander.rounds(() => [name, ...node.args].flatMap((word) => argumentsOf(word, expander)));
  const run = (): Outcome => {
    const before = shell.folders;
    const outcomes = lines.map((argv) => {
      Object.assign(shell, { folders: before, cause });
      return dispatch(shell, argv, interpreter);
    });
    return { ok: unite(...outcomes.map(({ ok }) => ok)), failed: unite(...outcomes.map(({ failed }) => failed)) };
  };
  return withRedirects(shell, node.redirects, expander, () => withVariables(shell, assignments, expander, run));
}

/** `$(< file)` is the file's content. */
function printRedirectedInput(shell: Shell, { prefix, redirects }: Command): Outcome {
  const isBareInput = prefix.length === 1 && redirects[0]?.operator === '<';
  if (isBareInput && shell.stream(1) !== shell.analysis.terminal) shell.invocation().print(shell.stream(0).read());
  return shell.stay();
}

function argumentsOf(word: CommandArgument, expander: Expander): Value[] {
  if (word.type === 'Word') return expander.fields(word);
  const value = word.value.type === 'Word' ? expander.text(word.value) : unknown();
  return [withText(value, `${word.name}=${value.text}`)];
}

function assign(shell: Shell, { name, value, append, index }: Assignment, expander: Expander): void {
  if (index) shell.runSubstitutions(index);
  const alternatives = expander.rounds(() => {
    const added =
      value.type === 'Word' ? [expander.text(value)] : value.elements.flatMap((each) => elementsOf(each, expander));
    if (!append && !index) return added;
    const held = expander.choose(shell.scope.get(name)?.alternatives ?? [[]]);
    shell.spend(held.length);
    return value.type === 'Word' && !index ? [concat([held[0] ?? EMPTY, ...added])] : [...held, ...added];
  });
  shell.assignAll(name, alternatives);
}

/** An element may name its key, `[key]=value`. Keys are not kept: a lookup by key tries every value. */
function elementsOf(word: Word, expander: Expander): Value[] {
  if (!word.text.startsWith('[') || !word.text.includes(']=')) return expander.fields(word);
  const entry = expander.text(word);
  return [{ ...entry, glob: false, text: entry.text.slice(entry.text.indexOf(']=') + 2) }];
}

function declare(shell: Shell, keyword: string, args: readonly CommandArgument[], expander: Expander): Outcome {
  const flags = args.flatMap(({ text }) => (text.startsWith('-') ? text : [])).join('');
  for (const arg of args.filter(({ text }) => !text.startsWith('-'))) {
    const names = arg.type === 'Assignment' ? [arg.name] : expander.fields(arg).map((word) => assignText(shell, word));
    if (arg.type === 'Assignment') assign(shell, arg, expander);
    for (const name of names) {
      const alternatives = shell.parameter(name);
      if (flags.includes('p')) shell.invocation().print(concat(alternatives.flat()));
      if (keyword === 'export' || flags.includes('x')) shell.scope.set(name, { alternatives, exported: true });
      else if (keyword !== 'readonly' && !flags.includes('g')) shell.locals.add(name);
    }
  }
  return shell.stay();
}

/** Assigns from `name=value` that came out of an expansion, and returns the name. */
function assignText(shell: Shell, word: Value): string {
  const assignment = assignmentIn(word);
  if (assignment) shell.assign(...assignment);
  return assignment?.[0] ?? word.text;
}

/** `NAME=value command` sets the variable for that command alone. */
function withVariables(
  shell: Shell,
  assignments: readonly Assignment[],
  expander: Expander,
  run: () => Outcome,
): Outcome {
  if (assignments.length === 0) return run();
  const outer = shell.scope;
  shell.scope = new Scope(outer);
  for (const assignment of assignments) {
    assign(shell, assignment, expander);
    shell.scope.set(assignment.name, { alternatives: shell.parameter(assignment.name), exported: true });
  }
  const outcome = run();
  outer.adopt(shell.scope, new Set(assignments.map(({ name }) => name)));
  shell.scope = outer;
  return outcome;
}

function dispatch(shell: Shell, argv: readonly Value[], interpreter: Interpreter, skipsFunctions = false): Outcome {
  const [program, ...args] = argv;
  if (!program) return shell.stay();
  const name = program.text;
  if ((name === 'builtin' || name === 'command') && !args[0]?.text.startsWith('-')) {
    shell.analysis.step(shell.depth);
    shell.spend(args.length);
    return dispatch(shell, args, interpreter, true);
  }

  const shellFunction = skipsFunctions ? undefined : shell.scope.functions.get(name);
  if (shellFunction) return callFunction(shell, shellFunction, args, interpreter);
  const builtin = BUILTINS.get(name);
  if (builtin) return builtin(shell, args, interpreter.runText);
  shell.analysis.readers.program(shell.analysis, shell.context(), argv);
  // An unknown name may be `cd`.
  return name === UNKNOWN && args.length === 0 ? { ok: [UNKNOWN], failed: [UNKNOWN] } : shell.stay();
}

function callFunction(shell: Shell, { node, source }: ShellFunction, args: Value[], interpreter: Interpreter): Outcome {
  const name = node.name.value;
  if (shell.activeCalls.includes(name)) {
    shell.spend(node.body.end - node.body.pos);
    if (shell.isForked && countCalls(source.text.slice(node.body.pos, node.body.end), name) > 1) {
      shell.invocation().act('run.fork-bomb');
    }
    return shell.stay();
  }
  const outer = { scope: shell.scope, locals: shell.locals, source: shell.source, depth: shell.depth };
  Object.assign(shell, { scope: new Scope(outer.scope), locals: new Set(['@']), source, depth: outer.depth + 1 });
  shell.setArguments(args);
  const { ok, failed } = asActiveCall(shell, name, () => interpreter.run(shell, node.body));
  outer.scope.adopt(shell.scope, shell.locals);
  Object.assign(shell, outer);
  return ok.length + failed.length > 0 ? { ok, failed } : shell.stay();
}

function countCalls(body: string, name: string): number {
  return body.split(/[\s|&;(){}]+/).filter((word) => word === name).length;
}

function asActiveCall(shell: Shell, name: string, run: () => Outcome): Outcome {
  const outer = shell.activeCalls;
  shell.activeCalls = [...outer, name];
  const outcome = run();
  shell.activeCalls = outer;
  return outcome;
}
