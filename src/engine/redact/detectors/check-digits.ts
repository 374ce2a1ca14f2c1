import { oneOf } from '../../word-lists.ts';

const CARD_ISSUERS = [
  /^4\d{15}(?:\d{3})?$/, // Visa
  /^(?:5[1-5]|2[2-7])\d{14}$/, // Mastercard
  /^3[47]\d{13}$/, // American Express
  /^(?:62|81)\d{14,17}$/, // UnionPay
  /^(?:6011|64[4-9]\d|65\d\d|35[2-8]\d)\d{12}$/, // Discover and JCB
  /^3(?:0[0-5]|[68]\d)\d{11}$/, // Diners Club
];

/** What payment processors publish for tests. No account stands behind these. */
const isTestCard = oneOf(`
  4242424242424242 4111111111111111 4012888888881881 4000056655665556 4444333322221111 5555555555554444
  5105105105105100 5200828282828210 5454545454545454 2223003122003222 378282246310005 371449635398431 378734493671000
  6011111111111117 6011000990139424 30569309025904 38520000023237 36227206271667 3530111333300000 3566002020360505
  6200000000000005`);
/** Stripe's range for declines and other outcomes. */
const TEST_RANGE = /^400000\d{3}000\d{4}$/;

/** True when digits have a known issuer's start and length, pass the Luhn check, and are no test number. */
export function isCardNumber(digits: string): boolean {
  if (isTestCard(digits) || TEST_RANGE.test(digits)) return false;
  return CARD_ISSUERS.some((issuer) => issuer.test(digits)) && passesLuhnCheck(digits);
}

function passesLuhnCheck(digits: string): boolean {
  let sum = 0;
  for (const [fromRight, digit] of [...digits].reverse().entries()) {
    const term = fromRight % 2 === 0 ? Number(digit) : Number(digit) * 2;
    sum += Math.floor(term / 10) + (term % 10);
  }
  return sum % 10 === 0;
}

/** After the six digits of the region. */
const DATE_OF_BIRTH = /^\d{6}(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)/;

/** GB 11643: a Chinese resident ID holds a real date of birth, and ends in a check character. */
export function isResidentId(id: string): boolean {
  const { year, month, day } = DATE_OF_BIRTH.exec(id)?.groups ?? {};
  return isRealDate(Number(year), Number(month), Number(day)) && passesMod11Check(id);
}

function isRealDate(year: number, month: number, day: number): boolean {
  // A day or month out of range rolls over into another month.
  return new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
}

/** ISO 7064 MOD 11-2, in which each place weighs twice the next, and X stands for ten. */
function passesMod11Check(id: string): boolean {
  let remainder = 0;
  for (const character of id.toUpperCase()) {
    remainder = (remainder * 2 + (character === 'X' ? 10 : Number(character))) % 11;
  }
  return remainder === 1;
}
