import { matchesAny } from './text-search.ts';

const STAND_IN_WORDS = [
  /example|placeholder|redacted|dummy/i,
  /(?:change|replace)[-_]?(?:me|this)|your[-_ ]|[-_]here\b|^your[a-z]+$|goeshere/i, // an instruction to the reader
  /x{4}|[-_]xxx\b|\*{3}|\.{3}|…/i, // blanked out
];

/** A random key longer than this can hold any short word by chance. */
const LONG_VALUE = 60;
const STAND_IN_WORDS_OF_LONG_VALUE = /example|placeholder|x{8}/i;

const TEMPLATES = [
  /^[<[{(].*[>\]})]$/, // <token>
  /\$[{(]|\{\{|#\{/, // ${KEY}, $(command), {{ key }}, #{key}
  /^(?:\$[A-Za-z_][\w:]*(?:\{\w+\})?|\$\d|%\w+%)$/, // $KEY, $env:KEY, $1, %KEY%
  /^%(?:\(\w+\))?[sdv]$/, // a format string's slot
];
const LONGEST_TEMPLATE = 200;

const TEN_ALIKE = /(.)\1{9}/;

/** True for text that only stands where a secret would go: `<token>`, `${KEY}`, `your-key-here`, `xxxx`. */
export function isPlaceholder(value: string): boolean {
  if (hasStandInWord(value)) return true;
  return matchesAny(TEMPLATES, value.slice(0, LONGEST_TEMPLATE)) || TEN_ALIKE.test(value.slice(0, LONG_VALUE));
}

function hasStandInWord(value: string): boolean {
  return value.length > LONG_VALUE ? STAND_IN_WORDS_OF_LONG_VALUE.test(value) : matchesAny(STAND_IN_WORDS, value);
}
