import type { Language } from '../../../model/tool-call.ts';
import type { Analysis, ProcessContext } from '../../interpreter/analysis.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { concat, literal, originOf, unknown, type Value, withOrigin, withText } from '../../interpreter/value.ts';
import { childOf, UNKNOWN } from '../../paths/resolve.ts';
import { Library } from './library.ts';
import { listOf, madeFrom, type Thing, thing } from './thing.ts';
import { CLOSERS, type Piece, type Token, tokenize } from './tokens.ts';

/** Brackets nested deeper than this are stepped over; the calls inside are still read as statements. */
const MAX_DEPTH = 100;
const COMPARISONS = ['==', '===', '!=', '!==', '<', '<=', '>=', '=~', 'in'];
const SKIPPED_WORDS = ['await', 'new', 'my', 'our', 'local', 'const', 'let', 'var', 'return', 'with', 'if', 'not'];

/** Reads inline code for its file, process and network calls. It follows values, not control flow. */
export function readCode(
  analysis: Analysis,
  context: ProcessContext,
  language: Language,
  code: Value,
  args: readonly Value[],
): void {
  analysis.step(context.depth);
  analysis.spend(code.text.length * 4);
  const library = new Library(new Invocation(analysis, context, language, args), language, code);
  new CodeReader(tokenize(code.text, language), library, new Map()).statements();
  library.finish();
}

