import { matchAt } from '../cursor.ts';
import { afterSpace, REACH } from './lines.ts';

/** A string, an SQL comment, a word, or any one character, which may be escaped. */
const TOKEN = /'(?:[^'\\\n]|\\.){0,8192}'|"(?:[^"\\\n]|\\.){0,8192}"|-- .{0,200}|\w{1,200}|\\?[\s\S]/y;
const MAX_DEPTH = 8;

/**
 * Reads lists in brackets, as SQL, JSON and calls write them, over line breaks and prefixes. It stops at the end of a
 * statement, and goes on to no line that is out of reach.
 */
export class ListReader {
  private isStopped = false;
  private readonly from: number;

  constructor(
    private readonly text: string,
    public at: number,
    private readonly maxLength = Number.POSITIVE_INFINITY,
  ) {
    this.from = at;
  }

  /** Where each item of the next list starts. A list that is cut off gives the items that it has. */
  items(): number[] {
    const starts: number[] = [];
    if (!this.takes('(') && !this.takes('[')) return starts;
    let depth = 1;
    let awaitsItem = true;
    while (depth > 0 && this.findsToken()) {
      const token = matchAt(this.text, TOKEN, this.at)?.[0] ?? ';';
      if (awaitsItem && !token.startsWith('-- ')) {
        starts.push(this.at);
        awaitsItem = false;
      }
      if ('([{'.includes(token)) depth++;
      if (')]}'.includes(token)) depth--;
      if (token === ',' && depth === 1) awaitsItem = true;
      this.isStopped = token === ';' || depth > MAX_DEPTH;
      this.at += token.length;
    }
    return starts;
  }

  /** The items of each of the next lists, which commas part. */
  *rows(): Generator<number[]> {
    do {
      const items = this.items();
      if (items.length === 0) return;
      yield items;
    } while (this.takes(','));
  }

  /** Steps over a character, if it comes next. */
  private takes(character: string): boolean {
    if (!this.findsToken() || this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  private findsToken(): boolean {
    while (!this.isStopped && /\s/.test(this.text.charAt(this.at))) {
      const next = Math.max(afterSpace(this.text, this.at), this.at + 1);
      this.isStopped = next - this.from > REACH && this.text.slice(this.at, next).includes('\n');
      this.at = next;
    }
    return !this.isStopped && this.at < this.text.length && this.at - this.from < this.maxLength;
  }
}
