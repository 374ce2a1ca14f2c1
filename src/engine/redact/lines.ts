import { lazy } from '../../model/lazy.ts';
import { matchAt } from '../cursor.ts';
import type { Range } from './span.ts';

/** How far a secret may stand from the text that shows it to be one. A stream keeps more than this for context. */
export const REACH = 16 * 1024;
/** How far into its line a name may stand, and still be taken to start it. */
const LONGEST_LEAD = 300;

/** What tools put before the lines of a file or of a program's output. */
const PREFIXES = [
  /\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:[\d.,]{2,12}(?:Z| ?[+-]\d\d:?\d\d| UTC)?\]?[ \t]/, // a timestamp
  /\[?\d\d:\d\d:[\d.,]{2,12}\]? /, // a time of day
  /[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S{1,64} \S{1,64}: /, // syslog
  /(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|std(?:out|err) F|remote):? /, // a log's level or stream
  /\[[\w ./:-]{1,80}\]:? /, // a tag, as from kubectl logs --prefix
  / {0,8}\d{1,7}(?:\t|→| [│|] |[:-](?!\d{1,5}:))/, // a line number
  /[\w./@~-]{1,160}?(?::\d{1,7}:|-\d{1,7}-)/, // grep -n, for a match or its context
  /[\w@~-]{0,60}[./][\w./@~-]{1,120}:(?! \S)/, // grep over several files
  /[\w.-]{1,64} {1,40}\| /, // docker compose
  /#\d{1,4} [\d.]{3,9} /, // docker build
  /[<>] /, // curl -v, diff, or a quotation
];
const prefixPattern = lazy(() => new RegExp(`(?:${PREFIXES.map(({ source }) => source).join('|')}){0,4}`, 'y'));
/** With the marks of diffs and of YAML's lists. */
const INDENTATION = /(?:[+-](?!-{4}B|-{4}E|-[a-z]))?(?:[ \t]|[-+~] ){0,120}/y;

/** One line. `start` and `end` are those of its content, without prefixes, indentation and line break. */
export interface Line extends Range {
  readonly lineStart: number;
  /** Where the line starts that follows. */
  readonly next: number;
  readonly indent: number;
  /** True for the first line of an item in a YAML list. */
  readonly startsItem: boolean;
}

export function lineFrom(text: string, lineStart: number): Line {
  const lineBreak = text.indexOf('\n', lineStart);
  const next = (lineBreak < 0 ? text.length : lineBreak) + 1;
  const { start, indent } = contentFrom(text, lineStart);
  let end = next - 1;
  while (end > start && ' \t\r'.includes(text.charAt(end - 1))) end--;
  return { lineStart, start, end, next, indent, startsItem: indent >= 2 && text.startsWith('- ', start - 2) };
}

function contentFrom(text: string, lineStart: number): { start: number; indent: number } {
  const afterPrefix = lineStart + (matchAt(text, prefixPattern(), lineStart)?.[0].length ?? 0);
  const indent = matchAt(text, INDENTATION, afterPrefix)?.[0].length ?? 0;
  return { start: afterPrefix + indent, indent };
}

const SPACE = /[ \t\r]{0,80}/y;

/** Where the next content starts, which may be on the next line. */
export function afterSpace(text: string, index: number): number {
  const at = index + (matchAt(text, SPACE, index)?.[0].length ?? 0);
  return text[at] === '\n' ? contentFrom(text, at + 1).start : at;
}

/** The start of the line that `index` is on, unless that is far away. */
export function nearLineStart(text: string, index: number, distance = LONGEST_LEAD): number | undefined {
  const from = Math.max(index - distance, 0);
  const lineBreak = text.slice(from, index).lastIndexOf('\n');
  if (lineBreak >= 0) return from + lineBreak + 1;
  return from === 0 ? 0 : undefined;
}

/** The line whose content starts at `index`, perhaps with a quote. */
export function lineStartedAt(text: string, index: number): Line | undefined {
  const lineStart = nearLineStart(text, index);
  if (lineStart === undefined) return undefined;
  const { start } = contentFrom(text, lineStart);
  // A name can look like a prefix itself, as in `password | …`.
  const isFirst = start >= index || (start === index - 1 && `"'`.includes(text.charAt(start)));
  return isFirst ? lineFrom(text, lineStart) : undefined;
}

/** The lines after one, as far as the next empty line or the end of reach. */
export function* linesAfter(text: string, first: Line, reach = REACH): Generator<Line> {
  let { next } = first;
  while (next < text.length) {
    const line = lineFrom(text, next);
    if (line.start >= line.end || line.end - first.lineStart > reach) return;
    yield line;
    next = line.next;
  }
}

/** The lines before one, the nearest first, as far as an empty line or the end of reach. */
export function* linesBefore(text: string, last: Line): Generator<Line> {
  let { lineStart } = last;
  while (lineStart > 1) {
    const line = lineFrom(text, text.lastIndexOf('\n', lineStart - 2) + 1);
    if (line.start >= line.end || last.end - line.lineStart > REACH) return;
    yield line;
    lineStart = line.lineStart;
  }
}
