import type { Origin } from '../../interpreter/value.ts';
import {
  concat,
  isLiteral,
  literal,
  mapText,
  narrowed,
  originOf,
  split,
  unknown,
  type Value,
  withOrigin,
  withText,
} from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { bounded, combined, type Data, dataOf, either, NOTHING, opaque, textOf } from './data.ts';

/** Formatting and replacing can multiply a text's length, so they are worked out only within these sizes. */
const MAX_TEXT_LENGTH = 10_000;
const MAX_REPLACEMENT_LENGTH = 100;
const MAX_RANGE_LENGTH = 1000;
const MAX_PATTERN_LENGTH = 200;

/** The `c` or `i` by which `-creplace` and `-isplit` say whether case matters. */
const CASE_PREFIX = /^-[ci](?=replace|split)/;
/** `{0}`, with any alignment or format. */
const FORMAT_FIELD = /\{(\d+)[^{}]{0,20}\}/g;
/** A regular expression of ordinary characters and escaped punctuation alone. */
const PLAIN_PATTERN = /^(?:[^\\.*+?^${}()|[\]]|\\[^\w])*$/;
const NUMERIC_TYPE = /^(?:bool|int\d*|long|double)$/;
/** Lower codes are blanks, quotes and punctuation, which ordinary scripts also write by number. */
const FIRST_DIGIT_CODE = '0'.charCodeAt(0);

/** Applies a binary operator. Only those that build paths or commands are worked out. */
export function applyOperator(operator: string, left: Data, right: Data): Data {
  switch (operator.replace(CASE_PREFIX, '-')) {
    case '+':
      return added(left, right);
    case '-f':
      return dataOf(formatted(textOf(left), right.values));
    case '-join':
      return dataOf(textOf(left, textOf(right).text));
    case '-split':
      return splitBy(left, right);
    case '-replace':
      return replaced(left, plainPattern(right.values[0]?.text ?? ''), right.values[1]?.text ?? '');
    // `test ? a : b` is read as two operations: `?` gives `a`, and `:` gives that or `b`.
    case '??':
    case ':':
      return either([left, right]);
    case '?':
      return right;
    case '-as':
      return left;
    default:
      // Comparing a list filters it; comparing one thing gives only true or false.
      return left.values.length > 1 || operator === '*' ? opaque(left) : opaque();
  }
}

/** `+` adds to a list, and joins anything else as text. */
function added(left: Data, right: Data): Data {
  const isList = left.isList || (left.values.length !== 1 && !left.isChoice);
  if (isList) return { values: bounded([...left.values, ...right.values]), isList: true };
  return combined([left, right], concat);
}

/** Splits each value at a plain separator, or else at blanks. */
export function splitBy(subject: Data, separator: Data): Data {
  const plain = plainPattern(textOf(separator).text) ?? /\s+/;
  return { values: bounded(subject.values.flatMap((value) => split(narrowed(value), plain))), isList: true };
}

/** Fills in `{0}` fields. */
export function formatted(template: Value, args: readonly Value[]): Value {
  const fill = (_field: string, index: string): string => args[Number(index)]?.text.slice(0, MAX_TEXT_LENGTH) ?? '';
  return withText(concat([template, ...args]), template.text.slice(0, MAX_TEXT_LENGTH).replace(FORMAT_FIELD, fill));
}

/** Replaces plain text in each value; without a known text to look for, the result is unknown. */
export function replaced(subject: Data, wanted: string | undefined, replacement: string): Data {
  if (!wanted || !isKnown(wanted) || replacement.length > MAX_REPLACEMENT_LENGTH) {
    return opaque({ values: subject.values.map(narrowed) });
  }
  const replace = (text: string): string =>
    text.length > MAX_TEXT_LENGTH ? text : text.replaceAll(wanted, () => replacement);
  const edit: Origin = { kind: 'edit-script', name: replacement };
  return { ...subject, values: subject.values.map((value) => withOrigin(mapText(value, replace), edit)) };
}

/** The text that a regular expression matches, if it matches only one. */
function plainPattern(pattern: string): string | undefined {
  return PLAIN_PATTERN.test(pattern.slice(0, MAX_PATTERN_LENGTH)) ? pattern.replace(/\\(.)/g, '$1') : undefined;
}

/** `[className] operand` */
export function applyCast(className: string, operand: Data): Data {
  if (className === 'void') return NOTHING;
  if (NUMERIC_TYPE.test(className)) return opaque();
  // The operand of `[wmiclass]` is the name of a class.
  if (className.startsWith('wmi')) return { ...opaque(), className: textOf(operand).text.toLowerCase() };
  const isCodes = className === 'char' && operand.values.every((value) => isLiteral(value) && Number(value.text) > 0);
  return isCodes ? { values: operand.values.map(characterOf) } : operand;
}

function characterOf({ text }: Value): Value {
  const code = Number(text);
  const character = literal(String.fromCharCode(code));
  return code < FIRST_DIGIT_CODE ? character : withOrigin(character, { kind: 'decoded', name: 'character codes' });
}

/** `list[index]` or `table[key]` */
export function elementOf(list: Data, index: string): Data {
  const field = list.fields?.get(index.toLowerCase());
  if (field) return field;
  const characters = charactersOf(list, index);
  if (characters) return characters;
  const isWorkedOut = /^-?\d+$/.test(index) && list.values.length > 1 && !list.isChoice;
  if (isWorkedOut) return dataOf(list.values.at(Number(index)) ?? unknown());
  const isOneText = list.values.length === 1 && !originOf(textOf(list), 'listing') && index !== '0';
  return isOneText ? opaque(list) : { ...list, isChoice: true };
}

/** `'text'[1]`, `'text'[3,1]` or `'text'[-1..-4]`. Index 0 is left alone, since one path often stands for a list of them. */
function charactersOf({ values: [value, ...others], isList }: Data, index: string): Data | undefined {
  const positions = index.split(' ').map(Number);
  const isText = isLiteral(value) && !value.glob && !originOf(value, 'listing') && others.length === 0 && !isList;
  if (!isText || index === '0' || index === '' || positions.some(Number.isNaN)) return undefined;
  const picked = positions.map((position) => withText(value, value.text.at(position) ?? ''));
  if (picked.length === 1) return { values: picked };
  return { values: picked.map((each) => withOrigin(each, { kind: 'decoded', name: 'picked characters' })) };
}

/** The numbers of `first..last`, as an index takes them. */
export function rangeOf(first: number, last: number): string | undefined {
  const length = Math.abs(last - first) + 1;
  if (!(length <= MAX_RANGE_LENGTH)) return undefined;
  return Array.from({ length }, (_, step) => first + Math.sign(last - first) * step).join(' ');
}
