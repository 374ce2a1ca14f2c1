import { MASK_START } from '../../../model/mask.ts';
import { matchAt } from '../../cursor.ts';
import { FIELD_KEYWORDS, meaningOf, POSSIBLE_SECRET } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import type { Span } from '../span.ts';
import { lineBefore, matchesAny } from '../text-search.ts';
import { type Name, readValueAfter } from './assignments.ts';
import { isGenerated } from './field-values.ts';
import { readGroupUnder, readKeysNear } from './nearby-keys.ts';
import { readLineBelow } from './next-lines.ts';
import { readRecordNamedBy } from './records.ts';
import { readColumnUnder } from './tables.ts';
import { addSecret } from './values.ts';

const LONGEST_NAME = 80;
const REST_OF_NAME = /.[\w-]{0,80}/y;
const NAME_CHARACTER = /[\w-]/;
/** The first word of a name that is written as two: `API Key`, `client.secret`, `tls.key`. */
const WORD_BEFORE = /[A-Za-z]{2,20}[ .]$/;
const NEEDS_WORD_BEFORE = /^(?:key|token|pass)$/i;

const LOOK_BEHIND = 100;
/** After one of these, a name is part of a longer one and has no value. */
const BEFORE_OTHER_NAME = [
  /(?::\d{12}|\}):$/, // an Amazon resource name, after the account or a template for it
  /\? ["']$/, // a conditional's first branch
  /AWS::\w+::$/, // an Amazon resource type
  /\(\?P?<$/, // a named group in a regular expression
];

/** Finds the names of passwords, keys and tokens, and then the values that they name: beside them or below. */
export const namedFields: KeywordReader = { keywords: () => FIELD_KEYWORDS, read: readField };

function readField(text: string, index: number, spans: Span[]): number | undefined {
  const end = index + (matchAt(text, REST_OF_NAME, index)?.[0].length ?? 0);
  const name = nameAround(text, index, end);
  if (!name) return readPlainKey(text, index, spans) ?? end;
  if (name.before.endsWith(MASK_START) || matchesAny(BEFORE_OTHER_NAME, name.before)) return end;
  if (readColumnUnder(text, name, spans)) return end;
  readRecordNamedBy(text, name, spans);
  readGroupUnder(text, name, spans);
  readLineBelow(text, name, spans);
  return readValueAfter(text, name, spans) ?? readKeysNear(text, name, spans) ?? end;
}

/** A field called just `key`, with as the group a value that is as long as keys are. */
const PLAIN_KEY = /(?<![\w-])key["']? ?[:=] ?["']?([\w+/-]{20,100}={0,2})(?![\w+/=.(-])/iy;

/** Most keys of that name are those of a map or a cache, which are words or hexadecimal. */
function readPlainKey(text: string, index: number, spans: Span[]): number | undefined {
  const [field, value] = matchAt(text, PLAIN_KEY, index) ?? [];
  if (!field || !value || !isGenerated(value)) return undefined;
  return addSecret({ start: index + field.length - value.length, text: value }, POSSIBLE_SECRET, 'data', spans);
}

/** The name that a keyword is part of, if it is that of a secret. */
function nameAround(text: string, keywordStart: number, end: number): Name | undefined {
  let start = keywordStart;
  while (keywordStart - start < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  const written = text.slice(start, end);
  // This is how test runners report.
  if (written === 'PASS' && !/[="']/.test(text.charAt(end))) return undefined;
  const wordBefore = NEEDS_WORD_BEFORE.test(written) ? WORD_BEFORE.exec(lineBefore(text, start, 21))?.[0] : undefined;
  const meaning = meaningOf(`${wordBefore ?? ''}${written}`);
  return meaning && { start, end, text: written, meaning, before: lineBefore(text, start, LOOK_BEHIND) };
}
