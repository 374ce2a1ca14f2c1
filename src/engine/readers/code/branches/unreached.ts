import { isCertain } from '../../../interpreter/environment.ts';
import { COSTS } from '../../../interpreter/limits.ts';
import { texts } from '../../../interpreter/value.ts';
import type { CodeEnvironment } from '../code-environment.ts';
import type { Node, NodeOf } from '../syntax/tree.ts';
import { parsedArguments } from './argparse.ts';
import { Constants, type Start } from './constants.ts';
import { lastNameOf, nodesUnder } from './walk.ts';

const READS_ARGUMENTS = /argv|argparse/;
/** Code that can bind or change a name in a way that the tree does not show. */
const HIDES_CHANGES =
  /(?<![.\w])(?:eval|exec|globals|locals|vars|setattr|Function)\s*\(|\bdel\s|\bdelete\s+\w+[.[]|__dict__|import\s*\*(?!\s*as)/;
const EXITING_OWNERS = ['sys', 'process'];

/** The parts of a program that are certain not to run, given its command line or that it is only imported. */
export function unreachedIn(root: Node, environment: CodeEnvironment, { isImported = false } = {}): Set<Node> {
  const { args } = environment.invocation;
  const code = environment.code.text;
  const hasArguments = args.length > 0 && args.every(isCertain) && READS_ARGUMENTS.test(code);
  if (!isImported && (!hasArguments || HIDES_CHANGES.test(code))) return new Set();
  const nodes = nodesUnder([root]);
  environment.invocation.analysis.spend(nodes.length * COSTS.codeNode);
  const argv = environment
    .global('process.argv')
    .items?.map(({ value }) => (isCertain(value) ? value.text : undefined));
  const start: Start = isImported ? { isImported } : { argv, parsed: parsedArguments(nodes, code, texts(args)) };
  const constants = new Constants(nodes, start);
  if (constants.mayChange) return new Set();

  const unreached = new Set<Node>();
  const paths = new Paths(constants, start);
  for (const node of nodes) for (const part of paths.skippedIn(node)) unreached.add(part);
  if (!isImported) for (const unused of functionsOnlyOf(unreached, root, nodes)) unreached.add(unused);
  return unreached;
}

class Paths {
  constructor(
    private readonly constants: Constants,
    private readonly start: Start,
  ) {}

  skippedIn(node: Node): readonly Node[] {
    if (node.kind === 'branches') {
      const open = new Set(this.openOptions(node));
      return node.options.filter((option) => !open.has(option) && !isShared(option));
    }
    if (node.kind !== 'sequence' || !node.isBlock) return [];
    const last = node.steps.findIndex((step) => this.leavesEarly(step));
    return last < 0 ? [] : node.steps.slice(last + 1).filter((step) => !isShared(step));
  }

  private openOptions({ options, conditions = [] }: NodeOf<'branches'>): Node[] {
    const holds = conditions.map((condition) => this.constants.isTrue(condition));
    const taken = holds.indexOf(true);
    return options.filter((_, at) => holds[at] !== false && (taken < 0 || at <= taken));
  }

  /** True for a statement after which, with these arguments, the rest of its block cannot run. */
  private leavesEarly(step: Node): boolean {
    if (step.kind === 'assign') return this.leavesEarly(step.value);
    if (step.kind === 'call')
      return this.start.parsed?.showsHelp === true && this.constants.of(step) === this.start.parsed;
    if (step.kind !== 'sequence' || step.mayRecover) return false;
    if (step.isBlock) return step.steps.some((inner) => this.leavesEarly(inner));
    const choice = step.steps.at(-1);
    if (choice?.kind !== 'branches' || !choice.conditions) return false;
    const [only, other] = this.openOptions(choice);
    return only !== undefined && !other && endsInExit(only);
  }
}

/** One such node stands in many places, and does nothing in any. */
function isShared({ kind }: Node): boolean {
  return kind === 'constant' || kind === 'unknown';
}

function endsInExit(node: Node | undefined): boolean {
  if (node?.kind === 'sequence') return !node.mayRecover && endsInExit(node.steps.at(-1));
  if (node?.kind !== 'call') return node?.kind === 'return';
  const { callee } = node;
  const owner = callee.kind === 'member' ? lastNameOf(callee.owner) : undefined;
  return lastNameOf(callee) === 'exit' && EXITING_OWNERS.includes(owner ?? '');
}

/** The functions that only unreached code refers to, which would otherwise be judged as ones that nothing calls. */
function functionsOnlyOf(unreached: ReadonlySet<Node>, root: Node, nodes: readonly Node[]): Node[] {
  const definitions = new Map<string, Node[]>();
  const defining = new Set<Node>();
  for (const node of nodes) {
    if (node.kind !== 'assign' || node.target.kind !== 'name' || node.value.kind !== 'function') continue;
    const sameName = definitions.get(node.target.name) ?? [];
    definitions.set(node.target.name, sameName);
    sameName.push(node.value);
    defining.add(node.target);
  }
  const functionsFrom = (roots: Iterable<Node>, isLeftOut: (node: Node) => boolean): Set<Node> => {
    const pending = new Set(roots);
    const visited = new Set<Node>();
    const names = new Set<string>();
    const found = new Set<Node>();
    for (const next of pending) {
      for (const node of nodesUnder([next], (child) => visited.has(child) || defining.has(child) || isLeftOut(child))) {
        visited.add(node);
        const name = lastNameOf(node);
        if (name === undefined || names.size === names.add(name).size) continue;
        for (const definition of definitions.get(name) ?? []) {
          found.add(definition);
          pending.add(definition);
        }
      }
    }
    return found;
  };
  const suspects = functionsFrom(unreached, () => false);
  const used = functionsFrom([root], (node) => unreached.has(node) || suspects.has(node));
  return [...suspects].filter((suspect) => !used.has(suspect));
}
