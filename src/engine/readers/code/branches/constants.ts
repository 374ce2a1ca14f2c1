import { isKnown } from '../../../paths/resolve.ts';
import { oneOf } from '../../../word-lists.ts';
import { member, type Node, type NodeOf } from '../syntax/tree.ts';
import type { ParsedArguments } from './argparse.ts';
import { lastNameOf, nodesUnder } from './walk.ts';

/** An unknown member of a list is undefined, as any unknown constant is. A number is always a list's length. */
type Constant = string | boolean | number | null | readonly (string | undefined)[] | ParsedArguments | undefined;

const MAX_DEPTH = 12;
/** The tree does not tell a number from a text of digits. */
const NUMERIC = /^-?[\d.]/;
const onlyReadsList = oneOf('includes indexOf index count slice join at length some every find filter map forEach');
const onlyReadsArgument = oneOf('len print log error');

/** What is certain about a program before it starts. */
export interface Start {
  /** `sys.argv` or `process.argv`; absent where the arguments are not known. */
  readonly argv?: readonly (string | undefined)[];
  readonly parsed?: ParsedArguments;
  readonly isImported?: boolean;
}

/**
 * Works out the expressions that depend on the command line alone. The evaluator's values will not do, since it runs
 * a loop only once: here a name counts only if the whole program binds it in one place.
 */
export class Constants {
  private readonly bindings = new Map<string, Node | undefined>();
  private readonly known = new Map<Node, Constant>();

  constructor(
    private readonly nodes: readonly Node[],
    private readonly start: Start,
  ) {
    for (const node of nodes) {
      if (node.kind === 'assign' && !node.onlyNarrows) this.bind(node.target, node.value);
      else if (node.kind === 'loop') this.bind(node.target);
      else if (node.kind === 'function') for (const { value } of node.parameters) this.bind(value);
    }
  }

  /** True where the program may change its arguments, or what they were parsed to. */
  get mayChange(): boolean {
    const isList = (node: Node): boolean => Array.isArray(this.of(node));
    return this.nodes.some((node) => {
      if (node.kind === 'assign') return nodesUnder([node.target]).some((part) => this.isPartOfArguments(part));
      if (node.kind === 'list' || node.kind === 'object')
        return node.entries.some(({ value, spreads }) => !spreads && value.kind !== 'name' && isList(value));
      if (node.kind !== 'call') return false;
      const name = lastNameOf(node.callee) ?? '';
      if (node.callee.kind === 'member' && isList(node.callee.owner)) return !onlyReadsList(name);
      return !onlyReadsArgument(name) && node.args.some(({ value, spreads }) => !spreads && isList(value));
    });
  }

  isTrue(condition: Node | undefined, depth = 0): boolean | undefined {
    if (!condition || depth > MAX_DEPTH) return undefined;
    if (condition.kind === 'operation' && (condition.operator === '&&' || condition.operator === '||')) {
      const sides = [condition.left, condition.right].map((side) => this.isTrue(side, depth + 1));
      const deciding = condition.operator === '||';
      if (sides.includes(deciding)) return deciding;
      return sides.includes(undefined) ? undefined : !deciding;
    }
    const value = this.of(condition, depth + 1);
    // An empty list is false in one language and true in the other.
    return value === undefined || (value !== null && typeof value === 'object') ? undefined : Boolean(value);
  }

  of(node: Node | undefined, depth = 0): Constant {
    if (!node || depth > MAX_DEPTH) return undefined;
    if (!this.known.has(node)) this.known.set(node, undefined).set(node, this.workOut(node, depth + 1));
    return this.known.get(node);
  }

  private isPartOfArguments(target: Node): boolean {
    if (target.kind !== 'member') return false;
    const name = lastNameOf(target) ?? '';
    return name === 'argv' || this.start.parsed?.fields.has(name) === true || Array.isArray(this.of(target.owner));
  }

  private bind(target: Node, value?: Node): void {
    if (target.kind === 'name') this.bindings.set(target.name, this.bindings.has(target.name) ? undefined : value);
    if (target.kind !== 'list' && target.kind !== 'object') return;
    let isInPlace = target.kind === 'list';
    for (const [index, entry] of target.entries.entries()) {
      isInPlace &&= !entry.spreads;
      this.bind(entry.value, value && isInPlace && !entry.fallback ? member(value, String(index)) : undefined);
    }
  }

