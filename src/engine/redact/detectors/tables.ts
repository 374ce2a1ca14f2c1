import { matchAt } from '../../cursor.ts';
import { meaningOf } from '../field-names.ts';
import { type Line, lineFrom, linesAfter, nearLineStart, REACH } from '../lines.ts';
import type { Span } from '../span.ts';
import type { Name } from './assignments.ts';
import { readInsert } from './rows.ts';
import { addSecret, type Value } from './values.ts';

/** The cells of a line, or undefined if it is no row of the table. */
type RowReader = (line: Line) => Value[] | undefined;

interface Table {
  readonly columns: readonly Value[];
  readonly cellsOf: RowReader;
  /** The header's last line, which is its rule if it has one. */
  readonly lastHeaderLine: Line;
}

const LONGEST_HEADER = 600;
/** What follows the name of a column. */
const AFTER_COLUMN = /["`]?(?:[,;\t)]| *[|│]| {2}| ?\r?\n)/y;
const COLUMN_NAME = /^\(?[A-Za-z_#][A-Za-z_ ./()-]{0,40}\d?$|^$/;
const RULE = /^[-=+|:│─━═┼├┤╪╞╡┡┩╇ \t]{3,}$/;
const BAR = /[|│┃]/;
const COPY_HEADER = /^COPY \S+ \((.+)\) FROM stdin;$/;

/** Adds the secrets in the column that a name heads. True if it heads one. */
export function readColumnUnder(text: string, name: Name, spans: Span[]): boolean {
  if (!matchAt(text, AFTER_COLUMN, name.end)) return false;
  const lineStart = nearLineStart(text, name.start, LONGEST_HEADER);
  if (lineStart === undefined) return false;
  if (readInsert(text, lineStart, name, spans)) return true;
  const table = tableFrom(text, lineStart);
  const column = table?.columns.findLastIndex(({ start }) => start <= name.start) ?? -1;
  if (!table || !namesSecret(table.columns[column])) return false;
  for (const { cells } of rowsOf(text, table, column)) addSecret(cells[column], name.meaning, 'quoted', spans);
  // Without a rule, the line may as well be a name and its value.
  return table.lastHeaderLine.lineStart !== lineStart;
}

/** The header of the table that a text of whole lines ends in, if it has a secret's column. Else the empty text. */
export function headerOfOpenTable(text: string): string {
  let lineStart = text.lastIndexOf('\n\n') + 1;
  while (lineStart < text.length) {
    const table = tableFrom(text, lineStart);
    let { next } = table?.lastHeaderLine ?? lineFrom(text, lineStart);
    const column = table?.columns.findIndex(namesSecret) ?? -1;
    if (table && column >= 0) {
      for (const { line } of rowsOf(text, table, column)) next = line.next;
      if (next >= text.length) return text.slice(lineStart, table.lastHeaderLine.next);
    }
    lineStart = next;
  }
  return '';
}

function namesSecret(cell: Value | undefined): boolean {
  return cell !== undefined && COLUMN_NAME.test(cell.text) && meaningOf(cell.text) !== undefined;
}

/** The rows, as far as one that does not fit. Rules count as rows without cells. */
function* rowsOf(text: string, table: Table, column: number): Generator<{ line: Line; cells: readonly Value[] }> {
  for (const line of linesAfter(text, table.lastHeaderLine, Number.POSITIVE_INFINITY)) {
    const cells = isRule(text, line) ? [] : table.cellsOf(line);
    if (!cells || line.next - line.lineStart > REACH) return;
    yield { line, cells };
    // A row that heads this column anew takes over, so no line is read more often than a header has columns.
    if (namesSecret(cells[column]) && tableFrom(text, line.lineStart)) return;
  }
}

function isRule(text: string, { start, end }: Line): boolean {
  return RULE.test(text.slice(start, end));
}

function tableFrom(text: string, lineStart: number): Table | undefined {
  if (!text.slice(lineStart, lineStart + LONGEST_HEADER).includes('\n')) return undefined;
  const header = lineFrom(text, lineStart);
  const content = text.slice(header.start, header.end);
  const copied = COPY_HEADER.exec(content)?.[1];
  if (copied) {
    const start = header.start + content.indexOf('(') + 1;
    const columns = split(text, start, start + copied.length, ',');
    // A row's own number looks like a line number, so the cells are counted from the end.
    const cellsOf: RowReader = (line) => lastCells(split(text, line.lineStart, line.next - 1, '\t'), columns.length);
    return { columns, cellsOf, lastHeaderLine: header };
  }
  const rule = header.next < text.length ? lineFrom(text, header.next) : undefined;
  const lastHeaderLine = rule && isRule(text, rule) ? rule : header;
  const cellsOf = rowReaderFor(
    text,
    header,
    lastHeaderLine === header ? undefined : text.slice(rule?.start, rule?.end),
  );
  const columns = cellsOf?.(header);
  if (!cellsOf || !columns) return undefined;
  const isHeader = columns.every((cell) => COLUMN_NAME.test(cell.text) || cell.start < header.start);
  return isHeader ? { columns, cellsOf, lastHeaderLine } : undefined;
}

function lastCells(cells: Value[], count: number): Value[] | undefined {
  return cells.length >= count ? cells.slice(-count) : undefined;
}

function rowReaderFor(text: string, header: Line, rule: string | undefined): RowReader | undefined {
  const content = text.slice(header.start, header.end);
  const whole = text.slice(header.lineStart, header.end);
  // A first column can look like a prefix, and then the rule shows that the bar is the table's.
  const bar = rule && (BAR.exec(content) ?? (/-[+|]-|[┼╪╇]/.test(rule) ? BAR.exec(whole) : null))?.[0];
  // Unlike a list in code, a file of separated values is not indented and has no space beside its separators.
  const separator = header.indent <= 1 && !/[,;|] |[,;|]$/.test(content) ? /[,;\t|]/.exec(content)?.[0] : undefined;
  const delimiter = bar ?? separator;
  if (delimiter) {
    // A row's first cell can look like a line number or a service's name, so such rows are split with their prefix.
    const startOf = (line: Line): number => (bar || delimiter === '\t' ? line.lineStart : line.start);
    const count = split(text, startOf(header), header.end, delimiter).length;
    return (line) => {
      const cells = split(text, startOf(line), line.next - 1, delimiter === '┃' && line !== header ? '│' : delimiter);
      return cells.length === count ? cells : undefined;
    };
  }
  const titles = [...content.matchAll(/\S+(?: \S+)*/g)];
  const isAligned =
    rule !== undefined || (titles.length > 1 && titles.every(([title]) => /^[A-Z][A-Za-z -]*$/.test(title)));
  if (!isAligned) return undefined;
  const offsets = titles.map(({ index }) => header.start - header.lineStart + index);
  return (line) => alignedCells(text, line, offsets);
}

function alignedCells(text: string, { lineStart, end }: Line, offsets: readonly number[]): Value[] | undefined {
  const starts = offsets.map((offset) => Math.min(lineStart + offset, end));
  const fits = starts.slice(1).every((start) => start === end || text[start - 1] === ' ');
  if (!fits || starts[1] === end) return undefined;
  return starts.map((start, at) => trimmed(text, start, starts[at + 1] ?? end));
}

function split(text: string, from: number, to: number, delimiter: string): Value[] {
  const cells: Value[] = [];
  let start = from;
  let isQuoted = false;
  for (let at = from; at < to; at++) {
    const character = text[at];
    if (character === '"' && (isQuoted || at === start || text[at - 1] === '"')) isQuoted = !isQuoted;
    if (character !== delimiter || isQuoted) continue;
    cells.push(trimmed(text, start, at));
    start = at + 1;
  }
  return [...cells, trimmed(text, start, to)];
}

function trimmed(text: string, start: number, end: number): Value {
  const padded = text.slice(start, end);
  const cell = padded.trim();
  const offset = start + padded.indexOf(cell);
  return /^(["'`]).*\1$/.test(cell) ? { start: offset + 1, text: cell.slice(1, -1) } : { start: offset, text: cell };
}
