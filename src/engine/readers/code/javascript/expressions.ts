import { oneOf } from '../../../word-lists.ts';
import { childOfType, commaSeparated, inside, type Syntax, splitAt } from '../syntax/parse.ts';
import { interleave, type StringParts, stringParts } from '../syntax/strings.ts';
import { Translator } from '../syntax/translator.ts';
import type { Entry, Node, Self } from '../syntax/tree.ts';
import { choice, list, member, NULL_NODE, sequence, test, text, UNKNOWN_NODE } from '../syntax/tree.ts';

const isTest = oneOf('!= !== < <= > >= in instanceof');
const isCast = oneOf('as satisfies');
const isPropertyName = oneOf('PropertyName PrivatePropertyName PropertyDefinition PrivatePropertyDefinition');
/** What TypeScript adds to a parameter or a declaration. */
const isAnnotation = oneOf('TypeAnnotation Optional Privacy readonly Decorator');

/** Translates the expressions and patterns of JavaScript and TypeScript. */
export abstract class JavaScriptExpressions extends Translator {
  protected expression(node: Syntax): Node {
    const { children } = node;
    const [first, second, third] = children;
    switch (node.type) {
      case 'VariableName':
      case 'VariableDefinition':
      case 'this':
      case 'super':
        return this.source(node) === 'undefined' ? NULL_NODE : { kind: 'name', name: this.source(node) };
      case 'ImportMeta':
        return { kind: 'name', name: 'import.meta' };
      case 'Number':
        return text(this.source(node));
      case 'BooleanLiteral':
        return { kind: 'constant', constant: this.source(node) === 'true' };
      case 'null':
        return NULL_NODE;
      case 'String':
        return text(this.stringParts(node).texts.join(''));
      case 'TemplateString': {
        const { texts, fields } = this.stringParts(node);
        return { kind: 'template', parts: interleave(texts.map(text), this.all(fields)) };
      }
      case 'Interpolation':
        return sequence(this.all(children.filter(({ type }) => !type.startsWith('Interpolation'))));
      case 'TaggedTemplateExpression':
        return this.taggedTemplate(this.translate(first), second ?? node);
      case 'MemberExpression':
        return { kind: 'member', owner: this.translate(first), key: this.key(children.slice(1)) };
      case 'CallExpression':
        return this.call(first, node);
      case 'NewExpression':
        return this.call(second, node);
      case 'DynamicImport':
        return { kind: 'module', name: this.translate(third) };
      case 'BinaryExpression':
        return this.binary(node);
      case 'UnaryExpression':
        return this.unary(node);
      case 'ConditionalExpression':
        return choice(this.translate(first), this.translate(third), this.translate(children[4]));
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'PostfixExpression':
        return this.source(second) === '!' ? this.translate(first) : this.count(first);
      case 'InstantiationExpression':
        return this.translate(first);
      case 'ParenthesizedExpression':
        return sequence(this.all(inside(node)));
      case 'ArrayExpression':
      case 'ArrayPattern':
        return { kind: 'list', entries: this.items(inside(node)) };
      case 'ObjectExpression':
      case 'ObjectPattern':
        return { kind: 'object', entries: commaSeparated(inside(node)).flat().map(this.property, this) };
      case 'ArrowFunction':
        return this.function(node, 'none');
      case 'FunctionExpression':
        return this.function(node, 'this');
      case 'YieldExpression':
        return test([{ kind: 'return', value: list(this.all(children.slice(1))) }]);
      default:
        return children.length === 0 ? UNKNOWN_NODE : sequence(this.all(children));
    }
  }

  protected function(node: Syntax, self: Self): Node {
    const parameterList = childOfType(node, 'ParamList');
    const last = node.children.at(-1);
    const isExpression = node.type === 'ArrowFunction' && last?.type !== 'Block';
    const body: Node = isExpression
      ? { kind: 'return', value: this.translate(last) }
      : this.translate(childOfType(node, 'Block'));
    const parameters = commaSeparated(parameterList ? inside(parameterList) : []);
    // TypeScript's `constructor(private root: string)` also sets a member.
    const members = parameters.flatMap((run): Node[] => {
      const name = run.find(({ type }) => type === 'VariableDefinition');
      if (!name || !run.some(({ type }) => type === 'Privacy' || type === 'readonly')) return [];
      const target = member({ kind: 'name', name: 'this' }, this.source(name));
      return [{ kind: 'assign', target, value: this.translate(name), reach: 'declared' }];
    });
    const entries = parameters.filter(([first]) => first?.type !== 'this').map((run) => this.item(run));
    return { kind: 'function', parameters: entries, body: sequence([...members, body]), self };
  }

