/**
 * The tree that Python and JavaScript are both translated to. It keeps what moves values and runs code, and drops the
 * rest. Statements are nodes like any other, and the target of an assignment is a name, a member or a collection.
 */
export type Node =
  | { readonly kind: 'unknown' }
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'constant'; readonly constant: boolean | null }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'module'; readonly name: Node }
  /** `from module import *` */
  | { readonly kind: 'open-module'; readonly name: string }
  /** Python's `global` and `nonlocal`. */
  | { readonly kind: 'outer-names'; readonly names: readonly string[] }
  | { readonly kind: 'template'; readonly parts: readonly Node[] }
  | { readonly kind: 'member'; readonly owner: Node; readonly key: Node }
  /** A tagged template has its texts as the first argument, and its values after that. */
  | { readonly kind: 'call'; readonly callee: Node; readonly args: readonly Entry[]; readonly isTagged?: boolean }
  | { readonly kind: 'list' | 'object'; readonly entries: readonly Entry[] }
  | { readonly kind: 'operation'; readonly operator: string; readonly left: Node; readonly right: Node }
  | {
      readonly kind: 'assign';
      readonly target: Node;
      readonly value: Node;
      readonly reach: Reach;
      /** True where the code assigns nothing, and a test only narrows what the name may hold. */
      readonly onlyNarrows?: boolean;
    }
  /** Comes to the value of its last step. */
  | {
      readonly kind: 'sequence';
      readonly steps: readonly Node[];
      readonly hasScope?: boolean;
      /** True for a list of statements, which a `return` leaves. */
      readonly isBlock?: boolean;
      /** True for a `try`, which may go on after an exit. */
      readonly mayRecover?: boolean;
      /** The comparison or negation that the steps make. */
      readonly test?: Test;
    }
  /** Exactly one of the options runs: the first whose condition holds, if it has one. Conditions run elsewhere. */
  | { readonly kind: 'branches'; readonly options: readonly Node[]; readonly conditions?: readonly Node[] }
  /** Comes to the list of its body's values. */
  | { readonly kind: 'loop'; readonly target: Node; readonly source: Node; readonly body: Node; readonly reach: Reach }
  | { readonly kind: 'function'; readonly parameters: readonly Entry[]; readonly body: Node; readonly self: Self }
  /** What the body assigns becomes the members. */
  | { readonly kind: 'class'; readonly name: string; readonly bases: readonly Node[]; readonly body: Node }
  | { readonly kind: 'return'; readonly value: Node };

export type NodeOf<Kind extends Node['kind']> = Node & { readonly kind: Kind };

export interface Test {
  readonly operator: string;
  readonly left: Node;
  readonly right: Node;
}

/** An argument, a parameter, or a member of a collection or of a pattern. */
export interface Entry {
  readonly value: Node;
  readonly key?: Node;
  /** `*list` and `...list` spread items; `**dict` and `...object` spread fields. */
  readonly spreads?: 'items' | 'fields';
  /** The default of a parameter, or of a part of a pattern. */
  readonly fallback?: Node;
}

/** Where an assigned name lives: in this block, in this function, or wherever it was declared. */
export type Reach = 'block' | 'function' | 'declared';

/** How a function gets the object that it is called on. */
export type Self = 'this' | 'first-parameter' | 'none';

export const UNKNOWN_NODE: Node = { kind: 'unknown' };
export const NULL_NODE: Node = { kind: 'constant', constant: null };

export function text(content: string): Node {
  return { kind: 'text', text: content };
}

export function member(owner: Node, key: string): Node {
  return { kind: 'member', owner, key: text(key) };
}

export function call(callee: Node, ...args: Node[]): Node {
  return { kind: 'call', callee, args: args.map((value) => ({ value })) };
}

export function list(items: readonly Node[]): Node {
  return { kind: 'list', entries: items.map((value) => ({ value })) };
}

export function sequence(steps: readonly Node[]): Node {
  return steps.length === 1 && steps[0] ? steps[0] : { kind: 'sequence', steps };
}

/** Runs the parts, and comes to something that holds nothing of them, as a comparison does. */
export function test(parts: readonly Node[], operator?: string): Node {
  const [left = UNKNOWN_NODE, right = UNKNOWN_NODE] = [parts[0], parts.at(-1)];
  return { kind: 'sequence', steps: [...parts, UNKNOWN_NODE], test: operator ? { operator, left, right } : undefined };
}

export function block(steps: readonly Node[]): Node {
  return steps.length === 1 && steps[0] ? steps[0] : { kind: 'sequence', steps, isBlock: true };
}

/** `condition ? taken : otherwise` */
export function choice(condition: Node, taken: Node, otherwise: Node): Node {
  return sequence([condition, { kind: 'branches', options: [taken, otherwise], conditions: [condition] }]);
}

/** Something that may or may not run. */
export function optional(node: Node): Node {
  return { kind: 'branches', options: [node, NULL_NODE] };
}
