import { bomOf, withoutBom } from './bom.ts';

/** The number, from 1, of the line that holds an index. */
export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}

/** The line end that a file uses, so that an edit can keep it. */
export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** The index at which the line that holds an index starts, after any byte order mark. */
export function lineStartAt(text: string, index: number): number {
  return Math.max(text.slice(0, index).lastIndexOf('\n') + 1, bomOf(text).length);
}

/** The index at which the next line starts, or the text's length on the last line. */
export function nextLineAt(text: string, index: number): number {
  const lineFeed = text.indexOf('\n', index);
  return lineFeed < 0 ? text.length : lineFeed + 1;
}

/** The text, ready for a new line to be appended. */
export function withFinalLineEnd(text: string, lineEnd = lineEndOf(text)): string {
  return withoutBom(text) === '' || text.endsWith('\n') ? text : text + lineEnd;
}

/** Each item on a line of its own. */
export function linesOf(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join('');
}
