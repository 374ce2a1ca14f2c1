import { oneOf } from '../../../word-lists.ts';
import { Lexer, type Quoting, SCRIPT_QUOTES, type Token } from './lexer.ts';

const isKeyword = oneOf('if elsif unless while until when in and or not then else do return puts print p');
const COMMENT = /#.*/y;
const BLOCK_COMMENT = /=begin\b/y;
const DATA_SECTION = /__END__\r?$[\s\S]*/my;
const DOCUMENT = /<<([~-]?)(?:(["'`])([^"'`\n]+)\2|([A-Za-z_]\w*))/y;
const PERCENT_LITERAL = /%([qQwWiIrsx]?)(?=[^\w\s=])/y;
/** A global such as `$'`, a character such as `?"`, and an operator's name as in `:/` or `def /`. */
const PUNCTUATION_GLOBAL = /\$[^\w\s]/y;
const CHARACTER = /\?\\?[^\w\s](?!\w)/y;
const OPERATOR_NAME = /(?::|\.|def )[/%`](?=[\s(),])/y;
const SYMBOL = /:(\w+)/y;
const SPLAT = /\*(?=[\w%[@$])/y;
const EMBEDDED_CODE = /#\{/y;

const PERCENT_QUOTING: Readonly<Record<string, Quoting>> = {
  '': { style: 'embedding' },
  Q: { style: 'embedding' },
  q: { style: 'plain' },
  s: { style: 'plain' },
  w: { kind: 'words', style: 'plain' },
  i: { kind: 'words', style: 'plain' },
  W: { kind: 'words', style: 'embedding' },
  I: { kind: 'words', style: 'embedding' },
  x: { kind: 'command', style: 'embedding' },
};

export class RubyLexer extends Lexer {
  /** Names that have been assigned to. Ruby itself tells `a /2` from `f /x/` by them. */
  private readonly variables = new Set<string>();

  protected readOwnSyntax(): boolean {
    if (this.take(COMMENT)) return true;
    if (this.isAtLineStart && this.take(DATA_SECTION)) return true;
    if (this.isAtLineStart && this.take(BLOCK_COMMENT)) return this.skipLinesThrough(/^=end\b/);
    const quoting = SCRIPT_QUOTES[this.char];
    if (quoting) return this.addQuoted(quoting);
    if (this.take(PUNCTUATION_GLOBAL)) return this.add({ kind: 'name', text: '$' });
    if (this.take(OPERATOR_NAME)) return this.addInert();
    const symbol =
      this.text[this.at - 1] === ':' || !this.expectsOperand(isKeyword) ? undefined : this.take(SYMBOL)?.[1];
    if (symbol) return this.add({ kind: 'string', text: '', pieces: [{ text: symbol }] });
    const previous = this.tokens.at(-1);
    if (this.char === '=' && previous?.kind === 'name') this.variables.add(previous.text);
    return '/%<?*'.includes(this.char) && this.startsValue() && this.readLiteral();
  }

  protected override readEmbedded(): readonly Token[] | undefined {
    return this.take(EMBEDDED_CODE) ? this.readCode('}') : undefined;
  }

  /** A method's first argument has a blank before it, and none after its first character. */
  private startsValue(): boolean {
    if (this.expectsOperand(isKeyword)) return true;
    const previous = this.tokens.at(-1);
    const isMethod = previous?.kind === 'name' && /^[a-z_]/.test(previous.text) && !this.variables.has(previous.text);
    return (
      isMethod && this.char !== '?' && this.text[this.at - 1] === ' ' && /[^\s=]/.test(this.text.charAt(this.at + 1))
    );
  }

  private readLiteral(): boolean {
    if (this.char === '/') return this.addPattern('embedding');
    // A list is spread wherever it is an argument, so the star adds nothing.
    const isSplat = this.take(SPLAT) !== null;
    if (this.take(CHARACTER)) return this.addInert();
    const letter = this.take(PERCENT_LITERAL)?.[1];
    if (letter !== undefined) {
      const quoting = PERCENT_QUOTING[letter];
      return quoting ? this.addQuoted(quoting) : this.addPattern('embedding');
    }
    const document = this.tokens.at(-1)?.text === 'class' ? null : this.take(DOCUMENT);
    if (!document) return isSplat;
    const [, indents, quote = '"', quoted, bare] = document;
    const endOf = (line: string): number | undefined =>
      (indents ? line.trim() : line.trimEnd()) === (quoted ?? bare) ? line.length : undefined;
    return this.addDocument(SCRIPT_QUOTES[quote] ?? { style: 'embedding' }, endOf);
  }
}
