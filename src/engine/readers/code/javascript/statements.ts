import { oneOf } from '../../../word-lists.ts';
import { guarded } from '../syntax/guards.ts';
import { childOfType, commaSeparated, inside, type Syntax, splitAt } from '../syntax/parse.ts';
import type { Node, Reach } from '../syntax/tree.ts';
import { block, call, choice, member, NULL_NODE, optional, sequence, UNKNOWN_NODE } from '../syntax/tree.ts';
import { JavaScriptExpressions } from './expressions.ts';

const isKeyword = oneOf('let var const using await ;');
const leavesCase = oneOf('BreakStatement ReturnStatement ThrowStatement');
const isOnlyType = oneOf('TypeAliasDeclaration InterfaceDeclaration AmbientDeclaration TypeAnnotation TypeArgList');

/** Translates the parser's tree of a JavaScript or TypeScript program. */
export function translateJavaScript(root: Syntax, code: string): Node {
  return new JavaScriptStatements(code).translate(root);
}

class JavaScriptStatements extends JavaScriptExpressions {
  translate(node: Syntax | undefined): Node {
    if (!node || isOnlyType(node.type)) return UNKNOWN_NODE;
    const { children } = node;
    switch (node.type) {
      case 'Script':
        return block(this.statements(children));
      case 'Block':
        return { kind: 'sequence', steps: this.statements(inside(node)), hasScope: true, isBlock: true };
      case 'ExpressionStatement':
        return sequence(this.statements(children));
      case 'VariableDeclaration':
        return this.declarations(node);
      case 'ImportDeclaration':
        return this.imports(node);
      case 'FunctionDeclaration':
        return this.declare(childOfType(node, 'VariableDefinition'), this.function(node, 'this'), 'function');
      case 'ClassDeclaration':
        return this.declare(childOfType(node, 'VariableDefinition'), this.class(node));
      case 'ClassExpression':
        return this.class(node);
      case 'ReturnStatement':
        return { kind: 'return', value: sequence([NULL_NODE, ...this.statements(children.slice(1))]) };
      case 'IfStatement':
        return this.branches(node);
      case 'SwitchStatement': {
        const subject = this.translate(children[1]);
        return sequence([subject, this.cases(childOfType(node, 'SwitchBody') ?? node, subject)]);
      }
      case 'TryStatement':
        return { kind: 'sequence', steps: this.all(children), mayRecover: true };
      case 'WhileStatement':
        return sequence([this.translate(children[1]), optional(sequence(this.all(children.slice(2))))]);
      case 'ForStatement':
        return { kind: 'sequence', steps: [this.loop(node)], hasScope: true };
      case 'CatchClause': {
        const error = this.declare(childOfType(node, 'VariableDefinition'), UNKNOWN_NODE);
        return optional({ kind: 'sequence', steps: [error, this.translate(children.at(-1))], hasScope: true });
      }
      default:
        return this.expression(node);
    }
  }

