import type { Language } from '../../../model/tool-call.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import { concat, literal, originOf, split, type Value, withOrigin, withText } from '../../interpreter/value.ts';
import { childOf, UNKNOWN } from '../../paths/resolve.ts';
import { oneOf } from '../../word-lists.ts';
import { readUnparsedCode } from '../unparsed.ts';
import { CodeEnvironment } from './code-environment.ts';
import type { CodeValue } from './code-value.ts';
import { fromValue, listOf, MAX_LIST_MEMBERS, madeFrom, OPAQUE, pathObject } from './code-value.ts';
import { functionsOf } from './functions/index.ts';
import { CLOSERS, type Piece, type Token } from './quoting/lexer.ts';
import { type TokenLanguage, tokenize } from './tokens.ts';

/** Brackets nested deeper than this are stepped over; what is inside is still read as statements. */
const MAX_DEPTH = 100;
/** How many tokens ahead to look for the `in` of a loop. */
const LOOP_HEADER_TOKENS = 10;

const FUNCTION_NAME = /^\w{1,64}$/;
const isStatementWord = oneOf('if unless or and do for while end then else');
/** The operators with which awk's `print` writes to a file or a command. */
const isAwkRedirect = oneOf('> >> |');
const isComparison = oneOf('== === != !== < <= >= =~ in');
/** Operators that join texts or paths, fill in a format, or give a fallback. */
const isValueOperator = oneOf('+ . .. / % || or');
const isAssigning = oneOf('= += .= <<');
const isSkippedPrefix = oneOf('new my our local return if not !');

/** Reads Ruby, Perl, PHP, Lua or awk for what it does with files, processes and the network. It follows values, not control flow. */
export function readCode(
  analysis: Analysis,
  context: ProcessContext,
  language: TokenLanguage,
  code: Value,
  args: readonly Value[],
): void {
  analysis.step(context.depth);
  analysis.spend(code.text.length * COSTS.parsedCharacter);
  const invocation = new Invocation(analysis, context, language, args);
  const environment = new CodeEnvironment(invocation, language, code, functionsOf(language));
  const { tokens, problem } = tokenize(code.text, language);
  new CodeReader(tokens, environment, new Map()).statements();
  if (problem) readUnparsedCode(invocation, code.text, problem);
  environment.finish();
}

