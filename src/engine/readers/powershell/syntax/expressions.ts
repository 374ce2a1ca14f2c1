import { Scanner } from './scanner.ts';
import { type Expression, plainText, type ScriptBlock, type Statement } from './tree.ts';

/** A number with any type suffix and multiplier (`10kb`), unless it starts a word or path such as `7z`. */
export const NUMBER =
  /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)(?:u?[ldsyn])?(?:[kmgtp]b)?(?![\w\\/:]*[a-z_\\])/iy;
const NAME = /[\p{L}\d_]+/uy;
const TYPE_NAME = /\[[ \t]*([A-Za-z_][\w.+`]*)/y;
const UNARY = /(?:[-–](?:not|bnot|join|[ci]?split)(?![a-z])|!|\+\+|--|[-+,])/iy;
/** After `[type]`, the start of a value makes it a cast. */
const CAST_OPERAND = /[ \t]*(?:[$@('"[{\d]|-(?:\d|join|split))/y;
/** `.`, `?.` or `::` before a member's name, which may stand on the next line. */
const MEMBER_OPERATOR = /(?:\??\.(?!\.)|::)(?:\r?\n\s*)?(?=[\p{L}\d_$'"(])/uy;
const INCREMENT = /\+\+|--(?![\w-])/y;
/** `Mandatory` or `Position =` in an attribute. */
const ATTRIBUTE_ARGUMENT = /[A-Za-z]\w*\s*(=\s*)?/y;
const TABLE_KEY = /[\p{L}_][\p{L}\d_.-]*/uy;
/** Each member or index in a row nests the tree one level deeper. */
const MAX_POSTFIXES = 100;

/** Binary operators, from the loosest to the tightest. PowerShell takes an en dash for a hyphen. */
const PRECEDENCE: readonly RegExp[] = [
  /\?\?(?!=)|\?(?=\s)|:(?=\s)/y,
  /[-–](?:and|or|xor)(?![a-z])/iy,
  /[-–](?:b(?:and|or|xor)|[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is|isnot|as|sh[lr])(?![a-z])/iy,
  /[-+](?![=]|[a-z]+\b)/iy,
  /[*/%](?![=>])/y,
  /[-–]f(?![a-z])/iy,
  /\.\./y,
];

/** Reads PowerShell's expression mode. */
export abstract class ExpressionParser extends Scanner {
  protected abstract statement(): Statement;
  protected abstract scriptBlock(): ScriptBlock;

  protected expression(): Expression {
    return this.operation(0, () => this.list(() => this.unary()));
  }

  /** An expression among arguments or parameters, where a comma separates them and makes no list. */
  protected expressionBeforeComma(): Expression {
    return this.operation(0, () => this.unary());
  }

  private operation(level: number, operand: () => Expression): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return operand();
    const first = this.operation(level + 1, operand);
    const rest: [string, Expression][] = [];
    for (let operator = this.operator(operators); operator; operator = this.operator(operators)) {
      rest.push([operator, this.operation(level + 1, operand)]);
    }
    return rest.length > 0 ? { type: 'operation', first, rest } : first;
  }

  protected list(item: () => Expression): Expression {
    const first = item();
    const items = [first];
    for (let end = this.at; ; end = this.at) {
      this.skipBlanks();
      if (!this.accept(',')) {
        this.at = end;
        return items.length > 1 ? { type: 'list', items } : first;
      }
      this.skipLines();
      items.push(item());
    }
  }

  /** A value that starts with a bracket, quote, `$` or `@`, with any members and indexes after it. */
  protected primary(): Expression {
    return this.postfix(this.atom());
  }

  /** A type or attribute in square brackets; returns its name in lower case, without `System.`. */
  protected typeName(): string {
    const name = this.take(TYPE_NAME)?.[1] ?? this.fail('a type name is missing');
    for (let open = 1; open > 0; ) {
      if (this.next === '') this.fail('missing "]"');
      if (this.accept('(')) this.argumentsUntilBracket('attribute');
      else if (this.accept('[')) open++;
      else if (this.accept(']')) open--;
      else this.advance();
    }
    return name.toLowerCase().replace(/^system\./, '');
  }

  private operator(pattern: RegExp): string | undefined {
    this.skipBlanks();
    const operator = this.take(pattern)?.[0];
    if (operator) this.skipLines();
    return operator?.toLowerCase().replace('–', '-');
  }

  private unary(): Expression {
    return this.nested(() => {
      const operator = this.operator(UNARY);
      if (operator) return { type: 'unary', operator, operand: this.unary() };
      if (this.next !== '[') return this.primary();
      const name = this.typeName();
      const isCast = this.peek(CAST_OPERAND) !== null;
      return isCast ? { type: 'cast', name, operand: this.unary() } : this.postfix({ type: 'class', name });
    });
  }

  private atom(): Expression {
    if (this.isAtQuote) return this.quotedString();
    const opener = this.take(/[$@]?\(/y)?.[0];
    if (opener) return { type: 'group', statements: this.statementsUntil(')'), isList: opener === '@(' };
    if (this.accept('@{')) return this.table();
    if (this.next === '{') return this.scriptBlock();
    const hereString = this.hereString();
    if (hereString) return hereString;

    const isSplat = this.next === '@';
    if (this.accept('$') || this.accept('@'))
      return { type: 'variable', name: this.variableName() ?? this.fail('a variable has no name'), isSplat };
    return plainText(this.take(NUMBER)?.[0] ?? this.fail(`unexpected "${this.next}"`));
  }

  private postfix(start: Expression): Expression {
    let target = start;
    for (let count = 0; ; count++) {
      if (count > MAX_POSTFIXES) this.fail('too many members in a row');
      if (this.take(/\??\[/y)) {
        this.skipLines();
        target = { type: 'index', target, index: this.expression() };
        this.expect(']');
      } else if (this.take(MEMBER_OPERATOR)) {
        target = this.member(target);
      } else if (!this.take(INCREMENT)) {
        return target;
      }
    }
  }

  private member(target: Expression): Expression {
    const plainName = this.take(NAME)?.[0];
    const name = plainName === undefined ? this.atom() : plainText(plainName);
    if (this.next === '{' && /^(?:where|foreach)$/i.test(plainName ?? ''))
      return { type: 'member', target, name, args: [this.scriptBlock()] };
    return { type: 'member', target, name, args: this.accept('(') ? this.argumentsUntilBracket('method') : undefined };
  }

  private argumentsUntilBracket(owner: 'method' | 'attribute'): Expression[] {
    const args: Expression[] = [];
    for (this.skipLines(); !this.accept(')'); this.skipLines()) {
      const named = owner === 'attribute' ? this.take(ATTRIBUTE_ARGUMENT) : null;
      const hasValue = !named || named[1] !== undefined;
      if (hasValue) args.push(this.expressionBeforeComma());
      this.skipLines();
      if (!this.accept(',') && this.next !== ')') this.fail('missing ")"');
    }
    return args;
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = [];
    for (this.skipSeparators(); !this.accept('}'); this.skipSeparators()) {
      const plainKey = this.take(TABLE_KEY)?.[0];
      const key = plainKey === undefined ? this.unary() : plainText(plainKey);
      this.expect('=');
      this.skipLines();
      entries.push([key, this.statement()]);
    }
    return { type: 'table', entries };
  }

  protected skipSeparators(): void {
    do this.skipLines();
    while (this.accept(';'));
  }
}
