import { Cursor } from '../../cursor.ts';
import { LimitReached } from '../../interpreter/limits.ts';

export interface CmdRedirect {
  readonly mode: 'read' | 'replace' | 'append';
  /** False for `2>` and the like, which leave the output where it was going. */
  readonly takesOutput: boolean;
  readonly target: string;
}

export type CmdNode =
  /** `line` keeps its quotes; carets and redirects are gone. */
  | { readonly type: 'command'; readonly line: string; readonly redirects: readonly CmdRedirect[] }
  | { readonly type: 'block'; readonly nodes: readonly CmdNode[]; readonly redirects: readonly CmdRedirect[] }
  | { readonly type: 'list'; readonly first: CmdNode; readonly rest: readonly (readonly [string, CmdNode])[] }
  | { readonly type: 'pipe'; readonly stages: readonly CmdNode[] }
  | { readonly type: 'if'; readonly branches: readonly CmdNode[] }
  | {
      readonly type: 'for';
      readonly options: string;
      readonly variable: string;
      readonly set: string;
      readonly body: CmdNode;
    }
  | { readonly type: 'error'; readonly problem: string; readonly text: string };

const MAX_DEPTH = 100;
const OPERAND = String.raw`(?:"[^"\n]*"|[^\s"=&|])+`;
const IF_FLAGS = String.raw`(?:/i\s+)?(?:not\s+)?(?:/i\s+)?`;
const UNARY_TEST = String.raw`(?:exist|defined|errorlevel|cmdextversion)\s+${OPERAND}`;
const COMPARISON = String.raw`${OPERAND}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+)${OPERAND}`;
const CONDITION = new RegExp(String.raw`\s+${IF_FLAGS}(?:${UNARY_TEST}|${COMPARISON})`, 'iy');

/** The options and the variable of a `for`, up to the bracket that opens its set. */
const FOR_HEAD = /\s+([^%\n]{0,300})%(\S)\s+in\s*\(/iy;
const FOR_SET_TEXT = /(?:(?!\)\s{0,20}do\b)[\s\S])*/iy;
const FOR_SET_END = /\)\s*do\b/iy;

const LIST_OPERATOR = /&&|\|\||&/y;
const COMMENT_OR_LABEL = /(?:rem(?=[\s/.:])|:)[^\n]*/iy;
/** Quoted text, a run of ordinary characters, or any one character. */
const COMMAND_PIECE = /"[^"\n]*"?|[^\s"^&|<>)]+|[^\n]/y;
/** A handle and an operator, then either the handle to copy (`2>&1`) or a file. */
const REDIRECT = /(\d?)(>>|>|<)(?:(&\d)|[ \t]*((?:"[^"\n]*"|[^\s"&|<>)])*))/y;
const REDIRECT_MODES = new Map<string, CmdRedirect['mode']>([
  ['<', 'read'],
  ['>', 'replace'],
  ['>>', 'append'],
]);

/**
 * Parses cmd text one statement at a time. Each line has its `%NAME%` filled in as it is read, which is before anything
 * on it, or in the block that it is part of, has run.
 */
export class CmdParser extends Cursor {
  private lineNumber = 0;
  private openBlocks = 0;
  private depth = 0;

  constructor(
    private readonly lines: readonly string[],
    private readonly expand: (line: string) => string,
  ) {
    super('');
  }

  /** Undefined at the end of the text. */
  nextStatement(): CmdNode | undefined {
    this.text = '';
    this.at = 0;
    return this.readLine() ? this.list() : undefined;
  }

  private readLine(): boolean {
    const line = this.lines[this.lineNumber++];
    if (line === undefined) return false;
    this.text = `${this.text.slice(this.at)}${this.expand(line)}\n`;
    this.at = 0;
    return true;
  }

  private list(): CmdNode {
    if (++this.depth > MAX_DEPTH) throw new LimitReached('it nests too deeply');
    const first = this.pipe();
    const rest: [string, CmdNode][] = [];
    for (let operator = this.take(LIST_OPERATOR); operator; operator = this.take(LIST_OPERATOR))
      rest.push([operator[0], this.pipe()]);
    this.depth--;
    return rest.length > 0 ? { type: 'list', first, rest } : first;
  }

  private pipe(): CmdNode {
    const first = this.unit();
    const stages = [first];
    while (this.take(/\|(?!\|)/y)) stages.push(this.unit());
    return stages.length > 1 ? { type: 'pipe', stages } : first;
  }

  private unit(): CmdNode {
    this.take(/[ \t@,;]*/y);
    if (this.take(COMMENT_OR_LABEL)) return { type: 'block', nodes: [], redirects: [] };
    if (this.take(/\(/y)) return this.block();
    if (this.take(/if(?=\s)/iy)) return this.ifStatement();
    return this.take(/for(?=\s)/iy) ? this.forStatement() : this.command();
  }

  private block(): CmdNode {
    const nodes: CmdNode[] = [];
    this.openBlocks++;
    while (!this.take(/\s*\)/y)) {
      if (!this.take(/\s*$/y)) nodes.push(this.list());
      else if (!this.readLine()) break;
    }
    this.openBlocks--;
    const redirects: CmdRedirect[] = [];
    do this.take(/[ \t]*/y);
    while (this.redirect(redirects));
    return { type: 'block', nodes, redirects };
  }

  private ifStatement(): CmdNode {
    if (!this.take(CONDITION)) return this.error('the condition of "if" is not understood');
    const body = this.list();
    return { type: 'if', branches: this.take(/[ \t]*else\b/iy) ? [body, this.list()] : [body] };
  }

  private forStatement(): CmdNode {
    const [, options, variable = ''] = this.take(FOR_HEAD) ?? [];
    let set = '';
    if (options !== undefined) {
      // The set may go on for several lines.
      do {
        set += this.take(FOR_SET_TEXT)?.[0];
        if (this.take(FOR_SET_END)) return { type: 'for', options, variable, set: set.trim(), body: this.list() };
      } while (this.readLine());
    }
    return this.error('"for" is not complete', set);
  }

  private error(problem: string, readSoFar = ''): CmdNode {
    return { type: 'error', problem, text: readSoFar + this.take(/[^\n]*/y)?.[0] };
  }

  private command(): CmdNode {
    const redirects: CmdRedirect[] = [];
    const pieces: string[] = [];
    for (;;) {
      const character = this.text.charAt(this.at);
      const isEnd = '\n&|'.includes(character) || (character === ')' && this.openBlocks > 0);
      if (isEnd) return { type: 'command', line: pieces.join(''), redirects };
      // A digit names a handle only at the start of a word.
      const startsWord = (pieces.at(-1) ?? ' ') === ' ';
      if ((startsWord || !/\d/.test(character)) && this.redirect(redirects)) continue;
      pieces.push(character === '^' ? this.escaped() : (this.take(COMMAND_PIECE)?.[0] ?? ''));
    }
  }

  /** A caret makes the next character plain; at the end of a line it joins the next line on. */
  private escaped(): string {
    this.at++;
    if (!this.take(/\n/y)) return this.text.charAt(this.at++);
    this.readLine();
    return '';
  }

  /** Steps over a redirect, if one comes next, and adds it to the list if it names a file. */
  private redirect(redirects: CmdRedirect[]): boolean {
    const [, handle, operator = '', copiedHandle, target = ''] = this.take(REDIRECT) ?? [];
    const mode = REDIRECT_MODES.get(operator);
    if (!mode) return false;
    const takesOutput = handle === '' || handle === '1';
    if (!copiedHandle) redirects.push({ mode, takesOutput, target: target.replace(/["^]/g, '') });
    return true;
  }
}
