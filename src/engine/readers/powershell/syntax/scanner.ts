import { Cursor } from '../../../cursor.ts';
import { COSTS, LimitReached } from '../../../interpreter/limits.ts';
import type { Expression, Statement, Text } from './tree.ts';

export class ParseError extends Error {}

const MAX_DEPTH = 150;
/** PowerShell takes typographic quotes for plain ones. */
const SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b";
const DOUBLE_QUOTES = '"\u201c\u201d\u201e';
/** Spaces, continued lines and comments. */
const BLANKS = /(?:[^\S\r\n]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#[^\r\n]*)*/y;
/** A name in braces, or a plain one with an optional scope or drive: `env:PATH`. */
const VARIABLE = /\{([^}]{1,500})\}|((?:[\p{L}\d_?]+:(?!:))?[\p{L}\d_?]+|[$^])/uy;
const HERE_STRING_START = /@(["'])[ \t]*\r?\n/y;
const ENDS_WORD = /[\s(){},;|&]/;
const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  0: '',
  a: '',
  b: '',
  e: '',
  f: '',
  v: '',
};

/** Where a character stands: in single quotes, in double quotes, or in a word without any. */
type Quoting = 'verbatim' | 'expandable' | 'bare';

/** Reads the smallest pieces of PowerShell: blanks, variables, strings and bare words. */
export abstract class Scanner extends Cursor {
  private depth = 0;

  constructor(
    text: string,
    private readonly spend: (cost: number) => void,
  ) {
    super(text);
  }

  /** Reads statements up to, and over, the closing character. */
  protected abstract statementsUntil(closer: string): Statement[];

  protected get next(): string {
    return this.text.charAt(this.at);
  }

  /** Steps over one character, and returns it. */
  protected advance(): string {
    return this.text.charAt(this.at++);
  }

  protected fail(problem: string): never {
    throw new ParseError(problem);
  }

  /** Reads one node of the tree, counting it and its depth against the limits. */
  protected nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new LimitReached('it nests too deeply');
    this.spend(COSTS.powerShellNode);
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  protected accept(text: string): boolean {
    const isNext = this.text.startsWith(text, this.at);
    if (isNext) this.at += text.length;
    return isNext;
  }

  protected expect(text: string): void {
    this.skipLines();
    if (!this.accept(text)) this.fail(`missing "${text}"`);
  }

  protected skipBlanks(): void {
    this.take(BLANKS);
  }

  protected skipLines(): void {
    do this.skipBlanks();
    while (this.accept('\n') || this.accept('\r'));
  }

  protected get isAtWordEnd(): boolean {
    return this.next === '' || ENDS_WORD.test(this.next);
  }

  protected get isAtQuote(): boolean {
    return this.next !== '' && (SINGLE_QUOTES + DOUBLE_QUOTES).includes(this.next);
  }

  /** After a `$` or `@`. */
  protected variableName(): string | undefined {
    const match = this.take(VARIABLE);
    return match?.[1] ?? match?.[2];
  }

  protected quotedString(): Text {
    const isVerbatim = SINGLE_QUOTES.includes(this.advance());
    const quotes = isVerbatim ? SINGLE_QUOTES : DOUBLE_QUOTES;
    const isAtOwnQuote = (): boolean => this.next !== '' && quotes.includes(this.next);
    const parts = new Parts();
    for (;;) {
      if (this.next === '') this.fail('a string is not closed');
      if (!isAtOwnQuote()) {
        this.readCharacter(parts, isVerbatim ? 'verbatim' : 'expandable');
        continue;
      }
      this.advance();
      // A doubled quote stands for one.
      if (!isAtOwnQuote()) return { type: 'text', parts: parts.all };
      parts.add(this.advance());
    }
  }

  protected hereString(): Text | undefined {
    const quote = this.take(HERE_STRING_START)?.[1];
    if (!quote) return undefined;
    const parts = new Parts();
    if (this.accept(`${quote}@`)) return { type: 'text', parts: [] };
    while (!this.accept(`\n${quote}@`) && !this.accept(`\r\n${quote}@`)) {
      if (this.next === '') this.fail('a here-string is not closed');
      this.readCharacter(parts, quote === '"' ? 'expandable' : 'verbatim');
    }
    return { type: 'text', parts: parts.all };
  }

  /** An argument without quotes around it. Quotes, variables and backticks within it still work; a backslash is plain. */
  protected bareWord(): Text {
    const parts = new Parts();
    const start = this.at;
    while (!this.isAtWordEnd && !this.peek(/`\r?\n/y)) {
      if (this.isAtQuote) for (const part of this.quotedString().parts) parts.add(part);
      else this.readCharacter(parts, 'bare');
    }
    if (this.at === start) this.fail(`unexpected "${this.next}"`);
    return { type: 'text', parts: parts.all };
  }

  private readCharacter(parts: Parts, quoting: Quoting): void {
    const expands = quoting !== 'verbatim';
    const character = this.advance();
    if (expands && character === '`') {
      const escaped = this.advance();
      // Versions differ on which escapes a bare word has, so each is taken for its plain letter.
      parts.add(quoting === 'bare' ? escaped : (ESCAPES[escaped] ?? escaped));
    } else if (expands && character === '$') {
      parts.add(this.embedded() ?? '$');
    } else {
      parts.add(character);
    }
  }

  private embedded(): Expression | undefined {
    if (this.accept('(')) return { type: 'group', statements: this.statementsUntil(')') };
    const name = this.variableName();
    return name === undefined ? undefined : { type: 'variable', name };
  }
}

/** The parts of a string, with plain text that stands side by side joined. */
class Parts {
  readonly all: (string | Expression)[] = [];

  add(part: string | Expression): void {
    const last = this.all.at(-1);
    if (typeof part === 'string' && typeof last === 'string') this.all[this.all.length - 1] = last + part;
    else this.all.push(part);
  }
}