  /** Imports and function declarations come first, since they hold from the start of their block. */
  private statements(nodes: readonly Syntax[]): Node[] {
    const isHoisted = (node: Syntax): boolean =>
      node.type === 'ImportDeclaration' ||
      node.type === 'FunctionDeclaration' ||
      (node.type === 'ExportDeclaration' && childOfType(node, 'FunctionDeclaration') !== undefined);
    return this.all([...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node) && node.type !== ';')]);
  }

  private declare(name: Syntax | undefined, value: Node, reach: Reach = 'block'): Node {
    return { kind: 'assign', target: this.translate(name), value, reach };
  }

  private declarations({ children }: Syntax): Node {
    const reach = children[0]?.type === 'var' ? 'function' : 'block';
    const steps = commaSeparated(children.filter(({ type }) => !isKeyword(type))).map((run): Node => {
      const { value: target, fallback: value } = this.item(run);
      // A second `var name` leaves the value as it is.
      if (!value && reach === 'function') return { kind: 'assign', target, value: target, reach };
      return { kind: 'assign', target, value: value ?? NULL_NODE, reach };
    });
    return sequence(steps);
  }

  private imports(node: Syntax): Node {
    const module: Node = { kind: 'module', name: this.translate(childOfType(node, 'String')) };
    const group = childOfType(node, 'ImportGroup');
    const whole = node.children.filter(({ type }) => type === 'VariableDefinition');
    const named = commaSeparated(group ? inside(group) : []).map((run) => {
      const exported = this.source(run.find(({ type }) => type !== 'type')).replace(/["']/g, '');
      return this.declare(run.at(-1), member(module, exported));
    });
    if (whole.length + named.length === 0 && !group) return module;
    return sequence([...whole.map((name) => this.declare(name, module)), ...named]);
  }

  private branches({ children }: Syntax): Node {
    const [taken = [], otherwise = []] = splitAt(children.slice(2), 'else');
    const condition = this.translate(children[1]);
    return choice(condition, guarded(condition, sequence(this.all(taken))), sequence(this.all(otherwise)));
  }

  /** A case may be entered directly or from the one before it, so each is optional. */
  private cases(body: Syntax, subject: Node): Node {
    const labels = body.children.filter(({ type }) => type === 'CaseLabel' || type === 'DefaultLabel');
    const values = labels.map(({ type, children }) =>
      type === 'CaseLabel' ? this.translate(children[1]) : UNKNOWN_NODE,
    );
    const [stray = [], ...runs] = splitAt(inside(body), 'CaseLabel', 'DefaultLabel');
    let fallsIn: Node | undefined;
    const cases = runs.map((run, at): Node => {
      const matches: Node = { kind: 'operation', operator: '==', left: subject, right: values[at] ?? UNKNOWN_NODE };
      const entered: Node = fallsIn ? { kind: 'operation', operator: '||', left: fallsIn, right: matches } : matches;
      const last = run.at(-1)?.type === 'Block' ? run.at(-1)?.children.at(-2) : run.at(-1);
      fallsIn = leavesCase(last?.type ?? '') ? undefined : entered;
      return { kind: 'branches', options: [sequence(this.all(run)), NULL_NODE], conditions: [entered] };
    });
    return sequence([...values, ...this.all(stray), ...cases]);
  }

  private loop({ children }: Syntax): Node {
    const at = children.findIndex(({ type }) => type.endsWith('Spec'));
    const header = children[at];
    const body = sequence(this.all(children.slice(at + 1)));
    if (!header) return body;
    if (header.type === 'ForSpec') {
      // The step runs first, so that the counter does not keep its first value.
      const [start, ...rest] = this.all(inside(header));
      return sequence([start ?? UNKNOWN_NODE, optional(sequence([...rest, body]))]);
    }
    const [declared = [], ...after] = splitAt(inside(header), 'of', 'in');
    const members = sequence(this.all(after.flat()));
    const source =
      header.type === 'ForOfSpec' ? members : call(member({ kind: 'name', name: 'Object' }, 'keys'), members);
    const reach = declared.length === 1 ? 'declared' : 'block';
    return { kind: 'loop', target: this.translate(declared.at(-1)), source, body, reach };
  }

  private class(node: Syntax): Node {
    const base = splitAt(node.children, 'extends')[1]?.[0];
    const members = (childOfType(node, 'ClassBody')?.children ?? []).map((each) => this.classMember(each));
    const name = this.source(childOfType(node, 'VariableDefinition'));
    return { kind: 'class', name, bases: base ? [this.translate(base)] : [], body: sequence(members) };
  }

  private classMember(node: Syntax): Node {
    if (node.type !== 'MethodDeclaration' && node.type !== 'PropertyDeclaration') return this.translate(node);
    const [head = [], [initial] = []] = splitAt(node.children, 'Equals');
    const key = this.key(head);
    const target: Node = key.kind === 'text' ? { kind: 'name', name: key.text } : UNKNOWN_NODE;
    const method = initial?.type === 'ArrowFunction' ? initial : node;
    const isMethod = method.type !== 'PropertyDeclaration';
    const value = isMethod ? this.function(method, 'this') : this.translate(initial);
    return { kind: 'assign', target, value, reach: 'function' };
  }
}
