/** The syntax tree of PowerShell text. Only what can bear on effects is kept. */

export interface ScriptBlock {
  readonly type: 'block';
  readonly parameters: readonly BlockParameter[];
  readonly statements: readonly Statement[];
  /** The text between the braces. */
  readonly text: string;
}

export interface BlockParameter {
  readonly name: string;
  readonly isSwitch: boolean;
  readonly fallback?: Expression;
}

export interface Text {
  readonly type: 'text';
  readonly parts: readonly (string | Expression)[];
}

export type Expression =
  | Text
  | ScriptBlock
  | { readonly type: 'variable'; readonly name: string; readonly isSplat?: boolean }
  | { readonly type: 'list'; readonly items: readonly Expression[] }
  | { readonly type: 'table'; readonly entries: readonly (readonly [key: Expression, value: Statement])[] }
  | { readonly type: 'group'; readonly statements: readonly Statement[]; readonly isList?: boolean }
  | { readonly type: 'class'; readonly name: string }
  | { readonly type: 'cast'; readonly name: string; readonly operand: Expression }
  | { readonly type: 'unary'; readonly operator: string; readonly operand: Expression }
  /** Operands joined by operators of one precedence, applied from the left. */
  | {
      readonly type: 'operation';
      readonly first: Expression;
      readonly rest: readonly (readonly [string, Expression])[];
    }
  | {
      readonly type: 'member';
      readonly target: Expression;
      readonly name: Expression;
      readonly args?: readonly Expression[];
    }
  | { readonly type: 'index'; readonly target: Expression; readonly index: Expression };

/** One element of a command: `-Name`, `-Name:value` or a value. */
export interface Argument {
  readonly parameter?: string;
  readonly value?: Expression;
  readonly written: string;
}

export interface Redirect {
  readonly appends: boolean;
  /** False for `2>` and the like, which leave the output where it was going. */
  readonly takesOutput: boolean;
  readonly target: Expression;
}

export interface Command {
  readonly type: 'command';
  /** Set by `.`, which runs the command in the caller's scope. */
  readonly sharesScope: boolean;
  readonly elements: readonly Argument[];
}

export interface Stage {
  readonly source: Command | Expression;
  readonly redirects: readonly Redirect[];
}

export interface Pipeline {
  readonly type: 'pipeline';
  readonly stages: readonly Stage[];
  readonly written: string;
}

export type Statement =
  | Pipeline
  | { readonly type: 'chain'; readonly first: Statement; readonly rest: readonly (readonly ['&&' | '||', Statement])[] }
  | { readonly type: 'assignment'; readonly target: Expression; readonly operator: string; readonly value: Statement }
  /** `if`, `switch`, `try` and loops: the heads run, and then any of the bodies may. */
  | {
      readonly type: 'branches';
      readonly heads: readonly Statement[];
      readonly bodies: readonly (readonly Statement[])[];
      /** Set when one of the bodies is sure to run. */
      readonly isComplete: boolean;
    }
  | { readonly type: 'sequence'; readonly statements: readonly Statement[] }
  | {
      readonly type: 'foreach';
      readonly variable: string;
      readonly source: Statement;
      readonly body: readonly Statement[];
    }
  | { readonly type: 'function'; readonly name: string; readonly block: ScriptBlock }
  /** Text that did not parse. */
  | { readonly type: 'error'; readonly problem: string; readonly text: string };

export function plainText(text: string): Text {
  return { type: 'text', parts: [text] };
}