  private workOut(node: Node, depth: number): Constant {
    switch (node.kind) {
      case 'text':
        return NUMERIC.test(node.text) || !isKnown(node.text) ? undefined : node.text;
      case 'name':
        if (node.name === '__name__' && this.start.isImported) return 'a module';
        return this.of(this.bindings.get(node.name), depth);
      case 'constant':
        return node.constant ?? undefined;
      case 'member':
        return this.member(node, depth);
      case 'call':
        return this.call(node, depth);
      case 'operation':
        return this.operation(node.operator, node.left, node.right, depth);
      case 'sequence':
        if (node.test) return this.operation(node.test.operator, node.test.left, node.test.right, depth);
        return this.of(node.steps.at(-1), depth);
      case 'branches': {
        const holds = node.options.length === 2 ? this.isTrue(node.conditions?.[0], depth) : undefined;
        return holds === undefined ? undefined : this.of(node.options[holds ? 0 : 1], depth);
      }
      default:
        return undefined;
    }
  }

  private member({ owner, key }: NodeOf<'member'>, depth: number): Constant {
    if (key.kind !== 'text') return undefined;
    if (key.text === 'argv') return this.isProcess(owner) ? this.start.argv : undefined;
    const whole = this.of(owner, depth);
    if (!whole || typeof whole !== 'object') return undefined;
    if ('fields' in whole) return whole.fields.get(key.text);
    if (key.text === 'length') return whole.length;
    if (!/^\d+$/.test(key.text)) return undefined;
    return Number(key.text) < whole.length ? whole[Number(key.text)] : null;
  }

  private isProcess(node: Node): boolean {
    if (node.kind === 'module') return node.name.kind === 'text' && /^(?:sys|(?:node:)?process)$/.test(node.name.text);
    if (node.kind !== 'name') return false;
    const bound = this.bindings.get(node.name);
    return this.bindings.has(node.name) ? bound?.kind === 'module' && this.isProcess(bound) : node.name === 'process';
  }

  private call({ callee, args }: NodeOf<'call'>, depth: number): Constant {
    const name = lastNameOf(callee);
    const [first, ...rest] = args.map(({ value }) => value);
    if (name === 'parse_args' && !first) return this.start.parsed;
    if (!first || rest.some(({ kind }) => kind !== 'constant')) return undefined;
    if (callee.kind === 'member' && name === 'includes') return this.contains(callee.owner, first, depth);
    const list = this.of(callee.kind === 'member' ? callee.owner : first, depth);
    if (!Array.isArray(list)) return undefined;
    if (name === 'len') return list.length;
    return name === 'slice' && first.kind === 'text' && /^\d+$/.test(first.text)
      ? list.slice(Number(first.text))
      : undefined;
  }

  private operation(operator: string, left: Node, right: Node, depth: number): Constant {
    const not = (holds: Constant): Constant => (holds === undefined ? undefined : !holds);
    if (operator === 'not') return not(this.isTrue(right, depth));
    if (operator === 'in') return this.contains(right, left, depth);
    if (operator === 'not in') return not(this.contains(right, left, depth));
    if (operator === '!=') return not(this.operation('==', left, right, depth));
    const one = this.of(left, depth);
    if (typeof one === 'number') return right.kind === 'text' ? compare(one, operator, Number(right.text)) : undefined;
    if (operator === '==') return this.equals(left, right, depth);
    if (operator !== '||' && operator !== '??') return undefined;
    if (one === null) return this.of(right, depth);
    return typeof one === 'string' && one !== '' ? one : undefined;
  }

  private equals(left: Node, right: Node, depth: number): boolean | undefined {
    // Node's way to ask whether a file is the program itself: `require.main === module`.
    if (this.start.isImported && lastNameOf(left) === 'main' && lastNameOf(right) === 'module') return false;
    const [one, other] = [this.of(left, depth), this.of(right, depth)];
    return typeof other === 'string' && (typeof one === 'string' || one === null) ? one === other : undefined;
  }

  private contains(list: Node, wanted: Node, depth: number): boolean | undefined {
    const text = this.of(wanted, depth);
    const members =
      list.kind === 'list' ? list.entries.map(({ value }) => this.of(value, depth)) : this.of(list, depth);
    if (typeof text !== 'string' || !Array.isArray(members)) return undefined;
    if (members.includes(text)) return true;
    // The paths of the interpreter and the script are no options.
    const areRestPaths = list.kind !== 'list' && text.startsWith('-');
    return areRestPaths || members.every((each) => typeof each === 'string') ? false : undefined;
  }
}

function compare(length: number, operator: string, bound: number): boolean | undefined {
  if (Number.isNaN(bound)) return undefined;
  const results = new Map([
    ['==', length === bound],
    ['<', length < bound],
    ['<=', length <= bound],
    ['>', length > bound],
    ['>=', length >= bound],
  ]);
  return results.get(operator);
}
