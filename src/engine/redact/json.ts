import { isJsonObject, type JsonObject } from '../../model/json.ts';
import { WITHHELD } from '../../model/mask.ts';
import { CHINESE_FIELD_HINTS } from './detectors/chinese-fields.ts';
import { isNameKey, isValueKey } from './detectors/records.ts';
import { COLUMN_KEYS } from './detectors/rows.ts';
import { FIELD_KEYWORDS, meaningOf } from './field-names.ts';
import type { Redactor } from './redactor.ts';
import type { Range } from './span.ts';

/** These say what shape a result has, and a harness drops a replacement of the wrong shape. */
const SHAPE_KEYS = ['type', 'kind', 'tool_use_id', 'media_type', 'mimeType'];

const MEDIA_KEYS = ['data', 'base64', 'blob'];
/** Shorter text under a media key may well be a secret. */
const MIN_MEDIA_LENGTH = 1000;
const NOT_BASE64 = /[^A-Za-z0-9+/=]/;

const LONGEST_NAME = 200;
const FLAG = /^--?[A-Za-z][\w.-]*$/;
const QUOTES = ['"', "'", '`'];

/** Where a sequence of keys leads. List positions are left out, so all items of a list share their fields. */
class Field {
  private children: Map<string, Field> | undefined;

  constructor(readonly key = '') {}

  child(key: string): Field {
    this.children ??= new Map();
    let child = this.children.get(key);
    if (!child) {
      child = new Field(key);
      this.children.set(key, child);
    }
    return child;
  }
}

/** The strings of one field, joined as lines. Reading them together finds a private key that is split over a list. */
class Column {
  text = '';
  private readonly cells: Range[] = [];
  /** Set where the key shows the values to be secret. Each is then written after it, for the detectors to see. */
  private readonly label: string | undefined;

  constructor(key: string) {
    this.label = namesSecret(key) ? key.replace(/[ /:]/g, '_') : undefined;
  }

  add(value: string): void {
    const quote = QUOTES.find((each) => !value.includes(each)) ?? '"';
    if (this.label) this.text += `${this.label}: ${quote}`;
    this.cells.push({ start: this.text.length, end: this.text.length + value.length });
    this.text += this.label ? `${value}${quote}\n` : `${value}\n`;
  }

  /** The strings in the order of their adding, or undefined if none holds a secret. */
  masked(redactor: Redactor): string[] | undefined {
    const spans = redactor.spans(this.text);
    if (spans.length === 0) return undefined;
    let first = 0;
    return this.cells.map(({ start, end }) => {
      // Cells and spans are both in order, so one pass finds the spans that overlap each cell.
      while ((spans[first]?.end ?? Number.POSITIVE_INFINITY) <= start) first++;
      let afterLast = first;
      while ((spans[afterLast]?.start ?? Number.POSITIVE_INFINITY) < end) afterLast++;
      return redactor.masked(this.text, spans.slice(first, afterLast), start, end);
    });
  }
}

/**
 * Masks every string in a JSON value and keeps its shape. If nothing is masked, the same value comes back.
 * Throws if the strings together are longer than `maxLength`.
 */
export function redactJson<T>(redactor: Redactor, value: T, maxLength = Number.POSITIVE_INFINITY): T {
  const root = new Field();
  const columns = columnsOf(value, root);
  const length = [...columns.values()].reduce((sum, { text }) => sum + text.length, 0);
  if (length > maxLength) throw new RangeError(`there are more than ${maxLength} characters to mask`);

  const replacements = new Map<Field, Iterator<string, undefined>>();
  for (const [field, column] of columns) {
    const masked = column.masked(redactor);
    if (masked) replacements.set(field, masked.values());
  }
  if (replacements.size === 0) return value;
  return replaceStrings(value, root, (text, field) => replacements.get(field)?.next().value ?? text) as T;
}

/** What stands in for a value that could not be masked: the same shape, with its texts withheld. It never throws. */
export function withheldJson(value: unknown): unknown {
  try {
    return replaceStrings(value, new Field(), (text, { key }) =>
      text === '' || SHAPE_KEYS.includes(key) ? text : WITHHELD,
    );
  } catch {
    // Too deeply nested even to walk.
    return WITHHELD;
  }
}

function columnsOf(value: unknown, root: Field): Map<Field, Column> {
  const columns = new Map<Field, Column>();
  replaceStrings(value, root, (text, field) => {
    if (!columns.has(field)) columns.set(field, new Column(field.key));
    columns.get(field)?.add(text);
    return text;
  });
  return columns;
}

type Replace = (text: string, field: Field) => string;

/** Rebuilds a value with each string replaced, other than encoded media. */
function replaceStrings(value: unknown, field: Field, replace: Replace): unknown {
  if (typeof value === 'string') return isEncodedMedia(value, field) ? value : replace(value, field);
  if (Array.isArray(value))
    return value.map((item, at) => replaceStrings(item, fieldOfItem(item, value[at - 1], field), replace));
  if (typeof value !== 'object' || value === null) return value;
  const record = value as JsonObject;
  return Object.fromEntries(
    Object.entries(record).map(([key, item]) => [key, replaceMember(record, key, item, field, replace)]),
  );
}

/** In a list of a command's arguments, a value goes by the flag before it. */
function fieldOfItem(item: unknown, previous: unknown, field: Field): Field {
  const isFlag = (word: unknown): word is string => typeof word === 'string' && FLAG.test(word);
  return isFlag(previous) && !isFlag(item) && namesSecret(previous) ? field.child(previous) : field;
}

/** A member goes by its key, unless the record names it in another way. */
function replaceMember(record: JsonObject, key: string, item: unknown, field: Field, replace: Replace): unknown {
  const { kind } = record;
  const columns = COLUMN_KEYS.map((each) => record[each]).find(Array.isArray);
  if (isValueKey(key)) return replaceStrings(item, field.child(nameOfValue(record, field) ?? key), replace);
  if (kind === 'Secret' && (key === 'data' || key === 'stringData') && isJsonObject(item)) {
    const secrets = field.child('secret');
    return Object.fromEntries(
      Object.entries(item).map(([name, each]) => [name, replaceStrings(each, secrets, replace)]),
    );
  }
  if (columns && item !== columns && Array.isArray(item) && item.every(Array.isArray)) {
    const fields = columns.map((column) => field.child(key).child(String(isJsonObject(column) ? column.name : column)));
    return item.map((row) => row.map((cell, at) => replaceStrings(cell, fields[at] ?? field.child(key), replace)));
  }
  return replaceStrings(item, field.child(key), replace);
}

/** The secret's name that a record's `value` goes by: that in a sibling such as `name`, or the record's own key. */
function nameOfValue(record: JsonObject, field: Field): string | undefined {
  if (record.Type === 'SecureString' || record.sensitive === true) return 'password';
  const names = Object.entries(record).flatMap(([key, name]) =>
    isNameKey(key) && typeof name === 'string' ? [name] : [],
  );
  return [...names, field.key].find(namesSecret);
}

/** A chance match inside an image would break it. */
function isEncodedMedia(text: string, { key }: Field): boolean {
  return text.length > MIN_MEDIA_LENGTH && MEDIA_KEYS.includes(key) && !NOT_BASE64.test(text);
}

function namesSecret(key: string): boolean {
  if (key.length > LONGEST_NAME) return false;
  const folded = key.toLowerCase();
  if (/(?:authorization|cookie)$/.test(folded) || CHINESE_FIELD_HINTS.some((hint) => key.includes(hint))) return true;
  return FIELD_KEYWORDS.some((keyword) => folded.includes(keyword)) && meaningOf(key) !== undefined;
}
