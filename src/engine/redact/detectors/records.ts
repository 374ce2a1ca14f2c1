import { matchAt } from '../../cursor.ts';
import { decodedText } from '../base64.ts';
import { type Meaning, PASSWORD, POSSIBLE_SECRET, SECRET } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { type Line, lineFrom, lineStartedAt, linesAfter, linesBefore, REACH } from '../lines.ts';
import type { Span } from '../span.ts';
import { lineBefore } from '../text-search.ts';
import type { Name } from './assignments.ts';
import { looksLikeCode } from './field-values.ts';
import { addBlockScalar, addSecret, quotedAt, restOfLine, startsBlockScalar } from './values.ts';

const NAME_KEY = /^(?:parameter|option|variable|setting|header|secret)?_?(?:name|key)$/i;
const VALUE_KEY = /^(?:parameter|option|string|secret|default)?_?value$/i;

/** True for the keys under which a record holds a name, as in `{"name": "DB_PASSWORD", "value": "…"}`. */
export function isNameKey(key: string): boolean {
  return NAME_KEY.test(key);
}

export function isValueKey(key: string): boolean {
  return VALUE_KEY.test(key);
}

/** A key, as its group, and what parts it from its value in JSON, YAML, HCL or XML. */
const KEY = /["'<]?([\w.-]{1,253})["']?(?: {0,30}[:=] {0,30}|>)/y;
/** The same at the end of a text, with the first parts of the name that is its value. */
const KEY_BEFORE_NAME = /(?<![\w])(\w{3,16})["']?(?: {0,30}[:=] {0,30}|>)["']?(?:[\w./:-]*[./:])?$/;
const END_OF_NAME = /["'<,}]|[ \t]*(?:\r?\n|$)/y;
/** A name that opens a record of its own, as in Terraform's outputs and variables. */
const OPENS_RECORD = /["']?(?::[ \t]*(?=\r?\n)|(?: ?[:=])? ?\{)/y;

/** How many lines a record's name may stand after its value, and how many before. */
const MAX_LINES_UP = 6;
const MAX_LINES_DOWN = 16;
const LONGEST_INLINE_RECORD = 600;

/** Adds the value of the record that has a secret's name in one of its other fields, or as its key. */
export function readRecordNamedBy(text: string, name: Name, spans: Span[]): void {
  const opening = matchAt(text, OPENS_RECORD, name.end)?.[0];
  if (opening !== undefined) {
    readNestedValue(text, name, name.end + opening.length, spans);
    return;
  }
  const field = matchAt(text, END_OF_NAME, name.end) && KEY_BEFORE_NAME.exec(name.before);
  if (field && isNameKey(field[1] ?? '')) readSiblingValue(text, name.start - field[0].length, name.meaning, spans);
}

function readNestedValue(text: string, { start, before, meaning }: Name, afterOpening: number, spans: Span[]): void {
  if (!/[\r\n]/.test(text.charAt(afterOpening))) {
    if (text[afterOpening - 1] === '{') readInlineValue(text, afterOpening, meaning, spans);
    return;
  }
  const isVariable = before.endsWith('variable "');
  const opening = lineStartedAt(text, isVariable ? start - 'variable "'.length : start);
  if (!opening) return;
  let count = 0;
  for (const line of linesAfter(text, opening)) {
    if (line.indent <= opening.indent || ++count > MAX_LINES_UP) return;
    if (readValueOn(text, line, meaning, spans, (key) => isValueKey(key) || (isVariable && key === 'default'))) return;
  }
}

/** Adds the value of the record in which a field starts at `fieldStart`. */
function readSiblingValue(text: string, fieldStart: number, meaning: Meaning, spans: Span[]): void {
  if (readInlineValue(text, fieldStart, meaning, spans)) return;
  const own = lineStartedAt(text, text[fieldStart - 1] === '<' ? fieldStart - 1 : fieldStart);
  if (!own) return;
  let count = 0;
  for (const line of linesAfter(text, own)) {
    if (line.indent < own.indent || (line.indent === own.indent && line.startsItem) || ++count > MAX_LINES_DOWN) break;
    if (line.indent === own.indent && readValueOn(text, line, meaning, spans)) return;
  }
  if (own.startsItem) return;
  count = 0;
  for (const line of linesBefore(text, own)) {
    if (line.indent < own.indent || ++count > MAX_LINES_UP) return;
    if (line.indent === own.indent && (readValueOn(text, line, meaning, spans) || line.startsItem)) return;
  }
}

const INLINE_VALUE_KEY = /\b(?:parameter|option|string|secret)?_?value["']?(?: ?[:=] ?|>)/i;
const UNQUOTED = /[^\s,}<]{1,1024}/y;

/** Reads a record that is written on one line, between braces or as one tag. True if it has a value. */
function readInlineValue(text: string, index: number, meaning: Meaning, spans: Span[]): boolean {
  const after = text.slice(index, index + LONGEST_INLINE_RECORD).split(/[\n{}]|\/>|> ?<(?!value)/i, 1)[0] ?? '';
  let from = index;
  let key = INLINE_VALUE_KEY.exec(after);
  if (!key) {
    const before = lineBefore(text, index, LONGEST_INLINE_RECORD);
    from = index - before.length + Math.max(...[...'{}<>'].map((edge) => before.lastIndexOf(edge))) + 1;
    key = INLINE_VALUE_KEY.exec(text.slice(from, index));
  }
  if (!key) return false;
  const start = from + key.index + key[0].length;
  const quoted = quotedAt(text, start);
  const unquoted = matchAt(text, UNQUOTED, start)?.[0] ?? '';
  if (quoted) addSecret(quoted, meaning, 'quoted', spans);
  else if (!looksLikeCode(unquoted)) addSecret({ start, text: unquoted }, meaning, 'bare', spans);
  return true;
}

/** True if the line is that of a record's value, secret or not. */
function readValueOn(text: string, line: Line, meaning: Meaning, spans: Span[], isWanted = isValueKey): boolean {
  const [written, key = ''] = matchAt(text, KEY, line.start) ?? [];
  if (written === undefined || !isWanted(key)) return false;
  const start = line.start + written.length;
  const quoted = quotedAt(text, start);
  const rest = restOfLine(text, start, line).text.replace(/<\/\w+>$/, '');
  if (startsBlockScalar(text, start)) addBlockScalar(text, line, meaning, spans);
  else if (quoted) addSecret(quoted, meaning, 'data', spans);
  else if (!/[,;{([]$/.test(rest) && !looksLikeCode(rest)) addSecret({ start, text: rest }, meaning, 'quoted', spans);
  return true;
}

/** Where the first of a text's last lines starts whose value a name on a later line may yet show to be secret. */
export function firstValueAwaitingName(text: string): number | undefined {
  let first: number | undefined;
  let count = 0;
  for (const line of linesBefore(text, lineFrom(text, text.length))) {
    if (++count > MAX_LINES_UP) break;
    if (isValueKey(matchAt(text, KEY, line.start)?.[1] ?? '')) first = line.lineStart;
  }
  return first;
}

/** Fields that mark a record's value as secret, whatever its name. Each pattern matches from its keyword on. */
const MARKS: readonly { readonly keyword: string; readonly pattern: RegExp; readonly meaning: Meaning }[] = [
  { keyword: 'SecureString', pattern: /SecureString\b/y, meaning: PASSWORD }, // AWS's Parameter Store
  { keyword: 'sensitive', pattern: /sensitive"?: ?true/y, meaning: PASSWORD }, // Terraform's outputs
  { keyword: '.vault.', pattern: /\.vault\.azure\.net\/secrets\//y, meaning: PASSWORD }, // Azure's Key Vault
  { keyword: 'keyName', pattern: /keyName"?: ?"?key\d/y, meaning: POSSIBLE_SECRET }, // Azure's storage accounts
];
/** What stands between the start of a field and a mark in it. */
const START_OF_FIELD = /(?:\w{2,16}"?: ?"?(?:https:\/\/[\w-]{1,40})?)?$/;
/** A password that Terraform made, in its state as JSON or as `terraform state show` prints it. */
const GENERATED_PASSWORD =
  /random_password"(?:,| ")(?:(?!"type"|resource "|\n\n)[\s\S]){0,1200}?(?:"result": ?| result {1,40}= )/y;

export const markedRecords: KeywordReader = {
  keywords: () => [...MARKS.map(({ keyword }) => keyword), 'random_password'],
  read(text, index, spans) {
    const generated = matchAt(text, GENERATED_PASSWORD, index)?.[0];
    if (generated) addSecret(quotedAt(text, index + generated.length), PASSWORD, 'data', spans);
    const mark = MARKS.find(({ pattern }) => matchAt(text, pattern, index));
    if (!mark) return undefined;
    const lead = START_OF_FIELD.exec(lineBefore(text, index, 80))?.[0] ?? '';
    readSiblingValue(text, index - lead.length, mark.meaning, spans);
    return undefined;
  },
};

const OPENS_DATA = /[dD]ata"?:(?: ?\{)?(?=\r?\n)|data":\{(?=")/y;
const INLINE_ENTRY = /"[\w.-]{1,253}":"([^"\n]{0,8192})",?/y;
const BASE64 = /^(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;
const PUBLIC_PART = /^-----BEGIN (?:CERTIFICATE|PUBLIC KEY)/;

/**
 * The entries of a Kubernetes Secret, whatever their names. Its `kind` comes after them, if at all, so they are known
 * by being text in base64 under `data`, or by standing under `stringData`.
 */
export const secretData: KeywordReader = {
  keywords: () => ['data'],
  read(text, index, spans) {
    const opening = matchAt(text, OPENS_DATA, index)?.[0];
    if (opening === undefined) return undefined;
    if (text[index + opening.length] === '"') {
      if (text[index - 1] === '"') readInlineData(text, index + opening.length, spans);
      return undefined;
    }
    const isPlain = index >= 'string'.length && text.startsWith('stringData', index - 'string'.length);
    const line = lineStartedAt(text, isPlain ? index - 'string'.length : index);
    if (line) readData(text, line, isPlain, spans);
    return undefined;
  },
};

function readData(text: string, opening: Line, isPlain: boolean, spans: Span[]): void {
  let indent: number | undefined;
  for (const line of linesAfter(text, opening)) {
    indent ??= line.indent;
    if (line.indent <= opening.indent) return;
    const key = line.indent === indent ? matchAt(text, KEY, line.start)?.[0] : undefined;
    if (key === undefined) continue;
    const value = quotedAt(text, line.start + key.length) ?? restOfLine(text, line.start + key.length, line);
    if (isPlain) addSecret(value, SECRET, 'quoted', spans);
    else addEncoded(value.text, value.start, spans);
  }
}

function readInlineData(text: string, from: number, spans: Span[]): void {
  let entry = matchAt(text, INLINE_ENTRY, from);
  while (entry && entry.index + entry[0].length - from < REACH) {
    const [written, value = ''] = entry;
    addEncoded(value, entry.index + written.indexOf('":"') + '":"'.length, spans);
    entry = matchAt(text, INLINE_ENTRY, entry.index + written.length);
  }
}

function addEncoded(value: string, start: number, spans: Span[]): void {
  const decoded = value.length >= 8 && BASE64.test(value) ? decodedText(value) : undefined;
  if (decoded !== undefined && !PUBLIC_PART.test(decoded))
    spans.push({ start, end: start + value.length, kind: 'secret' });
}
