import { oneOf } from '../../../word-lists.ts';
import { CLOSERS, Lexer, type Quoting, SCRIPT_QUOTES, type Token } from './lexer.ts';

const isKeyword = oneOf(`
  if elsif unless while until when and or not xor return split grep map join push print say unlink x eq ne cmp`);
const COMMENT = /#.*/y;
const POD = /=[a-z]/y;
const DATA_SECTION = /__(?:END|DATA)__\b[\s\S]*/y;
const FORMAT = /format(?: +\w+)? *= *\r?\n/y;
const DOCUMENT = /<<(~?)(?: *(["'`])([^"'`\n]*)\2|\\?([A-Za-z_]\w*))/y;
/** After a blank, `#` starts a comment. Before `=>` or a closing brace, the word is a key. */
const QUOTE_OPERATOR = /(q[qwxr]?|m|s|tr|y)(?:(?=#)|\s*(?=[^\w\s#;)}])(?!=>))/y;
/** `$#list`, `$'`, `$"`, `$/` and their like. */
const PUNCTUATION_VARIABLE = /\$#\w*|\$\$(?![\w{$])|\$[^\w\s{$]|\*["'`](?= *[=;,}])/y;
const SIGIL_NAME = /[%&*][A-Za-z_]\w*/y;
/** `($;$)`, whose last two characters are no variable. */
const PROTOTYPE = /\((?:[$@%&*;\\[\]+ ]|(?<![$@])_){0,40}\$\)/y;
const FILE_TEST = /-[sy]\b(?= *[$"'_(])/y;
const FILE_GLOB = /<(?=[^\s<>]{0,200}[*/])([^\s<>=;()]{1,200})>/y;
const PROGRAM_BLOCK = /\{([^{}]{1,200})\}\s{0,20}(?:"[^"]{0,200}"|'[^']{0,200}'|\$\w+)/y;
const BETWEEN_PARTS = /(?:\s|#.*\n)*/y;
const FLAGS = /[a-z]*/y;
const EMBEDDED_VARIABLE = /\$ENV\{["']?(\w+)["']?\}|\$\{(\w+)\}|(\$[A-Za-z_]\w*)/y;
const EMBEDDED_CODE = /@\{(?=\[)|\$\{(?=\\)/y;

const OPERATOR_QUOTING: Readonly<Record<string, Quoting>> = {
  q: { style: 'plain' },
  qq: { style: 'embedding' },
  qw: { kind: 'words', style: 'plain' },
  qx: { kind: 'command', style: 'embedding' },
};

export class PerlLexer extends Lexer {
  protected readOwnSyntax(): boolean {
    if (this.take(COMMENT) || this.take(DATA_SECTION)) return true;
    if (this.isAtLineStart && this.peek(POD)) return this.skipLinesThrough(/^=cut\b/);
    if (this.isAtLineStart && this.take(FORMAT)) return this.skipLinesThrough(/^\.\s*$/);
    const quoting = SCRIPT_QUOTES[this.char];
    if (quoting) return this.addQuoted(quoting);
    if (this.take(PROTOTYPE)) return true;
    if (this.readProgramBlock()) return true;
    if (this.take(PUNCTUATION_VARIABLE)) return this.add({ kind: 'name', text: '$' });
    if (this.take(FILE_TEST)) return this.addInert();
    const name = this.text[this.at - 1] === '&' ? undefined : this.take(SIGIL_NAME)?.[0];
    if (name) return this.add({ kind: 'name', text: name.startsWith('%') ? name : name.slice(1) });
    return this.readQuoteOperator() || this.readDocument() || this.readPatternOrGlob();
  }

  protected override readEmbedded(): readonly Token[] | undefined {
    if (this.take(EMBEDDED_CODE)) return this.readCode('}');
    const [whole, key, braced, plain] = this.take(EMBEDDED_VARIABLE) ?? [];
    if (!whole) return undefined;
    if (!key) return [{ kind: 'name', text: plain ?? `$${braced}` }];
    return [
      { kind: 'name', text: '$ENV' },
      { kind: 'symbol', text: '->' },
      { kind: 'name', text: key },
    ];
  }

  /** `system {"sh"} "name", …` runs the block's program, and the first word only names the process. */
  private readProgramBlock(): boolean {
    const names = this.tokens.slice(-2).map(({ text }) => text);
    const caller = names.at(-1) === '(' ? names[0] : names.at(-1);
    const program = caller === 'system' || caller === 'exec' ? this.take(PROGRAM_BLOCK)?.[1] : undefined;
    if (!program) return false;
    for (const token of this.inText(program, () => this.readCode())) this.add(token);
    return true;
  }

  private readQuoteOperator(): boolean {
    const previous = this.tokens.at(-1)?.text;
    const isName = previous === '->' || previous === '::' || previous === 'sub';
    const operator = isName ? undefined : this.take(QUOTE_OPERATOR)?.[1];
    if (!operator) return false;
    const quoting = OPERATOR_QUOTING[operator];
    if (quoting) return this.addQuoted(quoting);
    if (operator === 'm' || operator === 'qr') return this.addPattern('plain');

    // The second part opens with the delimiter that closed the first, unless that was a bracket.
    const isBracketed = this.char in CLOSERS || this.char === '<';
    this.readDelimited('plain');
    if (isBracketed) this.take(BETWEEN_PARTS);
    else this.at--;
    const start = this.at + 1;
    this.readDelimited('plain');
    const replacement = this.text.slice(start, this.at - 1);
    const isCode = this.take(FLAGS)?.[0].includes('e') && operator === 's';
    if (isCode)
      for (const token of this.inText(replacement.replaceAll('\\/', '/'), () => this.readCode())) this.add(token);
    return this.addInert();
  }

  private readDocument(): boolean {
    const document = this.take(DOCUMENT);
    if (!document) return false;
    const [, indents, quote = '"', quoted, bare] = document;
    const endOf = (line: string): number | undefined =>
      (indents ? line.trim() : line.replace(/\r?\n$/, '')) === (quoted ?? bare) ? line.length : undefined;
    return this.addDocument(SCRIPT_QUOTES[quote] ?? { style: 'embedding' }, endOf);
  }

  private readPatternOrGlob(): boolean {
    if (this.char !== '/' && this.char !== '<') return false;
    if (!this.expectsOperand(isKeyword)) {
      // The second slash of `//` would otherwise start a pattern.
      if (!this.text.startsWith('//', this.at)) return false;
      this.at += '//'.length;
      return this.add({ kind: 'symbol', text: '||' });
    }
    if (this.char === '/') return this.addPattern('plain');
    const pattern = this.take(FILE_GLOB)?.[1];
    if (!pattern) return false;
    this.add({ kind: 'name', text: 'glob' });
    return this.add({ kind: 'string', text: '', pieces: this.inText(pattern, () => this.readPieces('embedding')) });
  }
}
