import { Cursor } from '../../cursor.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { COSTS } from '../../interpreter/limits.ts';
import { SQL_SYNTAX, type SqlDialect, type SqlSyntax } from './dialects.ts';

export interface SqlToken {
  /** A `name` is quoted, and a `group` is what stands in round brackets. */
  readonly kind: 'word' | 'symbol' | 'string' | 'name' | 'group';
  /** A word in lower case, or a symbol. Empty for the other kinds, so that they never pass for a keyword. */
  readonly key: string;
  /** As written, without quotes. */
  readonly text: string;
  readonly inner?: readonly SqlToken[];
}

/** A command that the client carries out itself. */
export interface ClientCommand {
  readonly name: string;
  readonly rest: string;
}

/** The SQL up to the next command to the client, and that command. */
export interface Batch {
  readonly tokens: readonly SqlToken[];
  readonly command?: ClientCommand;
}

const BLANKS = /[\s\uFEFF]+/y;
/** An unknown part of the text counts as a letter. */
const WORD = /[\w@#\0\u00A1-\uFEFE][\w@$\0\u00A1-\uFEFE]*/y;
const SYMBOL = /:=|\+=|<>|!=|<=|>=|\|\||[\s\S]/y;
const DOLLAR_QUOTE = /\$(?:[a-z_]\w{0,62})?\$/iy;
/** MySQL and MariaDB run what stands in a comment that starts in this way. */
const VERSION_COMMENT_MARK = /\/\*M?!\d*|\*\//y;
const COMMENT_MARK = /\/\*|\*\//g;
const STRING_PREFIX = /[en](?=')/iy;
const ORACLE_QUOTE = /n?q'(\S)/iy;
const TRIPLE_QUOTE = /'''|"""/y;
/** The rows after `COPY … FROM stdin;` are data, up to a line with `\.`. */
const COPIED_ROWS = /.*\n[\s\S]*?(?:^\\\.\r?$|(?![\s\S]))/my;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const MAX_DELIMITER_LENGTH = 16;

/** Splits a script as the dialect's client and server would, dropping comments. What is left open ends with the text. */
export function batchesOf(text: string, dialect: SqlDialect, analysis: Analysis): Batch[] {
  analysis.spend(text.length * COSTS.sqlCharacter);
  return new SqlTokenizer(text, dialect, analysis).run();
}

class SqlTokenizer extends Cursor {
  private readonly syntax: SqlSyntax;
  private readonly batches: Batch[] = [];
  private batch: SqlToken[] = [];
  private openGroups: SqlToken[][] = [];
  private statementStart = 0;
  private isAtLineStart = true;
  /** What MySQL's `DELIMITER` has set. */
  private delimiter: string | undefined;

  constructor(
    text: string,
    private readonly dialect: SqlDialect,
    private readonly analysis: Analysis,
  ) {
    super(text);
    this.syntax = SQL_SYNTAX[dialect];
  }

  run(): Batch[] {
    while (this.at < this.text.length) {
      const blanks = this.take(BLANKS);
      if (blanks) {
        this.isAtLineStart ||= blanks[0].includes('\n');
        continue;
      }
      if (!this.skipComment() && !this.readDelimiter() && !this.readCommand()) this.readToken();
      this.isAtLineStart = false;
    }
    this.endBatch();
    return this.batches;
  }

  private endBatch(command?: ClientCommand): void {
    this.batches.push({ tokens: this.batch, command });
    this.batch = [];
    this.openGroups = [];
    this.statementStart = 0;
  }

  private skipComment(): boolean {
    if (this.take(this.syntax.lineComment)) return true;
    if (this.dialect === 'mysql' && this.take(VERSION_COMMENT_MARK)) return true;
    if (!this.text.startsWith('/*', this.at)) return false;
    if (!this.syntax.nestsComments) {
      this.at += '/*'.length;
      this.readUntil('*/');
      return true;
    }
    let depth = 0;
    do {
      COMMENT_MARK.lastIndex = this.at;
      const mark = COMMENT_MARK.exec(this.text);
      this.at = mark ? COMMENT_MARK.lastIndex : this.text.length;
      depth = mark ? depth + (mark[0] === '/*' ? 1 : -1) : 0;
    } while (depth > 0);
    return true;
  }

  private readDelimiter(): boolean {
    if (!this.delimiter || !this.text.startsWith(this.delimiter, this.at)) return false;
    this.at += this.delimiter.length;
    this.endBatch();
    return true;
  }

  private readCommand(): boolean {
    const { command, lineCommand, statementCommand } = this.syntax;
    const isAtStatementStart = this.batch.length === this.statementStart;
    const match =
      (command && this.take(command)) ||
      (this.isAtLineStart && lineCommand && this.take(lineCommand)) ||
      (isAtStatementStart && statementCommand && this.take(statementCommand));
    if (!match) return false;
    const [written = '', rest = ''] = match.slice(1).filter((group) => group !== undefined);
    const name = written.startsWith('\\') ? written : written.toLowerCase();
    if (name === 'delimiter') this.delimiter = rest.trim().split(/\s/)[0]?.slice(0, MAX_DELIMITER_LENGTH);
    if (this.delimiter === ';') this.delimiter = undefined;
    this.endBatch({ name, rest: rest.trim() });
    return true;
  }

  private readToken(): void {
    this.analysis.spend(COSTS.sqlToken);
    const tokens = this.openGroups.at(-1) ?? this.batch;
    const token = this.readQuoted() ?? this.readWord();
    const symbol = token ? '' : (this.take(SYMBOL)?.[0] ?? '');
    if (symbol === '(') {
      const inner: SqlToken[] = [];
      tokens.push({ kind: 'group', key: '', text: '', inner });
      this.analysis.checkDepth(this.openGroups.push(inner));
    } else if (symbol === ')') {
      this.openGroups.pop();
    } else if (symbol === ';') {
      this.endStatement();
    } else {
      tokens.push(token ?? { kind: 'symbol', key: symbol, text: symbol });
    }
  }

  private endStatement(): void {
    const statement = this.batch.slice(this.statementStart);
    const copiesRows = statement[0]?.key === 'copy' && statement.some(({ key }) => key === 'stdin');
    if (copiesRows && this.dialect === 'postgres') this.take(COPIED_ROWS);
    this.openGroups = [];
    this.statementStart = this.batch.push({ kind: 'symbol', key: ';', text: ';' });
  }

  private readWord(): SqlToken | undefined {
    const whole = this.peek(WORD)?.[0];
    if (whole === undefined) return undefined;
    // A delimiter such as `$$` may follow a word with no blank between.
    const text = (this.delimiter && whole.split(this.delimiter, 1)[0]) || whole;
    this.analysis.spend(whole.length - text.length);
    this.at += text.length;
    return { kind: 'word', key: text.toLowerCase(), text };
  }

  private readQuoted(): SqlToken | undefined {
    const { syntax, dialect } = this;
    const string = (text: string): SqlToken => ({ kind: 'string', key: '', text });
    const tag = (syntax.dollarQuotes && this.take(DOLLAR_QUOTE)) || (dialect === 'bigquery' && this.take(TRIPLE_QUOTE));
    if (tag) return string(this.readUntil(tag[0]));
    const opener = dialect === 'oracle' ? this.take(ORACLE_QUOTE)?.[1] : undefined;
    if (opener) return string(this.readUntil(`${CLOSERS[opener] ?? opener}'`));

    const prefix = this.take(STRING_PREFIX)?.[0].toLowerCase();
    const quote = this.text.charAt(this.at);
    const escapes = syntax.backslashEscapes === true || (prefix === 'e' && syntax.dollarQuotes === true);
    if (syntax.stringQuotes.includes(quote)) return string(this.readDoubled(quote, escapes));
    if (!syntax.nameQuotes.includes(quote)) return undefined;
    return { kind: 'name', key: '', text: this.readDoubled(CLOSERS[quote] ?? quote, false) };
  }

  private readUntil(closer: string): string {
    const found = this.text.indexOf(closer, this.at);
    const body = this.text.slice(this.at, found < 0 ? undefined : found);
    this.at += body.length + closer.length;
    return body;
  }

  /** Reads from an opening quote to a closer that is not written twice. */
  private readDoubled(closer: string, escapes: boolean): string {
    const { text } = this;
    const start = ++this.at;
    while (this.at < text.length && (text[this.at] !== closer || text[this.at + 1] === closer)) {
      const isPair = text[this.at] === closer || (escapes && text[this.at] === '\\');
      this.at += isPair ? 2 : 1;
    }
    const body = text.slice(start, this.at++).replaceAll(closer + closer, closer);
    return escapes ? body.replace(/\\(.)/gs, (_pair, char: string) => ('nrt'.includes(char) ? '\n' : char)) : body;
  }
}

/** The runs of tokens between those with the given key. */
export function splitAt(tokens: readonly SqlToken[], separator: string): SqlToken[][] {
  const runs: SqlToken[][] = [[]];
  for (const token of tokens) {
    if (token.key === separator) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs;
}

/** The index of the first token with the key, or -1. */
export function indexOfKey(tokens: readonly SqlToken[], wanted: string): number {
  return tokens.findIndex(({ key }) => key === wanted);
}

/** The tokens after the first with the key; none if there is no such token. */
export function tokensAfter(tokens: readonly SqlToken[], key: string): readonly SqlToken[] {
  const index = indexOfKey(tokens, key);
  return index < 0 ? [] : tokens.slice(index + 1);
}

/** The first few keys, with a blank after each, for matching how a statement starts. */
export function openingOf(tokens: readonly SqlToken[], length = 8): string {
  return tokens
    .slice(0, length)
    .map(({ key }) => `${key || '?'} `)
    .join('');
}
