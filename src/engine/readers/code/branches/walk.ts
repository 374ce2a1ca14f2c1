import type { Entry, Node } from '../syntax/tree.ts';

function nodesOf(entries: readonly Entry[]): Node[] {
  return entries.flatMap(({ key, value, fallback }) => [key ?? [], value, fallback ?? []].flat());
}

function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'module':
      return [node.name];
    case 'template':
      return node.parts;
    case 'member':
      return [node.owner, node.key];
    case 'call':
      return [node.callee, ...nodesOf(node.args)];
    case 'list':
    case 'object':
      return nodesOf(node.entries);
    case 'operation':
      return [node.left, node.right];
    case 'assign':
      return [node.target, node.value];
    case 'sequence':
      return node.steps;
    case 'branches':
      return node.options;
    case 'loop':
      return [node.target, node.source, node.body];
    case 'function':
      return [...nodesOf(node.parameters), node.body];
    case 'class':
      return [...node.bases, node.body];
    case 'return':
      return [node.value];
    default:
      return [];
  }
}

/** Every node under the roots, once each, apart from those that `isLeftOut` picks and all that they hold. */
export function nodesUnder(roots: Iterable<Node>, isLeftOut: (node: Node) => boolean = () => false): Node[] {
  const found = new Set(roots);
  for (const node of found) for (const child of childrenOf(node)) if (!isLeftOut(child)) found.add(child);
  return [...found];
}

/** The text of a member's key, or else the name itself: `exit` for both `sys.exit` and `exit`. */
export function lastNameOf(node: Node): string | undefined {
  if (node.kind === 'name') return node.name;
  return node.kind === 'member' && node.key.kind === 'text' ? node.key.text : undefined;
}
