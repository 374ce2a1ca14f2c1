import { COSTS } from '../../interpreter/limits.ts';
import { concat, literal } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import type { Data } from './data.ts';
import { combined, dataOf, mapTexts, opaque, textOf } from './data.ts';
import { readProperty, runMethod } from './dotnet/members.ts';
import { applyCast, applyOperator, elementOf, rangeOf } from './operators.ts';
import type { Runner, Session } from './session.ts';
import type { Expression, Statement, Text } from './syntax/tree.ts';
import { tableOf } from './tables.ts';

/** Expressions can hold statements, which the reader runs. */
export interface StatementRunner extends Runner {
  statement(node: Statement): Data;
  statements(nodes: readonly Statement[]): Data;
}

/** Works out PowerShell's expressions. */
export class Evaluator {
  constructor(
    private readonly session: Session,
    private readonly runner: StatementRunner,
  ) {}

  expression(node: Expression): Data {
    const { session, runner } = this;
    session.analysis.spend(COSTS.powerShellExpression);
    switch (node.type) {
      case 'text':
        return this.text(node);
      case 'variable':
        return session.get(node.name);
      case 'list':
        return { values: node.items.flatMap((item) => this.counted(this.expression(item)).values) };
      case 'table':
        return tableOf(node.entries.map(([key, value]) => [this.key(key), runner.statement(value)]));
      case 'block':
        return { values: [literal(node.text)], block: node };
      case 'group':
        return { ...runner.statements(node.statements), isList: node.isList };
      case 'class':
        return { ...opaque(), className: node.name };
      case 'cast':
        return applyCast(node.name, this.expression(node.operand));
      case 'unary': {
        const operand = this.expression(node.operand);
        if (node.operator === '-join') return dataOf(textOf(operand, ''));
        if (node.operator === '-') return mapTexts(operand, (text) => (/^\d+$/.test(text) ? `-${text}` : UNKNOWN));
        return node.operator === ',' ? operand : opaque();
      }
      case 'operation':
        return node.rest.reduce(
          (left, [operator, right]) => this.operate(operator, left, this.expression(right)),
          this.expression(node.first),
        );
      case 'member': {
        const target = this.expression(node.target);
        const name = this.key(node.name);
        if (!node.args) return readProperty(target, name);
        const args = node.args.map((arg) => this.expression(arg));
        return this.counted(runMethod(name, { session, runner, target, args }));
      }
      case 'index':
        return this.counted(elementOf(this.expression(node.target), this.index(node.index)));
    }
  }

  /** The name of a member or a table's entry, in lower case. */
  key(node: Expression): string {
    return textOf(this.expression(node)).text.toLowerCase();
  }

  operate(operator: string, left: Data, right: Data): Data {
    return this.counted(applyOperator(operator, left, right));
  }

  /** A range is worked out only as an index. Elsewhere it would make a loop of many rounds. */
  private index(node: Expression): string {
    const [inner] = node.type === 'group' && node.statements.length === 1 ? node.statements : [];
    const only = inner?.type === 'pipeline' && inner.stages.length === 1 ? inner.stages[0]?.source : node;
    const [operation] = only?.type === 'operation' && only.rest.length === 1 ? only.rest : [];
    if (only?.type !== 'operation' || operation?.[0] !== '..') return textOf(this.expression(node)).text;
    return rangeOf(Number(this.key(only.first)), Number(this.key(operation[1]))) ?? UNKNOWN;
  }

  private text({ parts }: Text): Data {
    const operands = parts.map((part) => (typeof part === 'string' ? this.plainText(part) : this.expression(part)));
    return this.counted(combined(operands, concat));
  }

  /** Counts new data against the call's limits. */
  private counted(data: Data): Data {
    this.session.analysis.spend(data.values.reduce((sum, { text }) => sum + text.length + COSTS.powerShellValue, 0));
    return data;
  }

  private plainText(text: string): Data {
    return dataOf({ text, origins: text.includes(UNKNOWN) ? this.session.outerOrigins : [] });
  }
}
