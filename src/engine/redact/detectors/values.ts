import { matchAt } from '../../cursor.ts';
import type { Meaning } from '../field-names.ts';
import { type Line, linesAfter } from '../lines.ts';
import { isPlaceholder } from '../placeholders.ts';
import type { Span } from '../span.ts';
import { isSecretValue, type ValueForm } from './field-values.ts';

/** A value as it is written, without its quotes. */
export interface Value {
  readonly start: number;
  readonly text: string;
}

/** Its groups are what opens a string, with any letter before the quote, the quote, and the text between. */
const QUOTED = /([bruN@]?("""|\\?["'`]))((?:(?!\2)(?:\\.|[^\\\n])|(?<=[^'])''(?=\w)){1,8192})\2/y;
/** In `"password: " + value + "!"`, what looks quoted is the code between two strings. */
const CODE_AFTER_STRING = /^(?:\s|[,)][\s;)]|[+.]\$?[\w.]+[+.]$)/;
const BLOCK_SCALAR = /[|>][+-]?\r?\n/y;
const COMMENT = / (?:#|\/\/) /;

export function quotedAt(text: string, index: number): Value | undefined {
  const [, opening, , quoted] = matchAt(text, QUOTED, index) ?? [];
  if (opening === undefined || quoted === undefined || CODE_AFTER_STRING.test(quoted)) return undefined;
  return { start: index + opening.length, text: quoted };
}

/** What follows `start` on a line, up to any comment. */
export function restOfLine(text: string, start: number, { end }: Line): Value {
  const rest = text.slice(start, end);
  const comment = rest.search(COMMENT);
  return { start, text: comment < 0 ? rest : rest.slice(0, comment).trimEnd() };
}

/** Adds a span if the value is a secret, and returns its end. */
export function addSecret(
  value: Value | undefined,
  meaning: Meaning,
  form: ValueForm,
  spans: Span[],
): number | undefined {
  if (!value || !isSecretValue(value.text, meaning, form)) return undefined;
  const end = value.start + value.text.length;
  spans.push({ start: value.start, end, kind: meaning.kind });
  return end;
}

/** Adds a string that an error message may have shortened with dots, which elsewhere mark a placeholder. */
export function addShortened(value: Value | undefined, meaning: Meaning, spans: Span[]): void {
  if (!value || !isSecretValue(value.text.replace('...', ''), meaning, 'quoted')) return;
  spans.push({ start: value.start, end: value.start + value.text.length, kind: meaning.kind });
}

export function startsBlockScalar(text: string, index: number): boolean {
  return matchAt(text, BLOCK_SCALAR, index) !== null;
}

const MAX_BLOCK_LINES = 200;
/** A file inside the block has names or markers of its own, by which its secrets are found. */
const START_OF_FILE = /^(?:-----|[[{<#]|[\w.-]+(?:: |:$| ?= ?[^=]))/;

/** Adds each line of the YAML block scalar that a line opens. */
export function addBlockScalar(text: string, opening: Line, meaning: Meaning, spans: Span[]): void {
  let count = 0;
  for (const { start, end, indent } of linesAfter(text, opening)) {
    const content = text.slice(start, end);
    if (indent <= opening.indent || count++ >= MAX_BLOCK_LINES) return;
    if (START_OF_FILE.test(content) || isPlaceholder(content)) return;
    addSecret({ start, text: content }, meaning, 'data', spans);
  }
}
