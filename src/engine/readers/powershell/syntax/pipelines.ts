import { ExpressionParser, NUMBER } from './expressions.ts';
import { type Argument, type Expression, plainText, type Redirect, type Stage, type Statement } from './tree.ts';

const ASSIGNMENT = /(?:[-+*/%]|\?\?)?=/y;
/** A stream, the operator, and the stream that it is merged into, if any: `2>&1`. */
const REDIRECT = /([1-6*]?)(>>?)(&[12])?/y;
/** A parameter's name ends at a dot or a bracket, which is why `-Dkey.name=1` reaches a program as two arguments. */
const PARAMETER = /[-–—]([\p{L}_?][^\s(){},;|&.[:'"`]*)(?:(:)|(?![^\s(){},;|&.[]))/uy;
const STARTS_EXPRESSION = /[$@([{!+,]|-(?![a-z])|-(?:not|bnot|join|split)\b/iy;
const STARTS_VALUE = /[({]|[$@]\(|@\{|@["']\s*\n/y;
const CHAIN_OPERATOR = /&&|\|\|/y;
/** A pipe may start the next line. */
const PIPE = /(?:\r?\n\s*)?\|(?!\|)/y;
const INVOCATION_OPERATOR = /&(?!&)|\.(?=[\s'"$({])/y;
/** `1.ps1` is a script, though it starts as a number does. */
const NUMBERED_FILE = /[\d.]*\.[a-z]/iy;
const MEMBER_OR_INDEX = /\.[\p{L}_$'"(]|\[|::/uy;
const REST_OF_COMMAND = /(?:"[^"\r\n]*"?|[^|\r\n"])*/y;

/** Reads pipelines, and the argument mode of the commands in them. */
export abstract class PipelineParser extends ExpressionParser {
  protected chain(): Statement {
    const first = this.pipeline();
    const rest: ['&&' | '||', Statement][] = [];
    for (let operator = this.take(CHAIN_OPERATOR); operator; operator = this.take(CHAIN_OPERATOR)) {
      this.skipLines();
      rest.push([operator[0] === '&&' ? '&&' : '||', this.statement()]);
    }
    // A trailing `&` starts a background job, and ends the statement.
    this.accept('&');
    return rest.length > 0 ? { type: 'chain', first, rest } : first;
  }

  private pipeline(): Statement {
    const start = this.at;
    const first = this.stage();
    const operator = first.source.type === 'command' ? undefined : this.take(ASSIGNMENT)?.[0];
    if (operator && first.source.type !== 'command') {
      this.skipLines();
      return { type: 'assignment', target: first.source, operator, value: this.statement() };
    }

    const stages = [first];
    while (this.take(PIPE)) {
      this.skipLines();
      stages.push(this.stage());
    }
    return { type: 'pipeline', stages, written: this.text.slice(start, this.at).trimEnd() };
  }

  private stage(): Stage {
    return this.nested(() => {
      const redirects: Redirect[] = [];
      const isNumber = this.peek(NUMBER) !== null && !this.peek(NUMBERED_FILE);
      if (!this.isAtQuote && !isNumber && !this.peek(STARTS_EXPRESSION)) return this.command(redirects);
      const source = this.expression();
      do this.skipBlanks();
      while (this.redirect(redirects));
      return { source, redirects };
    });
  }

  private command(redirects: Redirect[]): Stage {
    const sharesScope = this.take(INVOCATION_OPERATOR)?.[0] === '.';
    const elements: Argument[] = [];
    for (this.skipBlanks(); this.next !== '' && !'\r\n;|&)}'.includes(this.next); this.skipBlanks()) {
      if (elements.length > 0 && this.redirect(redirects)) continue;
      if (this.next === '<') this.fail('"<" is reserved');
      elements.push(this.nested(() => (elements.length === 0 ? this.commandName() : this.argument())));
      if (elements.at(-1)?.written === '--%') elements.push(...this.verbatim());
    }
    if (elements.length === 0) this.fail('a command is missing');
    return { source: { type: 'command', sharesScope, elements }, redirects };
  }

  private commandName(): Argument {
    const start = this.at;
    const value = this.argumentValue();
    return { value, written: this.text.slice(start, this.at) };
  }

  private argument(): Argument {
    const start = this.at;
    const [, parameter, colon] = this.take(PARAMETER) ?? [];
    if (colon) this.skipBlanks();
    const hasValue = parameter === undefined || colon !== undefined;
    const value = hasValue ? this.list(() => this.argumentValue()) : undefined;
    return { parameter, value, written: this.text.slice(start, this.at) };
  }

  private argumentValue(): Expression {
    if (this.isAtQuote || this.peek(STARTS_VALUE)) return this.primary();
    const start = this.at;
    if ((this.accept('$') || this.accept('@')) && this.variableName() !== undefined) {
      // `$dir\file` is one word, while `$file.Name` is a member.
      const standsAlone = this.isAtWordEnd || this.peek(MEMBER_OR_INDEX) !== null;
      this.at = start;
      if (standsAlone) return this.primary();
    }
    this.at = start;
    return this.bareWord();
  }

  /** After `--%`, the rest of the line goes to the program as it stands. */
  private verbatim(): Argument[] {
    const written = this.take(REST_OF_COMMAND)?.[0].trim() ?? '';
    return written === '' ? [] : [{ value: plainText(written), written }];
  }

  /** Steps over a redirect, if one comes next, and adds it to the list if it names a file. */
  private redirect(redirects: Redirect[]): boolean {
    const [, stream, operator, merged] = this.take(REDIRECT) ?? [];
    if (operator === undefined) return false;
    if (merged) return true;
    this.skipBlanks();
    redirects.push({
      appends: operator === '>>',
      takesOutput: stream === '' || stream === '1' || stream === '*',
      target: this.argumentValue(),
    });
    return true;
  }
}
