import { matchAt } from '../../cursor.ts';
import { oneOf } from '../../word-lists.ts';
import { wordsOf } from '../secret-names.ts';
import type { Detector, Span } from '../span.ts';
import { eachOccurrence, isDigitAt, isShort, lineBefore, matchesAny, startsWord } from '../text-search.ts';
import { isCardNumber, isResidentId } from './check-digits.ts';

/** Those of a mobile number, which is the shortest. */
const MIN_DIGITS = 11;
/** That many digits or more, in groups or not. Spelling out each place lets the search skip ahead. */
const DIGIT_RUN = /\d\d\d[\d -][\d -][\d -][\d -][\d -][\d -][\d -]\d/g;
const DIGITS = /\d+/y;

/** Region, date of birth, serial number and check character. */
const RESIDENT_ID = /[1-8]\d{5}(?:19|20)\d{6}\d{3}[\dXx]/y;
const CARD_LAYOUTS = [
  /\d{14,19}/y,
  /\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}/y, // 4-4-4-4-3
  /\d{4}([ -])\d{4}\1\d{4}\1\d{4}/y, // 4-4-4-4
  /\d{4}([ -])\d{6}\1\d{4,5}/y, // 4-6-4 and 4-6-5
];
/** Any country code, then eleven digits, whole or as 3-4-4. */
const CHINESE_MOBILE = /(?:(?:00)?86[ -]?)?1[3-9]\d(?:\d{8}|([ -])\d{4}\1\d{4})/y;

/** Chinese resident IDs, bank cards and Chinese mobile numbers. */
export const personalNumbers: Detector = (text, spans) => {
  if (isShort(text) && digitCount(text) < MIN_DIGITS) return;
  let run = matchAt(text, DIGIT_RUN, 0);
  while (run) {
    const start = run.index;
    const found = personalNumberAt(text, start);
    if (found) spans.push(found);
    const next = found?.end ?? start + (matchAt(text, DIGITS, start)?.[0].length ?? 1);
    run = matchAt(text, DIGIT_RUN, next);
  }
};

function personalNumberAt(text: string, start: number): Span | undefined {
  if (!startsWord(text, start)) return undefined;
  return residentIdAt(text, start) ?? cardAt(text, start) ?? mobileAt(text, start);
}

function residentIdAt(text: string, start: number): Span | undefined {
  const id = wholeNumberAt(text, RESIDENT_ID, start);
  return id && isResidentId(id) ? { start, end: start + id.length, kind: 'resident-id' } : undefined;
}

function cardAt(text: string, start: number): Span | undefined {
  for (const layout of CARD_LAYOUTS) {
    const written = wholeNumberAt(text, layout, start);
    if (!written) continue;
    const digits = digitsOf(written);
    if (!isCardNumber(digits) || isRound(digits)) continue;
    const end = start + written.length;
    return isAmongNumbers(text, start, end) || followsIdName(text, start)
      ? undefined
      : { start, end, kind: 'bank-card' };
  }
  return undefined;
}

const NAME_BEFORE = /([\w-]{2,40})["']?(?: ?[:=] ?| #?)["']?$/;
const LONGEST_LEAD = 48;
const isIdWord = oneOf('id uid sku imei order invoice tracking serial');
const isNumberWord = oneOf('no nr num number');
const isCardWord = oneOf('card cc pan credit debit');

/** One id in ten passes the Luhn check. */
function followsIdName(text: string, start: number): boolean {
  const words = wordsOf(NAME_BEFORE.exec(lineBefore(text, start, LONGEST_LEAD))?.[1] ?? '');
  return isIdWord(words.findLast((word) => !isNumberWord(word)) ?? '') && !words.some(isCardWord);
}

/** How much of the text on either side of a number is read. */
const SURROUNDINGS = 24;
const COMMENT_STAR = /^\s*\* /;
const BEFORE_OTHER_NUMBER = [
  /(?:id|run|job|size|bytes|count|total|max|min|offset|seed|time|stamp|at|view|watch)["']?\s*[:= ]\s*["']?$/i,
  /[*%^] ?$/, // an operator
  /(?:runs|jobs?|#)\/?$/, // a CI run's address, or a ticket
];

function mobileAt(text: string, start: number): Span | undefined {
  const written = wholeNumberAt(text, CHINESE_MOBILE, start);
  if (!written || isRound(digitsOf(written))) return undefined;
  const end = start + written.length;
  const before = lineBefore(text, start, SURROUNDINGS).replace(COMMENT_STAR, '');
  if (matchesAny(BEFORE_OTHER_NUMBER, before) || isAmongNumbers(text, start, end)) return undefined;
  return { start, end, kind: 'phone' };
}

/** A plus and up to fifteen digits, with any separators and an area code in brackets. */
const INTERNATIONAL = /\+[1-9](?:(?:[ .-]?\(\d{1,4}\))?[ .-]?\d){6,14}/y;
const MIN_INTERNATIONAL_DIGITS = 8;
/** What else follows a plus, as on an added line of a diff. */
const SIGNED_NUMBERS = [
  /^\+\d+\.\d+$/, // a decimal
  /^\+\d{4,}-\d\d-\d\d/, // a date
  /^\+(?:19|20)\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d[0-5]\d)?$/, // the same in digits alone, perhaps with a time
  /^\+1(?:\d{9}|\d{11,})$/, // an epoch time
  /^[^2-9]*$/, // binary
];
const BEFORE_SUM_OR_BASE64 = /[/+)\]]/;
const AFTER_SUM_OR_BASE64 = /[/+=]\w/y;

