import { guarded } from '../syntax/guards.ts';
import { childOfType, commaSeparated, inside, type Syntax, splitAt } from '../syntax/parse.ts';
import type { Node, Self } from '../syntax/tree.ts';
import { block, call, member, NULL_NODE, optional, sequence, text, UNKNOWN_NODE } from '../syntax/tree.ts';
import { PythonExpressions } from './expressions.ts';

/** Translates the parser's tree of a Python program. */
export function translatePython(root: Syntax, code: string): Node {
  return new PythonStatements(code).translate(root);
}

class PythonStatements extends PythonExpressions {
  /** True directly inside a class, where a function is a method. */
  private isInClass = false;

  translate(node: Syntax | undefined): Node {
    if (!node) return UNKNOWN_NODE;
    const { children } = node;
    switch (node.type) {
      case 'Script':
      case 'Body':
      case 'StatementGroup':
        return block(this.all(children.filter(({ type }) => type !== ':' && type !== ';')));
      case 'AssignStatement':
        return this.assignments(node);
      case 'UpdateStatement':
        return this.update(node);
      case 'ImportStatement':
        return this.imports(node);
      case 'ScopeStatement':
        return { kind: 'outer-names', names: children.slice(1).map((name) => this.source(name)) };
      case 'ReturnStatement':
        return { kind: 'return', value: this.tuple(children.slice(1)) };
      case 'PrintStatement':
        return call({ kind: 'name', name: 'print' }, this.tuple(children.slice(1)));
      case 'IfStatement':
        return this.branches(children, childOfType(node, 'else') !== undefined);
      case 'MatchBody':
        return { kind: 'branches', options: [...this.all(children.slice(1)), NULL_NODE] };
      case 'WhileStatement':
        return sequence(children.map((child) => this.optionalIfBody(child)));
      case 'ForStatement':
        return this.loop(node);
      case 'TryStatement':
        return this.attempt(node);
      case 'WithStatement':
        return this.withStatement(node);
      case 'DecoratedStatement':
        return this.decorated(node);
      case 'FunctionDefinition':
        return this.functionDefinition(node, this.isInClass ? 'first-parameter' : 'none');
      case 'ClassDefinition':
        return this.classDefinition(node);
      case 'TypeDef':
        return UNKNOWN_NODE;
      default:
        return this.expression(node);
    }
  }

  private optionalIfBody(node: Syntax): Node {
    return node.type === 'Body' ? optional(this.translate(node)) : this.translate(node);
  }

  /** `a = b = value`, with or without a type. */
  private assignments({ children }: Syntax): Node {
    const sides = splitAt(
      children.filter(({ type }) => type !== 'TypeDef'),
      'AssignOp',
    );
    return sides.map((side) => this.tuple(side)).reduceRight((value, target) => this.assignment(target, value));
  }

  private update(node: Syntax): Node {
    const [target = [], value = []] = splitAt(node.children, 'UpdateOp');
    const operator = this.source(childOfType(node, 'UpdateOp')).slice(0, -1);
    const left = this.tuple(target);
    return this.assignment(left, { kind: 'operation', operator, left, right: this.tuple(value) });
  }

  private imports(node: Syntax): Node {
    const [origin = [], names = []] = splitAt(inside(node), 'import');
    const dotted = (parts: readonly Syntax[]): string => parts.map((part) => this.source(part)).join('');
    const module = (name: string): Node => ({ kind: 'module', name: text(name) });
    const from = dotted(origin.slice(1));
    if (dotted(names) === '*') return { kind: 'open-module', name: from };
    const bindings = commaSeparated(names).map((run) => {
      const [path = [], alias] = splitAt(run, 'as');
      // `import os.path` binds `os`.
      const imported = dotted(alias || from ? path : path.slice(0, 1));
      const value = from ? member(module(from), imported) : module(imported);
      return this.assignment(this.translate(alias?.[0] ?? path[0]), value);
    });
    return sequence(bindings);
  }

  private branches(children: readonly Syntax[], isExhaustive: boolean): Node {
    const tests = new Map<Syntax | undefined, Node>(
      children.filter(({ type }) => type !== 'Body').map((child) => [child, this.translate(child)]),
    );
    const bodies = children.flatMap((child, at) =>
      child.type === 'Body' ? [guarded(tests.get(children[at - 1]), this.translate(child))] : [],
    );
    const conditions = children.flatMap((child, at) =>
      child.type === 'if' || child.type === 'elif' ? (tests.get(children[at + 1]) ?? UNKNOWN_NODE) : [],
    );
    const options = isExhaustive ? bodies : [...bodies, NULL_NODE];
    return sequence([...tests.values(), { kind: 'branches', options, conditions }]);
  }

  private loop({ children }: Syntax): Node {
    const header = children.filter(({ type }) => !['async', 'for', 'else', 'Body'].includes(type));
    const [target = [], ...source] = splitAt(header, 'in');
    const [body, ...otherwise] = children.filter(({ type }) => type === 'Body');
    const loop: Node = {
      kind: 'loop',
      target: this.tuple(target),
      source: this.tuple(source.flat()),
      body: this.translate(body),
      reach: 'function',
    };
    return sequence([loop, ...otherwise.map((each) => this.optionalIfBody(each))]);
  }

  private attempt({ children }: Syntax): Node {
    let isHandler = false;
    const steps = children.map((child, index) => {
      if (['except', 'else', 'finally'].includes(child.type)) isHandler = child.type === 'except';
      if (children[index - 1]?.type === 'as') return this.assignment(this.translate(child), UNKNOWN_NODE);
      return isHandler ? this.optionalIfBody(child) : this.translate(child);
    });
    return { kind: 'sequence', steps, mayRecover: true };
  }

  private withStatement(node: Syntax): Node {
    const header = inside(node).filter(({ type }) => !['async', 'with', 'Body'].includes(type));
    const items = commaSeparated(header).map((run) => {
      const [manager = [], target] = splitAt(run, 'as');
      const entered = call(member(this.tuple(manager), '__enter__'));
      return target ? this.assignment(this.tuple(target), entered) : entered;
    });
    return { kind: 'sequence', steps: [...items, this.translate(childOfType(node, 'Body'))], mayRecover: true };
  }

  /** A decorator is taken to leave the function as it is. */
  private decorated({ children }: Syntax): Node {
    const isStatic = children.some(
      (child) => child.type === 'Decorator' && this.source(child).includes('staticmethod'),
    );
    const steps = children.map((child) => {
      if (child.type === 'Decorator') return { kind: 'list', entries: this.arguments(childOfType(child, 'ArgList')) };
      return isStatic && child.type === 'FunctionDefinition'
        ? this.functionDefinition(child, 'none')
        : this.translate(child);
    }) satisfies Node[];
    return sequence(steps);
  }

  private functionDefinition(node: Syntax, self: Self): Node {
    const definition: Node = {
      kind: 'function',
      parameters: this.parameters(node),
      body: this.body(node, false),
      self,
    };
    return this.assignment(this.translate(childOfType(node, 'VariableName')), definition);
  }

  private classDefinition(node: Syntax): Node {
    const name = this.source(childOfType(node, 'VariableName'));
    const bases = this.arguments(childOfType(node, 'ArgList')).map(({ value }) => value);
    return this.assignment({ kind: 'name', name }, { kind: 'class', name, bases, body: this.body(node, true) });
  }

  private body(owner: Syntax, isClass: boolean): Node {
    const outer = this.isInClass;
    this.isInClass = isClass;
    const body = this.translate(childOfType(owner, 'Body'));
    this.isInClass = outer;
    return body;
  }
}
