import { guarded } from '../syntax/guards.ts';
import { childOfType, commaSeparated, inside, type Syntax, splitAt } from '../syntax/parse.ts';
import { interleave, stringParts } from '../syntax/strings.ts';
import { Translator } from '../syntax/translator.ts';
import type { Entry, Node } from '../syntax/tree.ts';
import { call, choice, list, member, NULL_NODE, optional, sequence, test, text, UNKNOWN_NODE } from '../syntax/tree.ts';

const STRING_OPENING = /^([a-z]{0,2})("""|'''|"|')/i;
const DOUBLED_BRACE = /([{}])\1/g;
const TESTS = ['CompareOp', 'in', 'not', 'is'];
const SPREADS: Readonly<Record<string, Entry['spreads']>> = { '*': 'items', '**': 'fields' };

/** Translates Python's expressions. */
export abstract class PythonExpressions extends Translator {
  protected expression(node: Syntax): Node {
    const { children } = node;
    const [first, second, third] = children;
    switch (node.type) {
      case 'VariableName':
        // Python folds names to this form, so that `ｅｘｅｃ` is `exec`.
        return { kind: 'name', name: this.source(node).normalize('NFKC') };
      case 'Number':
        return text(this.source(node));
      case 'Boolean':
        return { kind: 'constant', constant: this.source(node) === 'True' };
      case 'None':
        return NULL_NODE;
      case 'String':
      case 'FormatString':
        return this.string(node);
      case 'ContinuedString':
        return { kind: 'template', parts: this.all(children) };
      case 'MemberExpression':
        if (second?.type === 'Subscript') return this.subscript(this.translate(first), inside(second));
        return member(this.translate(first), this.source(third).normalize('NFKC'));
      case 'CallExpression':
        return { kind: 'call', callee: this.translate(first), args: this.arguments(childOfType(node, 'ArgList')) };
      case 'BinaryExpression':
        return this.binary(node);
      case 'UnaryExpression':
        return second?.type === 'Number'
          ? text(this.source(node))
          : test(this.all(children), this.source(first) === 'not' ? 'not' : undefined);
      case 'ConditionalExpression':
        return choice(this.translate(third), this.translate(first), this.translate(children[4]));
      case 'NamedExpression':
        return this.assignment(this.translate(first), this.translate(third));
      case 'ParenthesizedExpression':
        return sequence(this.all(inside(node)));
      case 'TupleExpression':
      case 'ArrayExpression':
      case 'SetExpression':
        return { kind: 'list', entries: this.entries(inside(node)) };
      case 'DictionaryExpression':
        return { kind: 'object', entries: this.entries(inside(node)) };
      case 'ComprehensionExpression':
      case 'ArrayComprehensionExpression':
      case 'SetComprehensionExpression':
      case 'DictionaryComprehensionExpression':
        return this.comprehension(inside(node));
      case 'LambdaExpression': {
        const body: Node = { kind: 'return', value: this.translate(children.at(-1)) };
        return { kind: 'function', parameters: this.parameters(node), body, self: 'none' };
      }
      case 'YieldExpression':
      case 'YieldStatement': {
        const value = this.tuple(children.slice(second?.type === 'from' ? 2 : 1));
        return test([{ kind: 'return', value: second?.type === 'from' ? value : list([value]) }]);
      }
      default:
        return children.length === 0 ? UNKNOWN_NODE : sequence(this.all(children));
    }
  }

  protected assignment(target: Node, value: Node): Node {
    return { kind: 'assign', target, value, reach: 'function' };
  }

  /** One expression, or several with commas and no brackets. */
  protected tuple(nodes: readonly Syntax[]): Node {
    if (nodes.length === 0) return NULL_NODE;
    const hasComma = nodes.some(({ type }) => type === ',');
    return hasComma ? { kind: 'list', entries: this.entries(nodes) } : sequence(this.all(nodes));
  }

  protected arguments(node: Syntax | undefined): Entry[] {
    const nodes = node ? inside(node) : [];
    return nodes.some(({ type }) => type === 'for') ? [{ value: this.comprehension(nodes) }] : this.entries(nodes);
  }

  protected parameters(owner: Syntax): Entry[] {
    const parameterList = childOfType(owner, 'ParamList');
    return commaSeparated(parameterList ? inside(parameterList) : []).flatMap((run) => {
      const name = run.find(({ type }) => type === 'VariableName');
      const fallback = splitAt(run, 'AssignOp')[1];
      if (!name) return [];
      const spreads = SPREADS[run[0]?.type ?? ''];
      return [{ value: this.translate(name), spreads, fallback: fallback && this.tuple(fallback) }];
    });
  }

  private entries(nodes: readonly Syntax[]): Entry[] {
    return commaSeparated(nodes).map((run) => {
      const [first, second] = run;
      const spreads = SPREADS[first?.type ?? ''];
      if (spreads) return { value: this.tuple(run.slice(1)), spreads };
      if (second?.type === ':') return { key: this.translate(first), value: this.tuple(run.slice(2)) };
      if (second?.type !== 'AssignOp') return { value: this.tuple(run) };
      const value = this.tuple(run.slice(2));
      if (this.source(second) === '=') return { key: text(this.source(first)), value };
      return { value: this.assignment(this.translate(first), value) };
    });
  }

  private binary({ children }: Syntax): Node {
    const [left, operator, right] = children;
    const written = this.source(operator);
    const isTest = TESTS.includes(operator?.type ?? '') && written !== '==';
    if (children.length !== 3 || isTest) {
      const words = children.slice(1, -1).map((word) => this.source(word));
      // In `a < b < c`, the first comparison is no operand of the second.
      return test(this.all(children), left?.type === 'BinaryExpression' ? undefined : words.join(' '));
    }
    const shared = { or: '||', and: '&&' }[written] ?? written;
    return { kind: 'operation', operator: shared, left: this.translate(left), right: this.translate(right) };
  }

  private subscript(owner: Node, nodes: readonly Syntax[]): Node {
    const [slice] = nodes;
    if (slice?.type !== 'Slice') return { kind: 'member', owner, key: this.tuple(nodes) };
    const bounds = splitAt(slice.children, ':').map((bound) => this.tuple(bound));
    return call(member(owner, 'slice'), ...bounds);
  }

  /** `element for target in source if condition …`, as loops inside one another. */
  private comprehension(nodes: readonly Syntax[]): Node {
    const [element = [], ...clauses] = splitAt(
      nodes.filter(({ type }) => type !== 'async'),
      'for',
    );
    const [entry] = this.entries(element);
    let body = sequence([entry?.key ?? UNKNOWN_NODE, entry?.value ?? UNKNOWN_NODE]);
    for (const [index, clause] of clauses.reverse().entries()) {
      const [header = [], ...conditions] = splitAt(clause, 'if');
      const [target = [], source = []] = splitAt(header, 'in');
      const tests = this.all(conditions.flat());
      if (tests.length > 0) body = sequence([...tests, optional(guarded(tests[0], body))]);
      body = { kind: 'loop', target: this.tuple(target), source: this.tuple(source), body, reach: 'block' };
      if (index > 0) body = call(member(body, 'flat'));
    }
    return { kind: 'sequence', steps: [body], hasScope: true };
  }

  private string(node: Syntax): Node {
    const written = this.source(node);
    const [opening = '', , quote = ''] = STRING_OPENING.exec(written) ?? [];
    const { texts, fields } = stringParts(this.code, node, {
      from: node.from + opening.length,
      to: written.endsWith(quote) ? node.to - quote.length : node.to,
      plain: node.type === 'FormatString' ? (plain) => plain.replace(DOUBLED_BRACE, '$1') : undefined,
      keepsBackslash: true,
    });
    if (fields.length === 0) return text(texts.join(''));
    const values = fields.map((field) => {
      const [value, ...format] = inside(field);
      return sequence([...this.all(format), this.translate(value)]);
    });
    return { kind: 'template', parts: interleave(texts.map(text), values) };
  }
}
