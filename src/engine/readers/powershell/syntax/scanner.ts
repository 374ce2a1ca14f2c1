import { Cursor } from '../../../cursor.ts';
import { LimitReached } from '../../../interpreter/analysis.ts';
import type { Expression, Statement, Text } from './tree.ts';

export class ParseError extends Error {}

const MAX_DEPTH = 150;
/** PowerShell takes typographic quotes for plain ones. */
const SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b";
const DOUBLE_QUOTES = '"\u201c\u201d\u201e';
const BLANKS = /(?:[^\S\r\n]+|`\r?\n|<#[\s\S]*?(?:#>|$)|#[^\r\n]*)*/y;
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

/** Reads the smallest pieces of PowerShell: blanks, variables, strings and bare words. */
export abstract class Scanner extends Cursor {
  private depth = 0;

  constructor(
    text: string,
    private readonly spend: (characters: number) => void,
  ) {
    super(text);
  }

  /** Reads statements up to, and over, the closing character. */
  protected abstract statementsUntil(closer: string): Statement[];

  protected get next(): string {
    return this.text.charAt(this.at);
  }

  protected fail(problem: string): never {
    throw new ParseError(problem);
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new LimitReached('it nests too deeply');
    this.spend(60);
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
    const quotes = SINGLE_QUOTES.includes(this.text.charAt(this.at++)) ? SINGLE_QUOTES : DOUBLE_QUOTES;
    const parts = new Parts();
    for (;;) {
      if (this.next === '') this.fail('a string is not closed');
      if (!quotes.includes(this.next)) this.readCharacter(parts, quotes === DOUBLE_QUOTES);
      else if (++this.at < this.text.length && quotes.includes(this.next)) parts.add(this.text.charAt(this.at++));
      else return { type: 'text', parts: parts.all };
    }
  }

  protected hereString(): Text | undefined {
    const quote = this.take(HERE_STRING_START)?.[1];
    if (!quote) return undefined;
    const parts = new Parts();
    if (this.accept(`${quote}@`)) return { type: 'text', parts: [] };
    while (!this.accept(`\n${quote}@`) && !this.accept(`\r\n${quote}@`)) {
      if (this.next === '') this.fail('a here-string is not closed');
      this.readCharacter(parts, quote === '"');
    }
    return { type: 'text', parts: parts.all };
  }

  /** An argument without quotes around it. Quotes, variables and backticks within it still work; a backslash is plain. */
  protected bareWord(): Text {
    const parts = new Parts();
    const start = this.at;
    while (!this.isAtWordEnd && !this.peek(/`\r?\n/y)) {
      if (this.isAtQuote) for (const part of this.quotedString().parts) parts.add(part);
      else this.readCharacter(parts, true, true);
    }
    if (this.at === start) this.fail(`unexpected "${this.next}"`);
    return { type: 'text', parts: parts.all };
  }

  private readCharacter(parts: Parts, expands: boolean, isBare = false): void {
    const character = this.text.charAt(this.at++);
    if (expands && character === '`') {
      const escaped = this.text.charAt(this.at++);
      // Versions differ on which escapes a bare word has, so each is taken for its plain letter.
      parts.add(isBare ? escaped : (ESCAPES[escaped] ?? escaped));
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

class Parts {
  readonly all: (string | Expression)[] = [];

  add(part: string | Expression): void {
    const last = this.all.at(-1);
    if (typeof part === 'string' && typeof last === 'string') this.all[this.all.length - 1] = last + part;
    else this.all.push(part);
  }
}
