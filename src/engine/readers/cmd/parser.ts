import { Cursor } from '../../cursor.ts';
import { LimitReached } from '../../interpreter/analysis.ts';

export interface CmdRedirect {
  readonly operator: '<' | '>' | '>>';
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
const OPERAND = '(?:"[^"\\n]*"|[^\\s"=&|])+';
const CONDITION = new RegExp(
  `\\s+(?:/i\\s+)?(?:not\\s+)?(?:/i\\s+)?(?:(?:exist|defined|errorlevel|cmdextversion)\\s+${OPERAND}|${OPERAND}(?:\\s*==\\s*|\\s+(?:equ|neq|lss|leq|gtr|geq)\\s+)${OPERAND})`,
  'iy',
);
const FOR_HEAD = /\s+([^%\n]{0,300})%(\S)\s+in\s*\(/iy;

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
    for (let operator = this.take(/&&|\|\||&/y); operator; operator = this.take(/&&|\|\||&/y))
      rest.push([operator[0], this.pipe()]);
    this.depth--;
    return rest.length > 0 ? { type: 'list', first, rest } : first;
  }

  private pipe(): CmdNode {
    const stages = [this.unit()];
    while (this.take(/\|(?!\|)/y)) stages.push(this.unit());
    return stages.length > 1 ? { type: 'pipe', stages } : (stages[0] as CmdNode);
  }

  private unit(): CmdNode {
    this.take(/[ \t@,;]*/y);
    if (this.take(/(?:rem(?=[\s/.:])|:)[^\n]*/iy)) return { type: 'block', nodes: [], redirects: [] };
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
    while (this.take(/[ \t]*/y) && this.redirect(redirects));
    return { type: 'block', nodes, redirects };
  }

  private ifStatement(): CmdNode {
    if (!this.take(CONDITION)) return this.error('the condition of "if" is not understood');
    const body = this.list();
    return { type: 'if', branches: this.take(/[ \t]*else\b/iy) ? [body, this.list()] : [body] };
  }

  private forStatement(): CmdNode {
    const [, options, variable] = this.take(FOR_HEAD) ?? [];
    let set = '';
    for (let end = null; options !== undefined && !end; ) {
      set += this.take(/(?:(?!\)\s{0,20}do\b)[\s\S])*/iy)?.[0];
      end = this.take(/\)\s*do\b/iy);
      if (end) return { type: 'for', options, variable: variable ?? '', set: set.trim(), body: this.list() };
      if (!this.readLine()) break;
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
      const startsWord = (pieces.at(-1) ?? ' ') === ' ';
      if ((startsWord || !/\d/.test(character)) && this.redirect(redirects)) continue;
      pieces.push(character === '^' ? this.escaped() : (this.take(/"[^"\n]*"?|[^\s"^&|<>)]+|[^\n]/y)?.[0] ?? ''));
    }
  }

  /** A caret makes the next character plain; at the end of a line it joins the next line on. */
  private escaped(): string {
    this.at++;
    if (!this.take(/\n/y)) return this.text.charAt(this.at++);
    this.readLine();
    return '';
  }

  private redirect(redirects: CmdRedirect[]): boolean {
    const [, handle, operator, copied, target = ''] =
      this.take(/(\d?)(>>|>|<)(?:(&\d)|[ \t]*((?:"[^"\n]*"|[^\s"&|<>)])*))/y) ?? [];
    if (operator === undefined) return false;
    const takesOutput = handle === '' || handle === '1';
    if (!copied)
      redirects.push({
        operator: operator as CmdRedirect['operator'],
        takesOutput,
        target: target.replace(/["^]/g, ''),
      });
    return true;
  }
}
