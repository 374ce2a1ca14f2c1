/** Tries a sticky pattern at one index. */
export function matchAt(text: string, pattern: RegExp, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Reads a text from left to right, by sticky patterns. */
export class Cursor {
  protected at = 0;

  constructor(protected text: string) {}

  protected peek(pattern: RegExp): RegExpExecArray | null {
    return matchAt(this.text, pattern, this.at);
  }

  /** Steps over the pattern, if it comes next. */
  protected take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }
}