  /** `value`, `...value` or `pattern = fallback` */
  protected item(run: readonly Syntax[]): Entry {
    const isSpread = run[0]?.type === 'Spread';
    const plain = run.slice(isSpread ? 1 : 0).filter(({ type }) => !isAnnotation(type));
    const [value = [], fallback] = splitAt(plain, 'Equals');
    return {
      value: sequence(this.all(value)),
      spreads: isSpread ? 'items' : undefined,
      fallback: fallback && sequence(this.all(fallback)),
    };
  }

  /** The key among the nodes of a member access, a property or a method. */
  protected key(nodes: readonly Syntax[]): Node {
    const bracket = nodes.findIndex(({ type }) => type === '[');
    if (bracket >= 0) return this.translate(nodes[bracket + 1]);
    const name = nodes.find(({ type }) => isPropertyName(type) || type === 'String' || type === 'Number');
    return name && isPropertyName(name.type) ? text(this.source(name)) : this.translate(name);
  }

  private items(nodes: readonly Syntax[]): Entry[] {
    const runs = splitAt(nodes, ',');
    if (runs.at(-1)?.length === 0) runs.pop();
    return runs.map((run) => this.item(run));
  }

  private property(node: Syntax): Entry {
    const { children } = node;
    const [first] = children;
    if (first?.type === 'Spread') return { ...this.item(children), spreads: 'fields' };
    if (childOfType(node, 'ParamList')) return { key: this.key(children), value: this.function(node, 'this') };
    const [key = [], value] = splitAt(children, ':');
    if (value) return { ...this.item(value), key: this.key(key) };
    const name = this.source(first);
    return { ...this.item(children), key: text(name), value: { kind: 'name', name } };
  }

  private call(callee: Syntax | undefined, node: Syntax): Node {
    const args = childOfType(node, 'ArgList');
    return { kind: 'call', callee: this.translate(callee), args: args ? this.items(inside(args)) : [] };
  }

  private taggedTemplate(callee: Node, template: Syntax): Node {
    const { texts, fields } = this.stringParts(template);
    const args = [list(texts.map(text)), ...this.all(fields)].map((value) => ({ value }));
    return { kind: 'call', callee, args, isTagged: true };
  }

  private binary({ children }: Syntax): Node {
    const [left, written, right] = children;
    const operator = this.source(written).replace('===', '==');
    if (isCast(operator)) return this.translate(left);
    if (children.length !== 3 || isTest(operator))
      return test(this.all(children), operator === 'in' ? undefined : operator.replace('!==', '!='));
    return { kind: 'operation', operator, left: this.translate(left), right: this.translate(right) };
  }

  private unary(node: Syntax): Node {
    const [operator, operand] = node.children;
    const written = this.source(node);
    // Minifiers write `true` and `false` in this way.
    if (written === '!0' || written === '!1') return { kind: 'constant', constant: written === '!0' };
    if (['++', '--'].includes(this.source(operator))) return this.count(operand);
    if (operand?.type === 'Number' && written.startsWith('-')) return text(written);
    return test(this.all(node.children), this.source(operator) === '!' ? 'not' : undefined);
  }

  /** A counter's value is not followed. */
  private count(counter: Syntax | undefined): Node {
    return { kind: 'assign', target: this.translate(counter), value: UNKNOWN_NODE, reach: 'declared' };
  }

  private assignment({ children }: Syntax): Node {
    const [first, second] = children;
    const target = this.translate(first);
    const right = sequence(this.all(children.slice(2)));
    const operator = this.source(second).slice(0, -1);
    const value: Node = second?.type === 'UpdateOp' ? { kind: 'operation', operator, left: target, right } : right;
    return { kind: 'assign', target, value, reach: 'declared' };
  }

  private stringParts(node: Syntax): StringParts {
    const isClosed = this.code[node.to - 1] === this.code[node.from];
    return stringParts(this.code, node, {
      from: node.from + 1,
      to: isClosed ? node.to - 1 : node.to,
      keepsBackslash: false,
    });
  }
}
