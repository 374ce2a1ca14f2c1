import type { Syntax } from './parse.ts';
import type { Node } from './tree.ts';

/** Turns one language's syntax into the tree that the evaluator runs. */
export abstract class Translator {
  constructor(protected readonly code: string) {}

  /** Translates a node of any type. */
  abstract translate(node: Syntax | undefined): Node;

  protected source(node: Syntax | undefined): string {
    return node ? this.code.slice(node.from, node.to) : '';
  }

  protected all(nodes: readonly Syntax[]): Node[] {
    return nodes.map((node) => this.translate(node));
  }
}