class CodeReader {
  private at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly environment: CodeEnvironment,
    private readonly variables: Map<string, CodeValue>,
    private depth = 0,
  ) {}

  /** Reads to the end, and returns the value of the last statement. */
  statements(): CodeValue {
    let last = OPAQUE;
    while (this.at < this.tokens.length) last = this.statement() ?? last;
    return last;
  }

  private get language(): Language {
    return this.environment.language;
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
  private statement(): CodeValue | undefined {
    const start = this.at;
    if (this.peek() === 'for' || this.peek() === 'foreach') this.readLoop();
    const result = this.expression();
    if (this.at === start) this.at++;
    return result;
  }

  /** Steps over `for name in list` or Perl's `for my $name (list)`, and lets the name stand for the whole list. */
  private readLoop(): void {
    this.at++;
    if (this.language === 'perl') {
      this.accept('my');
      const name = this.peek(1) === '(' ? this.tokens[this.at++]?.text : '$_';
      if (name && this.peek() === '(') this.variables.set(name, this.group());
      return;
    }
    const header = this.tokens.slice(this.at, this.at + LOOP_HEADER_TOKENS).map(({ text }) => text);
    const keywordAt = header.indexOf('in');
    this.at += keywordAt + 1;
    const members = keywordAt > 0 ? this.expression() : undefined;
    if (members) this.variables.set(header[keywordAt - 1] ?? '', members);
  }

  private expression(): CodeValue | undefined {
    while (isSkippedPrefix(this.peek() ?? '')) this.at++;
    if (this.depth > MAX_DEPTH) return undefined;
    this.depth++;
    const isAssignment = this.tokens[this.at]?.kind === 'name' && isAssigning(this.peek(1) ?? '');
    const result = isAssignment ? this.assignment() : this.operations();
    this.depth--;
    return result;
  }

  private assignment(): CodeValue | undefined {
    const name = this.peek() ?? '';
    const operator = this.peek(1) ?? '=';
    this.at += 2;
    const added = this.expression();
    const assigned =
      added && operator !== '=' ? this.combine(this.variables.get(name) ?? OPAQUE, operator, added) : added;
    this.variables.set(name, assigned ?? OPAQUE);
    return assigned;
  }

  private operations(): CodeValue | undefined {
    let left = this.operand();
    while (left) {
      const operator = this.peek() ?? '';
      // In PHP's `foreach (list as $name)`.
      if (operator === 'as') {
        this.variables.set(this.peek(1) ?? '', left);
        this.at += 2;
        continue;
      }
      if (this.language === 'awk' && operator === '|' && this.peek(1) === 'getline')
        return madeFrom(this.environment.runShell(left.value));
      const kind = this.tokens[this.at]?.kind;
      // Strings side by side are joined, and in awk so are variables.
      const isAdjacent = kind === 'string' || (this.language === 'awk' && kind === 'name');
      if (!isAdjacent && !isValueOperator(operator) && !isComparison(operator)) break;
      if (!isAdjacent) this.at++;
      const right = this.operand();
      left = right ? this.combine(left, isAdjacent ? '+' : operator, right) : left;
    }
    return left;
  }

  private combine(left: CodeValue, operator: string, right: CodeValue): CodeValue {
    if (isComparison(operator)) return OPAQUE;
    if (operator === '||' || operator === 'or') return left;
    if (operator === '%') return this.environment.format(left, right.items ?? [right]);
    this.environment.spend((left.items?.length ?? 0) * COSTS.codeListMember);
    const added = operator === '<<' ? [right] : right.items;
    if (left.items && added) return listOf([...left.items, ...added].slice(0, MAX_LIST_MEMBERS));
    const joined = concat([left.value, right.value]);
    if (operator === '/') {
      this.environment.spend(joined.text.length + COSTS.codeJoin);
      return pathObject(withText(joined, childOf(left.value.text, right.value.text)));
    }
    this.environment.spend(right.value.text.length + COSTS.codeJoin);
    return fromValue(joined);
  }

  private operand(): CodeValue | undefined {
    let current = this.primary();
    while (current) {
      const next = this.tokens[this.at + 1];
      if (this.isMemberOperator(this.peek()) && next?.kind === 'name') {
        this.at += 2;
        current = this.environment.member(current, next.text);
      } else if (this.peek() === '(') {
        current = this.environment.apply(this.functionNamedBy(current), this.bracketed());
      } else if (this.takesBareArguments(current)) {
        current = this.environment.apply(current, this.bareArguments());
      } else if (this.startsBlock()) {
        this.variables.set(this.peek(2) ?? '', current.receiver ?? current);
        return current;
      } else if (this.peek() === '[' && current.name === 'Dir') {
        current = this.environment.apply(this.environment.member(current, 'glob'), this.bracketed());
      } else if (this.peek() === '[' || (this.peek() === '{' && current.name === '$ENV')) {
        current = this.environment.element(current, this.bracketed().items?.[0]);
      } else {
        return this.environment.withoutArguments(current);
      }
    }
    return undefined;
  }

  /** PHP calls the function that a string names. */
  private functionNamedBy(callee: CodeValue): CodeValue {
    const isName = this.language === 'php' && callee.name === undefined && FUNCTION_NAME.test(callee.value.text);
    return isName ? this.environment.global(callee.value.text) : callee;
  }

  /** True when the next token starts the arguments of a known function that is called without brackets. */
  private takesBareArguments(callee: CodeValue): boolean {
    const next = this.tokens[this.at];
    if (!next || this.depth > MAX_DEPTH || isStatementWord(next.text) || !this.environment.knows(callee)) return false;
    if (this.language === 'lua') return next.kind === 'string';
    if (next.kind !== 'symbol') return true;
    if (this.language === 'awk') return isAwkRedirect(next.text);
    // A method that takes a list, and not one whose result is indexed.
    const member = this.tokens[this.at + 1];
    return next.text === '[' && member?.kind === 'string' && !callee.name?.endsWith('.read');
  }

  /** In Ruby's `list.each { |item| … }`, the parameter stands for the list. */
  private startsBlock(): boolean {
    return this.language === 'ruby' && (this.peek() === '{' || this.peek() === 'do') && this.peek(1) === '|';
  }

  private isMemberOperator(text: string | undefined): boolean {
    const dotJoinsText = this.language === 'perl' || this.language === 'php';
    return text === '::' || text === '->' || (text === '.' && !dotJoinsText);
  }

  private primary(): CodeValue | undefined {
    this.environment.spend(COSTS.codeOperand);
    const token = this.tokens[this.at];
    if (!token || (token.kind === 'symbol' && !(token.text in CLOSERS))) return undefined;
    if (token.kind === 'symbol') return this.group();
    this.at++;
    if (token.kind === 'string') return fromValue(this.interpolate(token.pieces));
    if (token.kind === 'words')
      return listOf(split(this.interpolate(token.pieces), /\s+/).slice(0, MAX_LIST_MEMBERS).map(fromValue));
    if (token.kind === 'command') return this.environment.runShell(this.interpolate(token.pieces));
    if (token.kind === 'number') return fromValue(literal(token.text));
    return this.variables.get(token.text) ?? this.environment.global(token.text);
  }

  private group(): CodeValue {
    const opener = this.peek();
    const targets = opener === '(' ? this.assignedNames() : [];
    if (targets.length > 0) return this.assignEach(targets);
    const group = this.bracketed();
    const [first, second] = group.items ?? [];
    return opener === '(' && first && !second ? first : group;
  }

  /** Steps over Perl's `($a, $b) =`, and returns the names. */
  private assignedNames(): string[] {
    const names: string[] = [];
    for (let offset = 1; this.tokens[this.at + offset]?.kind === 'name'; offset += 2) {
      names.push(this.peek(offset) ?? '');
      if (this.peek(offset + 1) === ',') continue;
      if (this.peek(offset + 1) !== ')' || this.peek(offset + 2) !== '=') break;
      this.at += offset + 3;
      return names;
    }
    return [];
  }

  private assignEach(names: readonly string[]): CodeValue {
    const source = this.expression() ?? OPAQUE;
    for (const [at, name] of names.entries()) this.variables.set(name, source.items?.[at] ?? madeFrom(source));
    return source;
  }

  /** Reads from an opening bracket to its match: arguments, a list, an object or a block. */
  private bracketed(): CodeValue {
    const opener = this.tokens[this.at++]?.text ?? '';
    const items: CodeValue[] = [];
    const fields = new Map<string, CodeValue>();
    while (this.at < this.tokens.length && !this.accept(CLOSERS[opener] ?? '')) {
      const key = this.keyHere();
      const item = this.statement();
      if (item && key !== undefined) fields.set(key, item);
      else if (item) items.push(item);
    }
    return listOf(items, fields.size > 0 ? fields : undefined);
  }

  /** Steps over `name:` or `'name' =>`, and returns the name. */
  private keyHere(): string | undefined {
    const token = this.tokens[this.at];
    const separator = this.peek(1);
    if (!token || token.kind === 'symbol' || (separator !== ':' && separator !== '=>')) return undefined;
    this.at += 2;
    return token.kind === 'string' ? this.interpolate(token.pieces).text : token.text;
  }

  private bareArguments(): CodeValue {
    const items: CodeValue[] = [];
    do {
      const item = this.expression();
      if (item) items.push(item);
    } while (this.accept(','));
    const operator = this.peek() ?? '';
    if (this.language !== 'awk' || !isAwkRedirect(operator)) return listOf(items);
    this.at++;
    const destination = this.expression();
    return listOf(items, destination && new Map([[operator, destination]]));
  }

  private embedded(tokens: readonly Token[]): Value {
    const reader = new CodeReader(tokens, this.environment, this.variables, this.depth + 1);
    return reader.statements().value;
  }

  private interpolate(pieces: readonly Piece[]): Value {
    const value = concat(pieces.map((piece) => ('text' in piece ? literal(piece.text) : this.embedded(piece.tokens))));
    this.environment.spend(value.text.length);
    // An unknown part came from the shell, and holds whatever the shell put into the code.
    const secret =
      value.text.includes(UNKNOWN) && originOf(this.environment.code, 'key', 'config', 'token', 'environment');
    return secret ? withOrigin(value, secret) : value;
  }
}
