import type { Language } from '../../../model/tool-call.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import {
  concat,
  literal,
  originOf,
  split,
  unknown,
  type Value,
  withOrigin,
  withText,
} from '../../interpreter/value.ts';
import { childOf, UNKNOWN } from '../../paths/resolve.ts';
import { oneOf } from '../../word-lists.ts';
import { readUnparsed } from '../unparsed.ts';
import { CodeEnvironment, isAwkRedirect } from './code-environment.ts';
import type { CodeValue } from './code-value.ts';
import { fromValue, listOf, MAX_LIST_MEMBERS, madeFrom, OPAQUE, pathObject } from './code-value.ts';
import { functionsOf } from './functions/index.ts';
import { CLOSERS, type Piece, type Token, tokenize } from './tokens.ts';

/** Brackets nested deeper than this are stepped over; what is inside is still read as statements. */
const MAX_DEPTH = 100;
/** How many tokens ahead to look for the `in` or `of` of a loop, and for the `=>` of a callback. */
const LOOP_HEADER_TOKENS = 10;
const CALLBACK_HEADER_TOKENS = 7;

const isComparison = oneOf('== === != !== < <= >= =~ in');
/** Operators that join texts or paths, fill in a format, or give a fallback. */
const isValueOperator = oneOf('+ . .. / % || or');
const isAssigning = oneOf('= += .= <<');
const isSkippedPrefix = oneOf('await new my our local const let var return with if not !');

/** Reads inline code for what it does with files, processes and the network. It follows values, not control flow. */
export function readCode(
  analysis: Analysis,
  context: ProcessContext,
  language: Language,
  code: Value,
  args: readonly Value[],
): void {
  analysis.step(context.depth);
  analysis.spend(code.text.length * COSTS.parsedCharacter);
  const invocation = new Invocation(analysis, context, language, args);
  const environment = new CodeEnvironment(invocation, language, code, functionsOf(language));
  const { tokens, problem } = tokenize(code.text, language);
  new CodeReader(tokens, environment, new Map()).statements();
  if (problem) readUnparsed(invocation, code.text, problem);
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
      if (name === '*') this.environment.openModules.push(module);
      this.variables.set(alias, { value: unknown(), name: module + name });
    } while (this.accept(','));
  }

  /** Steps over `for name in list`, and lets the name stand for the whole list. */
  private readLoop(): void {
    const header = this.tokens.slice(this.at, this.at + LOOP_HEADER_TOKENS).map(({ text }) => text);
    const keywordAt = header.findIndex((text) => text === 'in' || text === 'of');
    this.at += Math.max(keywordAt, 0) + 1;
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
      if (operator === 'as') {
        this.variables.set(this.peek(1) ?? '', left);
        this.at += 2;
        continue;
      }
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
        this.bindCallbackParameter(current.receiver);
        current = this.environment.apply(current, this.bracketed());
      } else if (this.peek() === '[' || (this.peek() === '{' && current.name === '$ENV')) {
        current = this.environment.element(current, this.bracketed().items?.[0]);
      } else if (this.depth <= MAX_DEPTH && this.environment.takesBareArguments(current, this.tokens[this.at])) {
        current = this.environment.apply(current, this.bareArguments());
      } else {
        return this.environment.withoutArguments(current);
      }
    }
    return undefined;
  }

  /** In `list.forEach(item => …)` and `promise.then(result => …)`, the parameter stands for the receiver. */
  private bindCallbackParameter(receiver: CodeValue | undefined): void {
    const following = this.tokens.slice(this.at + 1, this.at + 1 + CALLBACK_HEADER_TOKENS);
    const arrowAt = following.findIndex(({ text }) => text === '=>');
    const parameter = following.slice(0, Math.max(arrowAt, 0)).findLast(({ kind }) => kind === 'name');
    if (receiver && parameter && this.language === 'javascript')
      this.variables.set(parameter.text, { ...receiver, name: undefined });
  }

  private isMemberOperator(text: string | undefined): boolean {
    const dotJoinsText = this.language === 'perl' || this.language === 'php';
    return text === '::' || text === '->' || text === '?.' || (text === '.' && !dotJoinsText);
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
    const group = this.bracketed();
    if (opener === '{' && this.accept('=')) this.destructure(group, this.expression());
    if (opener === '{' && this.accept('from')) this.destructure(group, this.environment.module(this.expression()));
    const [first, second] = group.items ?? [];
    return opener === '(' && first && !second ? first : group;
  }

  /** `const { rm, exec: run } = require(…)` */
  private destructure({ items = [], fields }: CodeValue, source: CodeValue | undefined): void {
    if (!source) return;
    for (const { name } of items) if (name) this.variables.set(name, this.environment.member(source, name));
    for (const [key, { name }] of fields ?? [])
      if (name) this.variables.set(name, this.environment.member(source, key));
  }

  /** Reads from an opening bracket to its match: arguments, a list, an object or a block. */
  private bracketed(): CodeValue {
    const opener = this.tokens[this.at++]?.text ?? '';
    const items: CodeValue[] = [];
    const fields = new Map<string, CodeValue>();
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
    const result = secret ? withOrigin(value, secret) : value;
    const isAwkCommand = this.language === 'awk' && this.peek() === '|' && this.peek(1) === 'getline';
    return isAwkCommand ? madeFrom(this.environment.runShell(result)).value : result;
  }
}
