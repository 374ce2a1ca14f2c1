import type { ParameterOperation, Word } from 'unbash';
import { shellQuoted } from '../../../formats/shell-words.ts';
import { isBuildDefault } from '../../interpreter/environment.ts';
import { decodeEscapes } from '../../interpreter/format.ts';
import {
  derivedFrom,
  EMPTY,
  HARMLESS_SLICE,
  mapText,
  originOf,
  unknown,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { hasWildcard, matchesWildcard } from '../../paths/glob.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import { namesOnly } from '../../programs/filtered-text.ts';

/** Pattern operations try every cut of the text, so they are worked out only for path-sized values. */
const MAX_PATTERN_TEXT = 512;

/** What an operation needs of the expander. */
export interface OperandReader {
  text(word: Word): Value;
  /** Picks one of several possible results; each is picked in turn. */
  choose<T>(alternatives: readonly T[]): T;
}

/** Applies the operation of `${name…}` to the parameter's values. */
export function applyOperation(
  values: readonly Value[],
  operation: ParameterOperation,
  reader: OperandReader,
  { isInherited }: { isInherited: boolean },
): Value[] {
  if (operation.type === 'Default') return applyDefault(values, operation, reader, isInherited);
  return values.map((value) => transform(value, operation, reader));
}

function applyDefault(
  values: readonly Value[],
  { operator, operand }: { operator: string; operand: Word },
  reader: OperandReader,
  isInherited: boolean,
): Value[] {
  const text = values.map((value) => value.text).join('');
  const isUnset = values.length === 0 || (operator.startsWith(':') && text === '');
  const mayBeUnset = text === UNKNOWN;
  const fallback = reader.text(operand);
  if (operator.endsWith('?')) return isUnset ? [unknown()] : [...values];
  if (operator.endsWith('+')) {
    if (isUnset) return [EMPTY];
    return [mayBeUnset ? reader.choose([fallback, EMPTY]) : fallback];
  }
  if (isInherited && values.every((value) => isBuildDefault(value, fallback))) return [fallback];
  if (mayBeUnset) return reader.choose([[...values], [fallback]]);
  return isUnset ? [fallback] : [...values];
}

function transform(value: Value, operation: ParameterOperation, reader: OperandReader): Value {
  if (operation.type === 'Slice') {
    return slice(value, reader.text(operation.offset).text, operation.length && reader.text(operation.length).text);
  }
  if (operation.type === 'CaseModification') return withText(value, changeCase(value.text, operation.operator));
  if (operation.type === 'Transform') return applyTransform(value, operation.operand.text);
  if (operation.type !== 'Remove' && operation.type !== 'Replace') return derivedFrom(value);

  const pattern = reader.text(operation.type === 'Remove' ? operation.operand : operation.pattern).text;
  const replacement = operation.type === 'Replace' ? reader.text(operation.replacement).text : '';
  const keepsName = operation.operator === '%%' && pattern === '=*' && !originOf(value, 'token');
  if (keepsName && !isKnown(value.text)) return namesOnly(value);
  if (!isKnown(value.text + pattern) || value.text.length + pattern.length > MAX_PATTERN_TEXT)
    return derivedFrom(value);
  if (operation.type === 'Remove') return withText(value, removeMatch(value.text, pattern, operation.operator));
  if (hasWildcard(pattern) || pattern === '') return derivedFrom(value);
  return withText(value, replaceText(value.text, pattern, replacement, operation.operator));
}

/** `${name@Q}` and its kin. */
function applyTransform(value: Value, letter: string): Value {
  switch (letter) {
    case 'Q':
      return mapText(value, shellQuoted);
    case 'E':
      return mapText(value, decodeEscapes);
    case 'L':
      return withText(value, value.text.toLowerCase());
    case 'U':
      return withText(value, value.text.toUpperCase());
    default:
      return derivedFrom(value);
  }
}

function slice(value: Value, offsetText: string, lengthText: string | undefined): Value {
  const offset = Number(offsetText.replace(/[()]/g, ''));
  const length = lengthText === undefined ? Number.POSITIVE_INFINITY : Number(lengthText);
  if (isKnown(value.text) && !Number.isNaN(offset + length)) {
    return withText(value, value.text.slice(offset).slice(0, length));
  }
  const isShort = (length >= 0 && length <= HARMLESS_SLICE) || (offset < 0 && -offset <= HARMLESS_SLICE);
  return isShort ? unknown() : derivedFrom(value);
}

function changeCase(text: string, operator: string): string {
  const convert = (part: string): string => (operator.startsWith('^') ? part.toUpperCase() : part.toLowerCase());
  const changesAll = operator === '^^' || operator === ',,';
  return changesAll ? convert(text) : convert(text.charAt(0)) + text.slice(1);
}

function removeMatch(text: string, pattern: string, operator: string): string {
  const fromStart = operator.startsWith('#');
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const takesLongest = operator === '##' || operator === '%%';
  if (takesLongest) lengths.reverse();
  const end = (length: number): string => (fromStart ? text.slice(0, length) : text.slice(text.length - length));
  const cut = lengths.find((length) => matchesWildcard(pattern, end(length))) ?? 0;
  return fromStart ? text.slice(cut) : text.slice(0, text.length - cut);
}

function replaceText(text: string, wanted: string, replacement: string, operator: string): string {
  if (operator === '//') return text.replaceAll(wanted, () => replacement);
  if (operator === '/%') return text.endsWith(wanted) ? text.slice(0, -wanted.length) + replacement : text;
  return operator === '/#' && !text.startsWith(wanted) ? text : text.replace(wanted, () => replacement);
}
