import { matchAt } from '../../cursor.ts';
import { type Detector, eachOccurrence, isShort, lineBefore, scan, startsWord } from '../span.ts';

/** Eleven digits or more, in groups or not. Spelling out the first few lets the search skip ahead. */
const DIGIT_RUN = /\d\d\d[\d -][\d -][\d -][\d -][\d -][\d -][\d -]\d/g;
const RESIDENT_ID = /[1-8]\d{5}((?:19|20)\d\d)(\d\d)(\d\d)\d{3}[\dXx]/y;
const CARD_LAYOUTS = [
  /\d{14,19}/y,
  /\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}/y,
  /\d{4}([ -])\d{4}\1\d{4}\1\d{4}/y,
  /\d{4}([ -])\d{6}\1\d{4,5}/y,
];
const CHINESE_MOBILE = /(?:(?:00)?86[ -]?)?1[3-9]\d(?:\d{8}|([ -])\d{4}\1\d{4})/y;
const INTERNATIONAL = /\+[1-9](?:(?:[ .-]?\(\d{1,4}\))?[ .-]?\d){6,14}/y;
/** A decimal, a date or an epoch time, as on an added line of a diff. */
const SIGNED_NUMBER = /^\+(?:\d+\.\d+$|\d{4,}-\d\d-\d\d|1\d{9}$|1\d{11,}$)/;

/** By the start of the number, and its length. */
const CARD_ISSUERS = [
  /^4\d{15}(?:\d{3})?$/,
  /^(?:5[1-5]|2[2-7])\d{14}$/,
  /^3[47]\d{13}$/,
  /^(?:62|81)\d{14,17}$/,
  /^(?:6011|64[4-9]\d|65\d\d|35[2-8]\d)\d{12}$/,
  /^3(?:0[0-5]|[68]\d)\d{11}$/,
];
/** Each digit doubled, with the digits of the result added up. */
const DOUBLED = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
/** A number that is labelled as something else, or is part of a sum. */
const OTHER_LABEL =
  /(?:id|run|job|size|bytes|count|total|max|min|offset|seed|time|stamp|at|view|watch)["']?\s*[:= ]\s*["']?$|[*%^] ?$/i;

/** True when the text is a number of its own, and not part of a name, a hash, a decimal or a longer number. */
function standsAlone(text: string, start: number, end: number): boolean {
  const before = lineBefore(text, start, 2);
  const after = text.slice(end, end + 2);
  return startsWord(text, start) && !/_$|\d\.$|[\da-f]-$/i.test(before) && !/^(?:\w|[.-]\d|-[a-f])/i.test(after);
}

/** GB 11643: a real date of birth, and a weighted check digit. */
function isResidentId([id, year, month, day]: RegExpExecArray): boolean {
  const daysInMonth = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  const isDate = Number(month) >= 1 && Number(month) <= 12 && Number(day) >= 1 && Number(day) <= daysInMonth;
  const sum = [...id].reduce(
    (total, digit, at) => total + (/x/i.test(digit) ? 10 : Number(digit)) * (2 ** (17 - at) % 11),
    0,
  );
  return isDate && sum % 11 === 1;
}

function isCardNumber(written: string): boolean {
  const digits = written.replace(/\D/g, '');
  if (!CARD_ISSUERS.some((issuer) => issuer.test(digits))) return false;
  const luhn = [...digits].reverse().map((digit, at) => (at % 2 === 0 ? Number(digit) : (DOUBLED[Number(digit)] ?? 0)));
  return luhn.reduce((sum, digit) => sum + digit, 0) % 10 === 0 && !isRound(digits);
}

/** Limits and sizes are round in binary or decimal, or one short of it. */
function isRound(digits: string): boolean {
  const number = BigInt(digits);
  return [number, number + 1n].some((each) => each % 65_536n === 0n || each % 1_000_000n === 0n);
}

/** Tables of constants hold numbers of every shape, and one in ten passes a checksum. */
function isInRowOfNumbers(text: string, start: number, end: number): boolean {
  const [before, after] = [lineBefore(text, start, 24), text.slice(end, end + 24)];
  if (/\D/.test(text.slice(start, end)))
    return /(?:^| )[\dA-F]{4,5} [\dA-F]{4,5} $/.test(before) || /^ [\dA-F]{4} [\dA-F]{4}\b/.test(after);
  return (
    /[*/^+-] $|[*^]$|(?<!\d)(?:\d{8,10}|\d{12,13}), ?$|[ ,]-$|== $|(?:rng|seed|int)\($/.test(
      before.replace(/^\s*[*+-] /, ''),
    ) || /^ ?[*^]|^ ?\/ ?\d|^ \+ \d/.test(after)
  );
}

function numberAt(text: string, start: number): { kind: string; length: number } | undefined {
  const alone = (pattern: RegExp): RegExpExecArray | undefined => {
    const match = matchAt(text, pattern, start);
    return match && standsAlone(text, start, start + match[0].length) ? match : undefined;
  };
  const id = alone(RESIDENT_ID);
  if (id && isResidentId(id)) return { kind: 'resident-id', length: id[0].length };
  const card = CARD_LAYOUTS.map((layout) => alone(layout)?.[0]).find((written) => written && isCardNumber(written));
  if (card && !isInRowOfNumbers(text, start, start + card.length)) return { kind: 'bank-card', length: card.length };

  const mobile = alone(CHINESE_MOBILE)?.[0];
  if (!mobile || isRound(mobile.replace(/\D/g, ''))) return undefined;
  const before = lineBefore(text, start, 24);
  return OTHER_LABEL.test(before.replace(/^\s*\* /, '')) ||
    isInRowOfNumbers(text, start, start + mobile.length) ||
    /(?:runs|jobs?|#)\/?$/.test(before)
    ? undefined
    : { kind: 'phone', length: mobile.length };
}

function digitCount(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57) count++;
  return count;
}

/** Chinese resident IDs, bank cards and Chinese mobile numbers. */
export const personalNumbers: Detector = (text, spans) => {
  if (isShort(text) && digitCount(text) < 11) return;
  scan(text, DIGIT_RUN, ({ index: start }) => {
    const found = startsWord(text, start) ? numberAt(text, start) : undefined;
    if (found) spans.push({ start, end: start + found.length, kind: found.kind });
    return start + (found?.length ?? matchAt(text, /\d+/y, start)?.[0].length ?? 1);
  });
};

export const internationalPhones: Detector = (text, spans) => {
  eachOccurrence(text, '+', (start) => {
    const code = text.charCodeAt(start + 1);
    const written = code >= 49 && code <= 57 ? matchAt(text, INTERNATIONAL, start)?.[0] : undefined;
    if (!written || !standsAlone(text, start, start + written.length)) return;
    const digits = written.replace(/\D/g, '');
    const end = start + written.length;
    const isInSumOrBase64 = /[/+)\]]/.test(text.charAt(start - 1)) || /^[/+=]\w/.test(text.slice(end, end + 2));
    if (
      digits.length >= 8 &&
      /[2-9]/.test(digits) &&
      !isRound(digits) &&
      !SIGNED_NUMBER.test(written) &&
      !isInSumOrBase64
    )
      spans.push({ start, end, kind: 'phone' });
  });
};
