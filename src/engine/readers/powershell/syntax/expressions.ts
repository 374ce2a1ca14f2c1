import { Scanner } from './scanner.ts';
import { type Expression, plainText, type ScriptBlock, type Statement } from './tree.ts';

export const NUMBER =
  /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)(?:u?[ldsyn])?(?:[kmgtp]b)?(?![\w\\/:]*[a-z_\\])/iy;
const NAME = /[\p{L}\d_]+/uy;
const TYPE_NAME = /\[[ \t]*([A-Za-z_][\w.+`]*)/y;
const UNARY = /(?:[-–](?:not|bnot|join|[ci]?split)(?![a-z])|!|\+\+|--|[-+,])/iy;

/** Binary operators, from the loosest to the tightest. */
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

  /** Between a method's brackets a comma separates arguments, so `allowsList` is false there. */
  protected expression(allowsList = true, level = 0): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return allowsList ? this.list(() => this.unary()) : this.unary();
    const first = this.expression(allowsList, level + 1);
    const rest: [string, Expression][] = [];
    for (let operator = this.operator(operators); operator; operator = this.operator(operators)) {
      rest.push([operator, this.expression(allowsList, level + 1)]);
    }
    return rest.length > 0 ? { type: 'operation', first, rest } : first;
  }

  protected list(item: () => Expression): Expression {
    const items = [item()];
    for (let end = this.at; ; end = this.at) {
      this.skipBlanks();
      if (!this.accept(',')) {
        this.at = end;
        return items.length > 1 ? { type: 'list', items } : (items[0] as Expression);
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
      if (this.accept('(')) this.argumentsUntilBracket(true);
      else open += { '[': 1, ']': -1 }[this.text.charAt(this.at++)] ?? 0;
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
      const isCast = this.peek(/[ \t]*(?:[$@('"[{\d]|-(?:\d|join|split))/y) !== null;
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
      if (count > 100) this.fail('too many members in a row');
      if (this.take(/\??\[/y)) {
        this.skipLines();
        target = { type: 'index', target, index: this.expression() };
        this.expect(']');
      } else if (this.take(/(?:\??\.(?!\.)|::)(?:\r?\n\s*)?(?=[\p{L}\d_$'"(])/uy)) {
        target = this.member(target);
      } else if (!this.take(/\+\+|--(?![\w-])/y)) {
        return target;
      }
    }
  }

  private member(target: Expression): Expression {
    const plainName = this.take(NAME)?.[0];
    const name = plainName === undefined ? this.atom() : plainText(plainName);
    if (this.next === '{' && /^(?:where|foreach)$/i.test(plainName ?? ''))
      return { type: 'member', target, name, args: [this.scriptBlock()] };
    return { type: 'member', target, name, args: this.accept('(') ? this.argumentsUntilBracket(false) : undefined };
  }

  private argumentsUntilBracket(inAttribute: boolean): Expression[] {
    const args: Expression[] = [];
    for (this.skipLines(); !this.accept(')'); this.skipLines()) {
      const named = inAttribute ? this.take(/[A-Za-z]\w*\s*(=\s*)?/y) : null;
      if (!named || named[1]) args.push(this.expression(false));
      this.skipLines();
      if (!this.accept(',') && this.next !== ')') this.fail('missing ")"');
    }
    return args;
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = [];
    for (this.skipSeparators(); !this.accept('}'); this.skipSeparators()) {
      const plainKey = this.take(/[\p{L}_][\p{L}\d_.-]*/uy)?.[0];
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