class CodeReader {
  private at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly library: Library,
    private readonly variables: Map<string, Thing>,
    private depth = 0,
  ) {}

  statements(): Thing {
    let last = thing(unknown());
    while (this.at < this.tokens.length) last = this.statement() ?? last;
    return last;
  }

  private get language(): Language {
    return this.library.language;
  }

  private peek(offset = 0): string | undefined {
    return this.tokens[this.at + offset]?.text;
  }

  private accept(text: string): boolean {
    const isNext = this.peek() === text;
    if (isNext) this.at++;
    return isNext;
  }

  /** Reads one statement, or steps over one token. */
  private statement(): Thing | undefined {
    const start = this.at;
    if (this.language === 'python' && (this.peek() === 'import' || this.peek() === 'from')) this.readImport();
    else if (this.peek() === 'for') this.readLoop();
    const result = this.expression();
    if (this.at === start) this.at++;
    return result;
  }

  private readImport(): void {
    const dottedName = (): string => {
      let name = this.tokens[this.at++]?.text ?? '';
      while (this.accept('.')) name += `.${this.tokens[this.at++]?.text}`;
      return name;
    };
    const module = this.accept('from') ? `${dottedName()}.` : '';
    if (!this.accept('import')) return;
    do {
      const name = dottedName();
      const alias = this.accept('as') ? dottedName() : name;
      if (name === '*') this.library.openModules.push(module);
      this.variables.set(alias, { value: unknown(), name: module + name });
    } while (this.accept(','));
  }

  private readLoop(): void {
    const header = this.tokens.slice(this.at, this.at + 10).map(({ text }) => text);
    const keywordAt = header.findIndex((text) => text === 'in' || text === 'of');
    this.at += Math.max(keywordAt, 0) + 1;
    const members = keywordAt > 0 ? this.expression() : undefined;
    if (members) this.variables.set(header[keywordAt - 1] ?? '', members);
  }

  private expression(): Thing | undefined {
    while (SKIPPED_WORDS.includes(this.peek() ?? '') || this.peek() === '!') this.at++;
    if (this.depth > MAX_DEPTH) return undefined;
    this.depth++;
    const isAssignment = this.tokens[this.at]?.kind === 'name' && this.peek(1) === '=';
    const result = isAssignment ? this.assignment() : this.operations();
    this.depth--;
    return result;
  }

  private assignment(): Thing | undefined {
    const name = this.peek() ?? '';
    this.at += 2;
    const assigned = this.expression();
    this.variables.set(name, assigned ?? thing(unknown()));
    return assigned;
  }

  private operations(): Thing | undefined {
    let left = this.operand();
    while (left) {
      const operator = this.peek() ?? '';
      if (operator === 'as') {
        this.variables.set(this.peek(1) ?? '', left);
        this.at += 2;
        continue;
      }
      const kind = this.tokens[this.at]?.kind;
      const isAdjacent = kind === 'string' || (this.language === 'awk' && kind === 'name');
      if (!isAdjacent && !/^(?:[+./%]|\.\.|\|\||or)$/.test(operator) && !COMPARISONS.includes(operator)) break;
      if (!isAdjacent) this.at++;
      const right = this.operand();
      left = right ? this.combine(left, isAdjacent ? '+' : operator, right) : left;
    }
    return left;
  }

  private combine(left: Thing, operator: string, right: Thing): Thing {
    if (COMPARISONS.includes(operator)) return thing(unknown());
    if (operator === '||' || operator === 'or') return left;
    if (operator === '%') return this.library.format(left, right.items ?? [right]);
    this.library.invocation.analysis.spend((left.items?.length ?? 0) * 8);
    if (left.items && right.items) return listOf([...left.items, ...right.items].slice(0, 256));
    const joined = concat([left.value, right.value]);
    this.library.invocation.analysis.spend((operator === '/' ? joined : right.value).text.length + 1);
    if (operator !== '/') return thing(joined);
    return { value: withText(joined, childOf(left.value.text, right.value.text)), name: 'Path' };
  }

  private operand(): Thing | undefined {
    let current = this.primary();
    while (current) {
      const next = this.tokens[this.at + 1];
      if (this.isMemberOperator(this.peek()) && next?.kind === 'name') {
        this.at += 2;
        current = this.library.member(current, next.text);
      } else if (this.peek() === '(') {
        this.bindCallbackParameter(current.receiver);
        current = this.library.apply(current, this.bracketed());
      } else if (this.peek() === '[' || (this.peek() === '{' && current.name === '$ENV')) {
        current = this.library.element(current, this.bracketed().items?.[0]);
      } else if (this.depth <= MAX_DEPTH && this.library.takesBareArguments(current, this.tokens[this.at])) {
        current = this.library.apply(current, this.bareArguments());
      } else {
        return this.library.settle(current);
      }
    }
    return undefined;
  }

  /** In `list.forEach(item => …)` and `promise.then(result => …)`, the parameter stands for the receiver. */
  private bindCallbackParameter(receiver: Thing | undefined): void {
    const following = this.tokens.slice(this.at + 1, this.at + 8);
    const arrowAt = following.findIndex(({ text }) => text === '=>');
    const parameter = following.slice(0, Math.max(arrowAt, 0)).findLast(({ kind }) => kind === 'name');
    if (receiver && parameter && this.language === 'javascript')
      this.variables.set(parameter.text, { ...receiver, name: undefined });
  }

  private isMemberOperator(text: string | undefined): boolean {
    const dotJoinsText = this.language === 'perl' || this.language === 'php';
    return text === '::' || text === '->' || text === '?.' || (text === '.' && !dotJoinsText);
  }

  private primary(): Thing | undefined {
    this.library.invocation.analysis.spend(50);
    const token = this.tokens[this.at];
    if (!token || (token.kind === 'symbol' && !(token.text in CLOSERS))) return undefined;
    if (token.kind === 'symbol') return this.group();
    this.at++;
    if (token.kind === 'string') return thing(this.interpolate(token.pieces));
    if (token.kind === 'command') return this.library.runShell(this.interpolate(token.pieces), false);
    if (token.kind === 'number') return thing(literal(token.text));
    return this.variables.get(token.text) ?? this.library.global(token.text);
  }

  private group(): Thing {
    const opener = this.peek();
    const group = this.bracketed();
    if (opener === '{' && this.accept('=')) this.destructure(group, this.expression());
    if (opener === '{' && this.accept('from')) this.destructure(group, this.library.module(this.expression()));
    return opener === '(' && group.items?.length === 1 ? (group.items[0] as Thing) : group;
  }

  /** `const { rm, exec: run } = require(…)` */
  private destructure({ items = [], fields }: Thing, source: Thing | undefined): void {
    if (!source) return;
    for (const { name } of items) if (name) this.variables.set(name, this.library.member(source, name));
    for (const [key, { name }] of fields ?? []) if (name) this.variables.set(name, this.library.member(source, key));
  }

  /** Reads from an opening bracket to its match: arguments, a list, an object or a block. */
  private bracketed(): Thing {
    const opener = this.tokens[this.at++]?.text ?? '';
    const items: Thing[] = [];
    const fields = new Map<string, Thing>();
    while (this.at < this.tokens.length && !this.accept(CLOSERS[opener] ?? '')) {
      const key = this.keyHere(opener);
      const item = this.statement();
      if (item && key !== undefined) fields.set(key, item);
      else if (item) items.push(item);
    }
    return listOf(items, fields);
  }

  /** Steps over `name=`, `name:` or `'name' =>`, and returns the name. */
  private keyHere(opener: string): string | undefined {
    const token = this.tokens[this.at];
    const separator = this.peek(1);
    const isKeyword = separator === '=' && opener === '(' && this.language === 'python';
    const isArrow = separator === '=>' && this.language !== 'javascript';
    if (!token || token.kind === 'symbol' || !(separator === ':' || isKeyword || isArrow)) return undefined;
    this.at += 2;
    return token.kind === 'string' ? this.interpolate(token.pieces).text : token.text;
  }

  private bareArguments(): Thing {
    const items: Thing[] = [];
    do {
      const item = this.expression();
      if (item) items.push(item);
    } while (this.accept(','));
    const redirect =
      this.language === 'awk' && /^(?:>>?|\|)$/.test(this.peek() ?? '') ? this.tokens[this.at++] : undefined;
    const destination = redirect && this.expression();
    return listOf(items, destination ? new Map([[redirect.text, destination]]) : undefined);
  }

  private interpolate(pieces: readonly Piece[]): Value {
    const values = pieces.map((piece) => {
      if ('text' in piece) return literal(piece.text);
      return new CodeReader(
        tokenize(piece.code, this.language),
        this.library,
        this.variables,
        this.depth + 1,
      ).statements().value;
    });
    const value = concat(values);
    this.library.invocation.analysis.spend(value.text.length);
    // An unknown part came from the shell, and holds whatever the shell put into the code.
    const secret = value.text.includes(UNKNOWN) && originOf(this.library.code, 'key', 'config', 'token', 'environment');
    const result = secret ? withOrigin(value, secret) : value;
    if (this.language === 'awk' && this.peek() === '|' && this.peek(1) === 'getline')
      return madeFrom(this.library.runShell(result, false)).value;
    return result;
  }
}
