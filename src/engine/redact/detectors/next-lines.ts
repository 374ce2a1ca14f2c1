import { matchAt } from '../../cursor.ts';
import { type Line, lineFrom, lineStartedAt } from '../lines.ts';
import type { Span } from '../span.ts';
import type { Name } from './assignments.ts';
import { isGenerated, isLongHex, isScrambled, looksLikeCode } from './field-values.ts';
import { addSecret, addShortened, quotedAt, restOfLine } from './values.ts';

/** With the quote and comma of an item in a list. */
const END_OF_LINE = /["']?,?\r?\n/y;
const END_OF_SENTENCE = /[^\n:;={]{0,160}: ?\r?\n/y;

/** Adds the secret that a name announces for a later line. */
export function readLineBelow(text: string, name: Name, spans: Span[]): void {
  const lineEnd = matchAt(text, END_OF_LINE, name.end)?.[0];
  if (lineEnd !== undefined) {
    const read = name.text.startsWith('-') ? readFlagValue : readRejectedInput;
    read(text, lineFrom(text, name.end + lineEnd.length), name, spans);
    return;
  }
  const isTelling = name.meaning.isClear || name.text === 'token';
  const sentence = isTelling ? matchAt(text, END_OF_SENTENCE, name.end)?.[0] : undefined;
  if (sentence !== undefined) readLoneValue(text, lineFrom(text, name.end + sentence.length), name, spans);
}

/** A command's arguments as a list in JSON or YAML, one to a line. */
function readFlagValue(text: string, line: Line, name: Name, spans: Span[]): void {
  const own = lineStartedAt(text, name.start);
  if (!own || own.startsItem !== line.startsItem) return;
  const value = quotedAt(text, line.start) ?? (line.startsItem ? restOfLine(text, line.start, line) : undefined);
  if (!value?.text.startsWith('-')) addSecret(value, name.meaning, 'quoted', spans);
}

const BEFORE_INPUT = /.{0,300}?\[type=[\w.]{1,60}, input_value=/y;

/** pydantic names a field on one line, and repeats what it was given on the next. */
function readRejectedInput(text: string, line: Line, { meaning }: Name, spans: Span[]): void {
  const lead = matchAt(text, BEFORE_INPUT, line.start)?.[0];
  if (lead !== undefined) addShortened(quotedAt(text, line.start + lead.length), meaning, spans);
}

const LONE_VALUE = /^[^\s"'`:]{12,1024}$/;

/** As servers print their first password: after a sentence, and perhaps an empty line. */
function readLoneValue(text: string, first: Line, { meaning }: Name, spans: Span[]): void {
  const { start, end } = first.start >= first.end && first.next < text.length ? lineFrom(text, first.next) : first;
  const value = text.slice(start, end);
  if (!LONE_VALUE.test(value) || looksLikeCode(value)) return;
  const isRandom = isGenerated(value) || isScrambled(value) || (meaning.isClear && isLongHex(value));
  if (isRandom) addSecret({ start, text: value }, meaning, 'data', spans);
}
