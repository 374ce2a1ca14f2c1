import { Cursor } from '../../../cursor.ts';
import { decodeEscapes } from '../../../interpreter/format.ts';

/** A string literal is a run of plain text and embedded code. */
export type Piece = { readonly text: string } | { readonly tokens: readonly Token[] };

/** A `command` is a string that the language runs in a shell, and `words` is one that it splits into a list. */
export type QuotedKind = 'string' | 'command' | 'words';

export type Token =
  | { readonly kind: 'name' | 'number' | 'symbol'; readonly text: string }
  | { readonly kind: QuotedKind; readonly text: ''; readonly pieces: readonly Piece[] };

export interface Lexed {
  readonly tokens: readonly Token[];
  /** Set when the text was not understood, so that the tokens may have code and strings the wrong way round. */
  readonly problem?: string;
}

/** How one piece of quoted text is read. */
export interface Quoting {
  readonly kind?: QuotedKind;
  /** `embedding` text takes escapes and code, `escaping` text only escapes, and `plain` text only escaped quotes. */
  readonly style: 'embedding' | 'escaping' | 'plain';
}

export const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const QUOTE_CLOSERS: Readonly<Record<string, string>> = { ...CLOSERS, '<': '>' };

const BLANKS = /[ \t\r\uFEFF]+|\\\r?\n/y;
const NAME = /\$\w*|@?[A-Za-z_]\w*/y;
const NUMBER = /\d\w*/y;
const SYMBOL = /=>|->|::|\.\.|>>|<<|[=!<>]==?|=~|[+.]=|&&|\|\||[\s\S]/y;
const LINE = /[^\n]*\n?/y;
const REGEX_FLAGS = /[a-z]*/y;
const ESCAPED_PUNCTUATION = /\\([^\w\\])|\\\\/g;
/** Strings inside code inside strings. */
const MAX_EMBEDDING = 16;

/** Splits code into tokens, dropping comments. A language adds its own quoting. What it does not know is a symbol. */
export abstract class Lexer extends Cursor {
  protected tokens: Token[] = [];
  protected problem: string | undefined;
  /** Where the code goes on after this line, once here-documents have taken the lines below it. */
  private afterDocuments: number | undefined;
  private embedding = 0;

  /** Reads a comment or anything else of the language's own that starts here. Returns false if nothing does. */
  protected abstract readOwnSyntax(): boolean;

  /** Reads the code that starts here inside a string, if any does. */
  protected readEmbedded(): readonly Token[] | undefined {
    return undefined;
  }

  run(): Lexed {
    const tokens = this.readCode();
    return { tokens, problem: this.problem };
  }

  /** Reads to the end, or past the `closer` of a bracket that is already open. */
  protected readCode(closer?: string): Token[] {
    const outer = this.tokens;
    const tokens: Token[] = [];
    const expected = closer ? [closer] : [];
    this.tokens = tokens;
    if (++this.embedding > MAX_EMBEDDING) this.giveUp('its strings nest too deeply');
    while (this.at < this.text.length) {
      if (this.take(BLANKS) || this.readOwnSyntax()) continue;
      const token = this.readPlainToken();
      const opened = token.kind === 'symbol' ? CLOSERS[token.text] : undefined;
      if (opened) expected.push(opened);
      else if (')]}'.includes(token.text) && expected.pop() !== token.text)
        this.problem ??= 'its brackets do not match';
      if (closer && expected.length === 0) break;
      tokens.push(token);
    }
    if (expected.length > 0) this.problem ??= 'a bracket is not closed';
    this.embedding--;
    this.tokens = outer;
    return tokens;
  }

  private readPlainToken(): Token {
    const name = this.take(NAME)?.[0];
    if (name) return { kind: 'name', text: name };
    const number = this.take(NUMBER)?.[0];
    if (number) return { kind: 'number', text: number };
    const symbol = this.take(SYMBOL)?.[0] ?? '';
    if (symbol === '\n') this.skipDocuments();
    return { kind: 'symbol', text: symbol };
  }

  protected skipDocuments(): void {
    this.at = Math.max(this.at, this.afterDocuments ?? 0);
    this.afterDocuments = undefined;
  }

  protected get char(): string {
    return this.text.charAt(this.at);
  }

  protected get isAtLineStart(): boolean {
    return this.at === 0 || this.text[this.at - 1] === '\n';
  }

  /** True where a value is due, so that `/` starts a pattern and does not divide. */
  protected expectsOperand(isKeyword: (name: string) => boolean): boolean {
    const previous = this.tokens.at(-1);
    if (previous?.kind === 'name') return isKeyword(previous.text);
    const endsIncrement = /^(?:\+\+|--)$/.test(`${this.tokens.at(-2)?.text}${previous?.text}`);
    return !previous || (previous.kind === 'symbol' && !')]}'.includes(previous.text) && !endsIncrement);
  }

