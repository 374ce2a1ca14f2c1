import { PipelineParser } from './pipelines.ts';
import { ParseError } from './scanner.ts';
import type { BlockParameter, Expression, ScriptBlock, Statement } from './tree.ts';

/** A word that may be a keyword, after any loop label. */
const KEYWORD = /(?::\w+\s+)?([a-z]+)(?=[\s({;})]|$)/iy;
/** From after `foreach` to the `$` of its variable. */
const FOREACH_HEAD = /\s*(?:-\w+\s*)?\(\s*\$/y;
const SWITCH_OPTIONS = /(?:\s*-\w+)*\s*/y;
const FUNCTION_NAME = /\s*(?:(?:global|script):)?([^\s({]+)\s*/iy;
const DATA_HEAD = /[^{\n]{0,200}\s*(?=\{)/y;
const TYPE_HEAD = /[ \t]+\w[^{\n]*\s*\{/y;
const MEMBER_KEYWORD = /(?:static|hidden)\b/iy;
const USING_DIRECTIVE = /[ \t]+(?:namespace|module|assembly)\b[^\n;]*/iy;
/** After this many errors, the rest is judged as one piece of text. */
const MAX_ERRORS = 20;

const RUNS_NOTHING: Statement = { type: 'sequence', statements: [] };

/** Parses a script. Text that does not parse becomes an `error` statement, and parsing goes on at the next line. */
export function parsePowerShell(text: string, spend: (cost: number) => void = () => undefined): ScriptBlock {
  return new Parser(text, spend).script();
}

class Parser extends PipelineParser {
  script(): ScriptBlock {
    const statements: Statement[] = [];
    let parameters: BlockParameter[] = [];
    let errors = 0;
    for (this.skipSeparators(); this.next !== ''; this.skipSeparators()) {
      const start = this.at;
      try {
        if (statements.length === 0 && parameters.length === 0) parameters = this.parameterBlock();
        if (this.at === start) statements.push(this.endedStatement(''));
      } catch (error) {
        if (!(error instanceof ParseError)) throw error;
        errors++;
        const resumes = errors < MAX_ERRORS && this.next !== '';
        const lineEnd = resumes ? this.text.indexOf('\n', start) : -1;
        this.at = lineEnd < 0 ? this.text.length : lineEnd;
        statements.push({ type: 'error', problem: error.message, text: this.text.slice(start, this.at) });
      }
    }
    return { type: 'block', parameters, statements, text: this.text };
  }

  protected statementsUntil(closer: string): Statement[] {
    const statements: Statement[] = [];
    for (this.skipSeparators(); !this.accept(closer); this.skipSeparators()) {
      if (this.next === '') this.fail(`missing "${closer}"`);
      statements.push(this.endedStatement(closer));
    }
    return statements;
  }

  protected scriptBlock(declared: readonly BlockParameter[] = []): ScriptBlock {
    this.expect('{');
    const start = this.at;
    const parameters = [...declared, ...this.parameterBlock()];
    const statements = this.statementsUntil('}');
    return { type: 'block', parameters, statements, text: this.text.slice(start, this.at - 1) };
  }

  protected statement(): Statement {
    return this.nested(() => {
      const start = this.at;
      const statement = this.keywordStatement(this.take(KEYWORD)?.[1]?.toLowerCase());
      if (statement) return statement;
      this.at = start;
      return this.chain();
    });
  }

  private endedStatement(closer: string): Statement {
    const statement = this.statement();
    const needsNoSeparator = statement.type !== 'pipeline' || this.text[this.at - 1] === '&';
    this.skipBlanks();
    if (!needsNoSeparator && !`\r\n;${closer}`.includes(this.next)) this.fail(`unexpected "${this.next}"`);
    return statement;
  }

  private keywordStatement(keyword: string | undefined): Statement | undefined {
    switch (keyword) {
      case 'if':
        return this.ifStatement();
      case 'while':
      case 'for':
        return { type: 'branches', heads: this.head(), bodies: [this.body()], isComplete: false };
      case 'do': {
        const body = this.body();
        if (!this.nextKeyword(/while|until/iy)) this.fail('missing "while"');
        return { type: 'sequence', statements: [...body, ...this.head()] };
      }
      case 'foreach':
        return this.foreachStatement();
      case 'switch':
        return this.switchStatement();
      case 'try':
        return this.tryStatement();
      case 'function':
      case 'filter':
        return this.functionStatement();
      case 'begin':
      case 'process':
      case 'end':
      case 'clean':
      case 'trap':
        return this.peek(/\s*[{[]/y)
          ? { type: 'branches', heads: [], bodies: [this.typedBody()], isComplete: keyword !== 'trap' }
          : undefined;
      case 'return':
      case 'throw':
      case 'exit':
      case 'break':
      case 'continue':
        this.skipBlanks();
        return { type: 'sequence', statements: '\r\n;})'.includes(this.next) ? [] : [this.chain()] };
      case 'data':
        return this.take(DATA_HEAD) ? { type: 'sequence', statements: this.body() } : undefined;
      case 'class':
        return this.classStatement();
      case 'enum':
        return this.skipTypeDeclaration();
      case 'using':
        return this.take(USING_DIRECTIVE) ? RUNS_NOTHING : undefined;
      default:
        return undefined;
    }
  }

  private head(): Statement[] {
    this.expect('(');
    return this.statementsUntil(')');
  }

  private body(): Statement[] {
    this.expect('{');
    return this.statementsUntil('}');
  }

  /** A body after any exception types. */
  private typedBody(): Statement[] {
    for (this.skipLines(); this.next === '['; this.skipLines()) {
      this.typeName();
      this.take(/\s*,/y);
    }
    return this.body();
  }

  /** Steps over a keyword that continues the statement, which may stand on a later line. */
  private nextKeyword(pattern: RegExp): boolean {
    const end = this.at;
    this.skipLines();
    const isThere = this.take(pattern) !== null && !this.peek(/[\w-]/y);
    if (!isThere) this.at = end;
    return isThere;
  }

  private ifStatement(): Statement {
    const heads: Statement[] = [];
    const bodies: Statement[][] = [];
    do {
      heads.push(...this.head());
      bodies.push(this.body());
    } while (this.nextKeyword(/elseif/iy));
    const isComplete = this.nextKeyword(/else/iy);
    return { type: 'branches', heads, bodies: isComplete ? [...bodies, this.body()] : bodies, isComplete };
  }

  private foreachStatement(): Statement | undefined {
    if (!this.take(FOREACH_HEAD)) return undefined;
    const variable = this.variableName() ?? '';
    if (!this.nextKeyword(/in/iy)) this.fail('missing "in"');
    return {
      type: 'foreach',
      variable,
      source: { type: 'sequence', statements: this.statementsUntil(')') },
      body: this.body(),
    };
  }

  private switchStatement(): Statement {
    const readsFile = /-f/i.test(this.take(SWITCH_OPTIONS)?.[0] ?? '');
    if (readsFile) this.take(/[^{\n]*/y);
    const heads = readsFile ? [] : this.head();
    const bodies: Statement[][] = [];
    this.expect('{');
    for (this.skipSeparators(); !this.accept('}'); this.skipSeparators()) {
      const source = this.isAtQuote || /[{($]/.test(this.next) ? this.primary() : this.bareWord();
      heads.push(source.type === 'block' ? { type: 'sequence', statements: source.statements } : asStatement(source));
      bodies.push(this.body());
    }
    return { type: 'branches', heads, bodies, isComplete: false };
  }

  private tryStatement(): Statement {
    const attempt = this.body();
    const bodies: Statement[][] = [];
    while (this.nextKeyword(/catch/iy)) bodies.push(this.typedBody());
    const last = this.nextKeyword(/finally/iy) ? this.body() : [];
    return {
      type: 'sequence',
      statements: [...attempt, { type: 'branches', heads: [], bodies, isComplete: false }, ...last],
    };
  }

  private functionStatement(): Statement {
    const name = this.take(FUNCTION_NAME)?.[1] ?? this.fail('a function has no name');
    return { type: 'function', name, block: this.scriptBlock(this.accept('(') ? this.parameterList() : []) };
  }

  /** `[CmdletBinding()] param(…)` at the start of a block, if it is there. */
  private parameterBlock(): BlockParameter[] {
    const start = this.at;
    for (this.skipLines(); this.peek(/\[[\w.]+\(/y); this.skipLines()) this.typeName();
    if (this.take(/param\s*\(/iy)) return this.parameterList();
    this.at = start;
    return [];
  }

  private parameterList(): BlockParameter[] {
    const parameters: BlockParameter[] = [];
    for (this.skipLines(); !this.accept(')'); this.skipLines()) {
      const types: string[] = [];
      for (; this.next === '['; this.skipLines()) types.push(this.typeName());
      this.expect('$');
      const name = this.variableName() ?? '';
      const fallback = this.take(/\s*=\s*/y) ? this.expressionBeforeComma() : undefined;
      parameters.push({ name, isSwitch: types.includes('switch'), fallback });
      this.skipLines();
      this.accept(',');
    }
    return parameters;
  }

  /** A class is kept as functions named `Class::Method`. A constructor is the method `new`. */
  private classStatement(): Statement | undefined {
    const className = this.take(TYPE_HEAD)?.[0].trim().split(/\W/, 1)[0];
    if (className === undefined) return undefined;
    const statements: Statement[] = [];
    for (this.skipSeparators(); !this.accept('}'); this.skipSeparators()) {
      if (this.next === '[') this.typeName();
      else if (!this.take(MEMBER_KEYWORD)) statements.push(this.classMember(className));
    }
    return { type: 'sequence', statements };
  }

  private classMember(className: string): Statement {
    if (this.accept('$')) {
      this.variableName();
      if (!this.take(/\s*=\s*/y)) return RUNS_NOTHING;
      return { type: 'assignment', target: { type: 'variable', name: 'null' }, operator: '=', value: this.statement() };
    }
    const written = this.take(/(\w+)\s*\(/y)?.[1] ?? this.fail('missing "}"');
    const parameters = this.parameterList();
    if (this.take(/\s*:\s*base\s*/iy)) this.take(/[^{]*/y);
    const method = written.toLowerCase() === className.toLowerCase() ? 'new' : written;
    return { type: 'function', name: `${className}::${method}`, block: this.scriptBlock(parameters) };
  }

  private skipTypeDeclaration(): Statement | undefined {
    if (!this.take(TYPE_HEAD)) return undefined;
    for (let open = 1; open > 0; this.skipBlanks()) {
      if (this.next === '') this.fail('missing "}"');
      if (this.isAtQuote) this.quotedString();
      else if (this.accept('{')) open++;
      else if (this.accept('}')) open--;
      else this.advance();
    }
    return RUNS_NOTHING;
  }
}

function asStatement(source: Expression): Statement {
  return { type: 'pipeline', stages: [{ source, redirects: [] }], written: '' };
}
