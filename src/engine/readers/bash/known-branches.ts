import type { Case, CaseItem, CompoundList, PipelineNode, Statement, TestExpression, Word } from 'unbash';
import { isCertain } from '../../interpreter/environment.ts';
import { Expander } from './expand.ts';
import type { Source } from './scope.ts';
import type { Shell } from './shell.ts';

/** A word that is one parameter, with at most a fixed default. */
const PARAMETER = /^"?\$(?:\{(\w+)(?::?[-?][^{}$`]*)?\}|([a-z_]\w*|\d))"?$/i;
const FIXED_WORD = /^(?:[\w.:=+-]+|"[\w.:=+ -]*"|'[\w.:=+ -]*')$/;
const PREFIX_PATTERN = /^[\w.:=+-]*\*$/;
/** A name that is not being read, and whether it is given an argument: `command="$1"`. */
const BINDING = /(?<![\w$-]|\$\{)([a-z_]\w*)(="?\$\{?[1-9])?/gi;
const CHANGES_COMPARISON = /nocasematch|\b(?:declare|local|typeset) +-\w*[lui]/;

const argumentVariables = new WeakMap<Source, ReadonlyMap<string, boolean>>();

/** Other variables may change in a later round of a loop, so only one that is set once, to an argument, counts. */
function holdsArgument(source: Source, name: string): boolean {
  let variables = argumentVariables.get(source);
  if (!variables) {
    const found = new Map<string, boolean>();
    for (const [, each = '', argument] of source.text.matchAll(BINDING))
      found.set(each, argument !== undefined && !found.has(each));
    variables = found;
    argumentVariables.set(source, variables);
  }
  return variables.get(name) === true;
}

/** Whether a script's branches can be told from its arguments at all. */
export function comparesPlainly(script: string): boolean {
  return !CHANGES_COMPARISON.test(script);
}

/** The text of a word that is fixed, or that is one of the script's known arguments. */
function certainText(shell: Shell, word: Word): string | undefined {
  if (FIXED_WORD.test(word.text)) return word.value;
  const [, braced, name = braced] = PARAMETER.exec(word.text) ?? [];
  if (!name || !(/^[1-9]$/.test(name) || holdsArgument(shell.source, name))) return undefined;
  if (!shell.parameter('@').every((args) => args.every(isCertain))) return undefined;
  const expander = new Expander(shell);
  const [value, ...others] = expander.rounds(() => expander.text(word));
  const isSettled = value && isCertain(value) && others.every(({ text }) => text === value.text);
  return isSettled && !/[\s*?[]/.test(value.text) ? value.text : undefined;
}

function compare(shell: Shell, left: Word, operator: string, right: Word): boolean | undefined {
  if (!['=', '==', '!='].includes(operator)) return undefined;
  const [one, other] = [certainText(shell, left), certainText(shell, right)];
  if (one === undefined || other === undefined) return undefined;
  // An empty word without quotes vanishes, and the test fails whatever it asks.
  if ((one === '' && !/^["']/.test(left.text)) || (other === '' && !/^["']/.test(right.text))) return undefined;
  return (one === other) === (operator !== '!=');
}

function combine(operator: string, sides: readonly (boolean | undefined)[]): boolean | undefined {
  const deciding = operator === '||';
  if (sides.includes(deciding)) return deciding;
  return sides.includes(undefined) ? undefined : !deciding;
}

function testHolds(shell: Shell, test: TestExpression): boolean | undefined {
  if (test.type === 'TestBinary') return compare(shell, test.left, test.operator, test.right);
  if (test.type === 'TestGroup') return testHolds(shell, test.expression);
  if (test.type !== 'TestLogical') return undefined;
  const sides = test.operands.map((operand) => testHolds(shell, operand));
  return combine(test.operator, sides);
}

function holds(shell: Shell, node: Statement['command'] | PipelineNode | CompoundList): boolean | undefined {
  if (node.type === 'TestCommand') return testHolds(shell, node.expression);
  if (node.type === 'CompoundList') {
    const [only, other] = node.commands;
    return only && !other && !only.background ? holds(shell, only.command) : undefined;
  }
  if (node.type === 'AndOr') {
    const [operator = '', ...rest] = new Set(node.operators);
    if (rest.length > 0) return undefined;
    const results = node.commands.map((command) => holds(shell, command));
    // Any other command may change what a later test sees.
    const firstOther = results.indexOf(undefined);
    return combine(operator, firstOther < 0 ? results : results.slice(0, firstOther + 1));
  }
  if (node.type !== 'Command') return undefined;
  const name = node.name?.value ?? '';
  if ((name !== '[' && name !== 'test') || shell.scope.functions.get(name) || shell.scope.aliases.get(name))
    return undefined;
  const [left, operator, right, extra] = name === '[' ? node.args.slice(0, -1) : node.args;
  if (left?.type !== 'Word' || !operator || right?.type !== 'Word' || extra) return undefined;
  return compare(shell, left, operator.text, right);
}

/** Whether a condition succeeds, where the script's arguments make that certain. */
export function knownStatus(shell: Shell, condition: PipelineNode | CompoundList): boolean | undefined {
  const status = shell.branching.knowsArguments ? holds(shell, condition) : undefined;
  shell.branching.hasSkipped ||= status !== undefined;
  return status;
}

/** The items of a `case` that the script's arguments may reach. */
export function reachableItems(shell: Shell, { word, items }: Case): readonly CaseItem[] {
  const fallsThrough = items.some(({ terminator }) => terminator !== undefined && terminator !== ';;');
  const subject = shell.branching.knowsArguments && !fallsThrough ? certainText(shell, word) : undefined;
  if (subject === undefined) return items;
  shell.branching.hasSkipped = true;
  const matches = ({ text, value }: Word): boolean | undefined => {
    if (FIXED_WORD.test(text)) return value === subject;
    return PREFIX_PATTERN.test(text) ? subject.startsWith(text.slice(0, -1)) : undefined;
  };
  const results = items.map(({ pattern }) => combine('||', pattern.map(matches)));
  const taken = results.indexOf(true);
  return items.filter((_, at) => results[at] !== false && (taken < 0 || at <= taken));
}
