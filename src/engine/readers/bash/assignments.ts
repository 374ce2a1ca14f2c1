import type { Assignment, CommandArgument, Word } from 'unbash';
import { MAX_ALTERNATIVES } from '../../interpreter/folders.ts';
import { assignmentIn, concat, EMPTY, literal, unknown, type Value } from '../../interpreter/value.ts';
import type { Expander } from './expand.ts';
import type { Outcome } from './outcome.ts';
import { Scope, UNSET_MEMBER } from './scope.ts';
import type { Shell } from './shell.ts';

/** The arrays behind `alias` and `hash`. */
const NAME_TABLES = ['BASH_ALIASES', 'BASH_CMDS'];

/** Runs `name=value`, `name+=value`, `name[index]=value` or `name=(…)`. */
export function assign(shell: Shell, { name, value, append, index }: Assignment, expander: Expander): void {
  if (index && NAME_TABLES.includes(name) && value.type === 'Word') {
    shell.scope.aliases.own.set(expander.text(index).text, expander.text(value));
    return;
  }
  if (index) shell.runSubstitutions(index);
  const alternatives = expander.rounds(() => {
    const added =
      value.type === 'Word' ? [expander.text(value)] : value.elements.flatMap((each) => elementsOf(each, expander));
    if (!append && !index) return added;
    const held = expander.choose(shell.scope.get(shell.scope.referent(name))?.alternatives ?? [[]]);
    shell.spend(held.length);
    const appendsText = value.type === 'Word' && !index;
    if (appendsText) return [concat([held[0] ?? EMPTY, ...added])];
    const position = /^\d+$/.test(index?.text ?? '') ? Number(index?.text) : held.length;
    const [element] = added;
    if (position >= held.length || !element) return [...held, ...added];
    return held.with(position, append ? concat([held[position] ?? EMPTY, element]) : element);
  });
  shell.assignAll(name, alternatives);
}

/** Runs `unset 'name[index]'`. An index that is not a number may mean any member, or none. */
export function unsetMember(shell: Shell, name: string, index: string): void {
  const remaining = (members: readonly Value[]): (readonly Value[])[] => {
    shell.spend(members.length * MAX_ALTERNATIVES);
    if (index === '@' || index === '*') return [[]];
    if (/^-?\d+$/.test(index)) return [members.at(Number(index)) ? members.with(Number(index), UNSET_MEMBER) : members];
    if (members.length <= 1) return [members];
    return [members, ...members.slice(0, MAX_ALTERNATIVES - 1).map((_, at) => members.with(at, UNSET_MEMBER))];
  };
  shell.assignAll(name, shell.parameter(name).flatMap(remaining));
}

/** An element may name its key, `[key]=value`. Keys are not kept: a lookup by key tries every value. */
function elementsOf(word: Word, expander: Expander): Value[] {
  if (!word.text.startsWith('[') || !word.text.includes(']=')) return expander.fields(word);
  const entry = expander.text(word);
  return [{ ...entry, glob: false, text: entry.text.slice(entry.text.indexOf(']=') + ']='.length) }];
}

/** Runs `export`, `local`, `declare`, `typeset` or `readonly` with names after it. */
export function declare(shell: Shell, keyword: string, args: readonly CommandArgument[], expander: Expander): Outcome {
  const isFlag = ({ text }: CommandArgument): boolean => text.startsWith('-');
  const hasFlag = (letter: string): boolean => args.some((arg) => isFlag(arg) && arg.text.includes(letter));
  const prints = hasFlag('p');
  const isExported = keyword === 'export' || hasFlag('x');
  const isGlobal = keyword === 'readonly' || hasFlag('g');
  const makesReference = keyword !== 'export' && hasFlag('n');

  for (const arg of args.filter((each) => !isFlag(each))) {
    if (hasFlag('f')) {
      if (isExported) exportFunction(shell, arg.text);
      else printFunction(shell, arg.text);
      continue;
    }
    if (makesReference)
      shell.scope.set(arg.type === 'Word' ? arg.value : arg.name, { alternatives: [[]], isReference: true });
    for (const name of assignArgument(shell, arg, expander)) {
      const alternatives = shell.parameter(name);
      if (hasFlag('i')) shell.evaluateArithmetic(name);
      if (prints) shell.invocation().print(concat(alternatives.flat()));
      if (isExported) shell.scope.set(shell.scope.referent(name), { alternatives, exported: true });
      else if (!isGlobal) shell.locals.add(name);
    }
  }
  return shell.stay();
}

/** The variable in which Bash hands a function to the shells that it starts. */
export function functionVariable(name: string): string {
  return `BASH_FUNC_${name}%%`;
}

function definitionOf(shell: Shell, name: string): Value | undefined {
  const found = shell.scope.functions.get(name);
  return found && literal(`${found.source.text.slice(found.node.pos, found.node.end)}\n`);
}

function exportFunction(shell: Shell, name: string): void {
  const definition = definitionOf(shell, name);
  if (definition) shell.scope.set(functionVariable(name), { alternatives: [[definition]], exported: true });
}

function printFunction(shell: Shell, name: string): void {
  const definition = definitionOf(shell, name) ?? unknown();
  shell.spend(definition.text.length);
  shell.invocation().print(definition);
}

/** Returns the names that one argument of a declaration gives. */
function assignArgument(shell: Shell, arg: CommandArgument, expander: Expander): string[] {
  if (arg.type === 'Word') return expander.fields(arg).map((word) => assignText(shell, word));
  assign(shell, arg, expander);
  return [arg.name];
}

/** Assigns from `name=value` that came out of an expansion, and returns the name. */
function assignText(shell: Shell, word: Value): string {
  const assignment = assignmentIn(word);
  shell.expandSubscript(word);
  if (assignment) shell.assign(...assignment);
  return assignment?.[0] ?? word.text;
}

/** `NAME=value command` sets the variable for that command alone. */
export function withVariables(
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