export const internationalPhones: Detector = (text, spans) => {
  eachOccurrence(text, '+', (start) => {
    if (!isDigitAt(text, start + 1)) return;
    const written = wholeNumberAt(text, INTERNATIONAL, start);
    if (!written) return;
    const digits = digitsOf(written);
    if (digits.length < MIN_INTERNATIONAL_DIGITS || isRound(digits) || matchesAny(SIGNED_NUMBERS, written)) return;
    const end = start + written.length;
    if (BEFORE_SUM_OR_BASE64.test(text.charAt(start - 1)) || matchAt(text, AFTER_SUM_OR_BASE64, end)) return;
    spans.push({ start, end, kind: 'phone' });
  });
};

/** The two characters on either side that join a number to a name, a decimal, or a group of a hash or UUID. */
const JOINED_BEFORE = /_$|\d\.$|[\da-f]-$/i;
const JOINED_AFTER = /\w|[.-]\d|-[a-f]/iy;

/** What a pattern matches at `start`, if that is a number of its own and not part of something longer. */
function wholeNumberAt(text: string, pattern: RegExp, start: number): string | undefined {
  const written = matchAt(text, pattern, start)?.[0];
  if (written === undefined || !startsWord(text, start)) return undefined;
  const isJoined =
    JOINED_BEFORE.test(lineBefore(text, start, 2)) || matchAt(text, JOINED_AFTER, start + written.length);
  return isJoined ? undefined : written;
}

const TWO_GROUPS_BEFORE = /(?:^| )[\dA-F]{4,5} [\dA-F]{4,5} $/;
const TWO_GROUPS_AFTER = /^ [\dA-F]{4} [\dA-F]{4}\b/;
const LIST_BULLET = /^\s*[*+-] /;
const ARITHMETIC_BEFORE = [
  /[*/^+-] $|[*^]$|== $/, // an operator
  /[ ,]-$/, // a minus sign
  /(?<!\d)(?:\d{8,10}|\d{12,13}), ?$/, // a list of numbers that are not phone numbers
  /(?:rng|seed|int)\($/,
];
const ARITHMETIC_AFTER = /^ ?[*^]|^ ?\/ ?\d|^ \+ \d/;

/** Tables of constants hold numbers of every shape, and one in ten passes a checksum. */
function isAmongNumbers(text: string, start: number, end: number): boolean {
  const before = lineBefore(text, start, SURROUNDINGS);
  const after = text.slice(end, end + SURROUNDINGS);
  const isInGroups = /\D/.test(text.slice(start, end));
  if (isInGroups) return TWO_GROUPS_BEFORE.test(before) || TWO_GROUPS_AFTER.test(after);
  return matchesAny(ARITHMETIC_BEFORE, before.replace(LIST_BULLET, '')) || ARITHMETIC_AFTER.test(after);
}

const ROUND_UNITS = [2n ** 16n, 10n ** 6n];

/** Limits and sizes are round in binary or decimal, or one short of it. */
function isRound(digits: string): boolean {
  const number = BigInt(digits);
  return ROUND_UNITS.some((unit) => number % unit === 0n || (number + 1n) % unit === 0n);
}

function digitsOf(written: string): string {
  return written.replace(/\D/g, '');
}

function digitCount(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    if (isDigitAt(text, at)) count++;
  }
  return count;
}
