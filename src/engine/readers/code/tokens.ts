import type { Language } from '../../../model/tool-call.ts';
import { Cursor } from '../../cursor.ts';
import { decodeEscapes } from '../../interpreter/format.ts';
import { AwkLexer } from './quoting/awk.ts';
import { CLOSERS, type Lexed, type Piece, type Token } from './quoting/lexer.ts';
import { LuaLexer } from './quoting/lua.ts';
import { PerlLexer } from './quoting/perl.ts';
import { PhpLexer } from './quoting/php.ts';
import { RubyLexer } from './quoting/ruby.ts';

export { CLOSERS, type Piece, type Token };

interface Syntax {
  readonly comment: RegExp;
  /** Finds embedded code in a double-quoted string; the code is the first group that matched. */
  readonly embedded?: RegExp;
  /** Set where backticks run a shell command. */
  readonly backticksRun?: boolean;
  readonly hasRegexLiterals?: boolean;
}

const HASH_COMMENT = /#.*/y;
/** In Perl and PHP: `$ENV{NAME}`, `{$name}` or `$name`. */
const SIGIL_VARIABLE = /(\$ENV\{\w+\})|\{(\$\w+)\}|(\$[A-Za-z_]\w*)/g;
const TEMPLATE_FIELD = /\$\{([^{}]*)\}/g;
/** A field of a Python f-string, without its conversion or format. */
const FORMAT_FIELD = /\{([^{}!:]+)[^{}]{0,16}\}/g;

const SYNTAX: Readonly<Record<Language, Syntax>> = {
  python: { comment: HASH_COMMENT },
  javascript: { comment: /\/\/.*|#!.*|\/\*[\s\S]*?(?:\*\/|$)/y, hasRegexLiterals: true },
  ruby: { comment: HASH_COMMENT, embedded: /#\{([^{}]*)\}/g, backticksRun: true, hasRegexLiterals: true },
  perl: { comment: HASH_COMMENT, embedded: SIGIL_VARIABLE, backticksRun: true, hasRegexLiterals: true },
  php: { comment: /(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)|<\?php/y, embedded: SIGIL_VARIABLE, backticksRun: true },
  awk: { comment: HASH_COMMENT, hasRegexLiterals: true },
  lua: { comment: /--.*/y },
};

const BLANKS = /[ \t\r]+|\\\n/y;
/** Any of Python's prefixes, and the quote. */
const STRING_START = /([rbfu]{0,2})("""|'''|["'`])/iy;
/** Perl's `q`, `qq` and `qx` or Ruby's `%q`, `%Q` and `%x`, and the delimiter. */
const QUOTE_OPERATOR = /(q[qx]?|%[xqQ])([([{/!|])/y;
const REGEX_LITERAL = /\/(?:[^/\\\n]|\\.){1,200}\/[a-z]*/y;
const NAME = /[$@%]?[A-Za-z_][\w$]*|\$/y;
const NUMBER = /\d\w*/y;
const SYMBOL = /=>|->|::|\?\.|\.\.|>>|[=!<>]==?|=~|\+=|&&|\|\||[\s\S]/y;
const ESCAPED_DELIMITER = /\\(["'`/])/g;

const LEXERS = { awk: AwkLexer, lua: LuaLexer, perl: PerlLexer, php: PhpLexer, ruby: RubyLexer };

/** Splits code into tokens, dropping comments, and says whether it was understood. */
export function tokenize(code: string, language: Language): Lexed {
  if (language === 'python' || language === 'javascript') return { tokens: new Tokenizer(code, language).run() };
  return new LEXERS[language](code).run();
}

class Tokenizer extends Cursor {
  private readonly tokens: Token[] = [];
  private readonly syntax: Syntax;

  constructor(
    code: string,
    private readonly language: Language,
  ) {
    super(code);
    this.syntax = SYNTAX[language];
  }

  run(): Token[] {
    while (this.at < this.text.length) {
      if (this.take(BLANKS) || this.take(this.syntax.comment)) continue;
      this.tokens.push(this.readString() ?? this.readPlainToken());
    }
    return this.tokens;
  }

  private readPlainToken(): Token {
    const previous = this.tokens.at(-1);
    const expectsOperand = !previous || (previous.kind === 'symbol' && !')]'.includes(previous.text));
    // A regular expression matters only in that it is not code, so it passes as a number.
    if (this.syntax.hasRegexLiterals && expectsOperand && this.take(REGEX_LITERAL)) return { kind: 'number', text: '' };
    const isModulo = this.text[this.at] === '%' && this.language !== 'perl';
    const name = isModulo ? null : this.take(NAME);
    if (name) return { kind: 'name', text: name[0] };
    const number = this.take(NUMBER);
    return number ? { kind: 'number', text: number[0] } : { kind: 'symbol', text: this.take(SYMBOL)?.[0] ?? '' };
  }

  private readString(): Token | undefined {
    const { language, syntax } = this;
    const operator = language === 'perl' || language === 'ruby' ? this.take(QUOTE_OPERATOR) : null;
    if (operator) {
      const [, word = '', opener = ''] = operator;
      const pieces = piecesOf(this.readUntil(CLOSERS[opener] ?? opener), syntax.embedded, decodeText);
      return { kind: word.endsWith('x') ? 'command' : 'string', text: '', pieces };
    }

    const [, prefix = '', quote] = this.take(STRING_START) ?? [];
    if (!quote) return undefined;
    const body = this.readUntil(quote);
    // Where double quotes embed code, single quotes take no escapes.
    const isRaw = /r/i.test(prefix) || (quote === "'" && syntax.embedded !== undefined);
    let embedded = quote === "'" ? undefined : syntax.embedded;
    if (language === 'python' && /f/i.test(prefix)) embedded = FORMAT_FIELD;
    if (language === 'javascript' && quote === '`') embedded = TEMPLATE_FIELD;
    const kind = quote === '`' && syntax.backticksRun ? 'command' : 'string';
    return { kind, text: '', pieces: piecesOf(body, embedded, isRaw ? (text) => text : decodeText) };
  }

  private readUntil(closer: string): string {
    const start = this.at;
    while (this.at < this.text.length && !this.text.startsWith(closer, this.at)) {
      this.at += this.text[this.at] === '\\' ? 2 : 1;
    }
    this.at += closer.length;
    return this.text.slice(start, this.at - closer.length);
  }
}

function decodeText(text: string): string {
  return decodeEscapes(text.replace(ESCAPED_DELIMITER, '$1'));
}

function piecesOf(body: string, embedded: RegExp | undefined, decode: (text: string) => string): Piece[] {
  const plain = (text: string): Piece => ({ text: decode(text) });
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of embedded ? body.matchAll(embedded) : []) {
    pieces.push(
      plain(body.slice(end, match.index)),
      tokenize(match.slice(1).find(Boolean) ?? '', embedded === FORMAT_FIELD ? 'python' : 'javascript'),
    );
    end = match.index + match[0].length;
  }
  return [...pieces, plain(body.slice(end))];
}