  protected add(token: Token): true {
    this.tokens.push(token);
    return true;
  }

  /** Adds a value that matters only in that it is not code, such as a pattern. */
  protected addInert(): true {
    return this.add({ kind: 'number', text: '' });
  }

  private giveUp(problem: string): void {
    this.problem ??= problem;
    this.at = this.text.length;
  }

  /** Returns the text up to `closer`, and steps past that. */
  protected readUntil(closer: string): string {
    const found = this.text.indexOf(closer, this.at);
    const body = this.text.slice(this.at, found < 0 ? undefined : found);
    this.at += body.length + closer.length;
    if (found < 0) this.giveUp(`${closer.trim()} is missing`);
    return body;
  }

  private readLine(): string {
    return this.take(LINE)?.[0] ?? '';
  }

  /** Steps over lines, up to and with the first that matches. */
  protected skipLinesThrough(last: RegExp): true {
    let isLast = false;
    while (!isLast && this.at < this.text.length) isLast = last.test(this.readLine());
    return true;
  }

  /** Adds the string whose opening delimiter is next. */
  protected addQuoted({ kind = 'string', style }: Quoting): true {
    return this.add({ kind, text: '', pieces: this.readDelimited(style) });
  }

  /** Steps over the pattern whose opening delimiter is next, and its flags. */
  protected addPattern(style: Quoting['style']): true {
    this.readDelimited(style);
    this.take(REGEX_FLAGS);
    return this.addInert();
  }

  /** Reads from the opening delimiter that is next. Brackets nest. */
  protected readDelimited(style: Quoting['style']): Piece[] {
    const opener = this.text.charAt(this.at++);
    return this.readPieces(style, opener, QUOTE_CLOSERS[opener] ?? opener);
  }

  /**
   * Adds a here-document, whose text starts on the next line that no other has taken. `endOf` gives the length of the
   * terminator in a line that holds it.
   */
  protected addDocument({ kind = 'string', style }: Quoting, endOf: (line: string) => number | undefined): true {
    const resumeAt = this.at;
    if (this.afterDocuments === undefined) this.readLine();
    else this.at = this.afterDocuments;
    const start = this.at;
    let end: number | undefined;
    while (end === undefined && this.at < this.text.length) {
      const lineStart = this.at;
      const length = endOf(this.readLine());
      if (length !== undefined) [end, this.at] = [lineStart, lineStart + length];
    }
    if (end === undefined) this.problem ??= 'a here-document is not closed';
    const afterDocument = this.at;
    const body = this.text.slice(start, end);
    const pieces = style === 'plain' ? [{ text: body }] : this.inText(body, () => this.readPieces(style));
    [this.at, this.afterDocuments] = [resumeAt, afterDocument];
    return this.add({ kind, text: '', pieces });
  }

  /** Runs `read` on another text. */
  protected inText<Result>(inner: string, read: () => Result): Result {
    const { text, at, afterDocuments } = this;
    [this.text, this.at, this.afterDocuments] = [inner, 0, undefined];
    const result = read();
    [this.text, this.at, this.afterDocuments] = [text, at, afterDocuments];
    return result;
  }

  /** With no delimiters, it reads to the end. */
  protected readPieces(style: Quoting['style'], opener?: string, closer?: string): Piece[] {
    const pieces: Piece[] = [];
    let start = this.at;
    const addText = (end: number): void => {
      pieces.push({ text: decode(this.text.slice(start, end), style, closer) });
    };
    let depth = 1;
    while (this.at < this.text.length) {
      const { at, char } = this;
      if (char === closer && --depth === 0) break;
      if (char === opener && char !== closer) depth++;
      const tokens = style === 'embedding' && char !== closer ? this.readEmbedded() : undefined;
      if (tokens) {
        addText(at);
        pieces.push({ tokens });
        start = this.at;
      } else {
        this.at += char === '\\' ? 2 : 1;
      }
    }
    if (closer && depth > 0) this.problem ??= 'a quote is not closed';
    addText(this.at++);
    return pieces;
  }
}

function decode(text: string, style: Quoting['style'], closer: string | undefined): string {
  if (style !== 'plain') return decodeEscapes(text.replace(ESCAPED_PUNCTUATION, (pair, char?: string) => char ?? pair));
  return text.replace(ESCAPED_PUNCTUATION, (pair, char = '\\') => (char === closer || char === '\\' ? char : pair));
}

/** How Ruby, Perl and PHP read each of their quotes. */
export const SCRIPT_QUOTES: Readonly<Record<string, Quoting>> = {
  '"': { style: 'embedding' },
  "'": { style: 'plain' },
  '`': { kind: 'command', style: 'embedding' },
};
