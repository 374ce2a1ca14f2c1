import { matchAt } from '../../cursor.ts';
import { oneOf } from '../../word-lists.ts';
import { isDescriptiveEnding } from '../field-names.ts';
import { afterSpace, lineStartedAt, linesAfter, REACH } from '../lines.ts';
import { wordsOf } from '../secret-names.ts';
import type { Span } from '../span.ts';
import type { Name } from './assignments.ts';
import { isGenerated } from './field-values.ts';
import { addSecret } from './values.ts';

/** Punctuation that may join a name to its value in some syntax or other. What ends a statement or a record is left out. */
const PUNCTUATION = /[ \t"'`\\:=|?>()<[\],.*-]{0,40}/y;
const WORD = /[\w+/-]{1,1024}={0,2}(?![\w+/=-])|[\w+/-]{1,1024}/y;
/** After these, a line break does not end the matter. */
const LEADS_ON = /(?:[:=([>]|^["']?)[ \t]*$/;
const STARTS_FIELD = /["']?[:=]/y;
const isValueWord = oneOf('value content default string');
const isAboutOther = oneOf('commit hash digest sha md integrity request trace job build by at from in');
const LONGEST_PLAIN_WORD = 200;
const BASE64_SAMPLE = 24;
const MAX_WORDS_AFTER_CLEAR_NAME = 8;
const MAX_WORDS_AFTER_OTHER_NAME = 1;

/**
 * Whatever the syntax, generated text that closely follows a secret's name is that secret, as is the rest of its list.
 * Returns where to look for the next name.
 */
export function readKeysNear(text: string, name: Name, spans: Span[]): number | undefined {
  // Any word turns up in base64 by chance.
  if (isInBase64(text, name)) return undefined;
  let wordsLeft = name.meaning.isClear ? MAX_WORDS_AFTER_CLEAR_NAME : MAX_WORDS_AFTER_OTHER_NAME;
  let found: number | undefined;
  let at = name.end;
  while (wordsLeft >= 0 && at - name.end < REACH / 2) {
    const start = afterPunctuation(text, at, at === name.end || found !== undefined);
    const word = matchAt(text, WORD, start)?.[0];
    if (word === undefined) break;
    at = start + word.length;
    if (isGenerated(word) && text[at] !== '(' && text[start - 1] !== '.' && !matchAt(text, STARTS_FIELD, at)) {
      found = addSecret({ start, text: word }, name.meaning, 'data', spans) ?? found;
      wordsLeft = 0;
    } else if (word.length > LONGEST_PLAIN_WORD) {
      // A long path may hold the name again and again, and each would read it anew.
      return start === name.end ? at - LONGEST_PLAIN_WORD : found;
    } else {
      wordsLeft = startsOtherMatter(text, word, at) ? -1 : wordsLeft - 1;
    }
  }
  return found;
}

function isInBase64(text: string, { end }: Name): boolean {
  const run = text.slice(Math.max(end - BASE64_SAMPLE, 0), end);
  return run.length === BASE64_SAMPLE && !/[^A-Za-z\d+/]/.test(run) && isGenerated(run);
}

function afterPunctuation(text: string, index: number, mayBreak: boolean): number {
  const punctuation = matchAt(text, PUNCTUATION, index)?.[0] ?? '';
  const end = index + punctuation.length;
  const nextLine = mayBreak && LEADS_ON.test(punctuation) ? afterSpace(text, end) : end;
  return nextLine === end ? end : nextLine + (matchAt(text, PUNCTUATION, nextLine)?.[0].length ?? 0);
}

function startsOtherMatter(text: string, word: string, end: number): boolean {
  if (isValueWord(word.toLowerCase())) return false;
  if (matchAt(text, STARTS_FIELD, end)) return true;
  const last = wordsOf(word).at(-1) ?? '';
  return isAboutOther(last) || isDescriptiveEnding(last);
}

const OPENS_GROUP = /s["']?:(?: \{)?\r?\n/y;
const ENTRY = /(["']?([\w.-]{1,80})["']?: ["']?)([\w+/=-]{1,1024})/y;
const MAX_ENTRIES = 40;

/** Adds the generated values in a group such as `passwords:` or `secrets:`, whose entries are named for their owners. */
export function readGroupUnder(text: string, name: Name, spans: Span[]): void {
  const opening = matchAt(text, OPENS_GROUP, name.end - 1) && lineStartedAt(text, name.start);
  if (!opening) return;
  let count = 0;
  for (const { start, indent } of linesAfter(text, opening)) {
    if (indent <= opening.indent || ++count > MAX_ENTRIES) return;
    const [, lead = '', key = '', value = ''] = matchAt(text, ENTRY, start) ?? [];
    if (!isGenerated(value) || isDescriptiveEnding(wordsOf(key).at(-1) ?? '')) continue;
    addSecret({ start: start + lead.length, text: value }, name.meaning, 'data', spans);
  }
}
