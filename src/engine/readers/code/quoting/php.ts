import { Lexer, SCRIPT_QUOTES, type Token } from './lexer.ts';

/** A comment ends with its line, or with the tag that ends the code. */
const COMMENT = /(?:#(?!\[)|\/\/)(?:(?!\?>).)*/y;
const BLOCK_COMMENT = /\/\*/y;
/** The page before the first piece of code. Code given with `-r` has no tags. */
const FIRST_PAGE = /(?:#!.*\n)?\s*(?=<)/y;
const END_TAG = /\?>/y;
const PAGE = /[\s\S]*?(?:<\?(?:php\b|=)?|$)/iy;
const DOCUMENT = /<<< *(["']?)(\w+)\1/y;
const FUNCTION_NAME = /[A-Za-z_]\w*(?= *\()/y;
const EMBEDDED_VARIABLE = /\$\{(\w+)\}|(\$[A-Za-z_]\w*)/y;
const EMBEDDED_CODE = /\{(?=\$)/y;

export class PhpLexer extends Lexer {
  protected readOwnSyntax(): boolean {
    if ((this.at === 0 && this.take(FIRST_PAGE)) || this.take(END_TAG)) {
      this.take(PAGE);
      return this.add({ kind: 'symbol', text: ';' });
    }
    if (this.take(COMMENT)) return true;
    if (this.take(BLOCK_COMMENT)) {
      this.readUntil('*/');
      return true;
    }
    const quoting = SCRIPT_QUOTES[this.char];
    if (quoting) return this.addQuoted(quoting);
    // `@` only silences a call's warnings, and a function's name may be in any case.
    if (this.char === '@') return this.add({ kind: 'symbol', text: this.text.charAt(this.at++) });
    const isMethod = this.tokens.at(-1)?.text === '->' || this.tokens.at(-1)?.text === '::';
    const name = isMethod ? undefined : this.take(FUNCTION_NAME)?.[0];
    return name ? this.add({ kind: 'name', text: name.toLowerCase() }) : this.readDocument();
  }

  protected override readEmbedded(): readonly Token[] | undefined {
    if (this.take(EMBEDDED_CODE)) return this.readCode('}');
    const [whole, braced, plain] = this.take(EMBEDDED_VARIABLE) ?? [];
    return whole ? [{ kind: 'name', text: plain ?? `$${braced}` }] : undefined;
  }

  /** The statement goes on after the terminator, on the same line. */
  private readDocument(): boolean {
    const [, quote, terminator] = this.take(DOCUMENT) ?? [];
    if (!terminator) return false;
    const endOf = (line: string): number | undefined => {
      const [start = '', word] = /^[ \t]*(\w+)/.exec(line) ?? [];
      return word === terminator ? start.length : undefined;
    };
    this.addDocument({ style: quote === "'" ? 'plain' : 'embedding' }, endOf);
    this.skipDocuments();
    return true;
  }
}
