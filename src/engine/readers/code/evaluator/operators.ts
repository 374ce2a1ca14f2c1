import { COSTS } from '../../../interpreter/limits.ts';
import { concat, hasKnownText, isLiteral, literal } from '../../../interpreter/value.ts';
import { across, anyOf } from '../alternatives.ts';
import type { CodeEnvironment } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import { boundedList, fromValue, isOff, madeFrom, OPAQUE, objectOf, valuesOf } from '../code-value.ts';
import { joinedPath } from '../functions/paths.ts';
import { percentFormat } from '../functions/text.ts';

const MAX_FLAGS_LENGTH = 100;
const SMALL_NUMBER = /^-?\d{1,9}$/;

/** What a binary operator comes to, for one possibility of each side. */
export function operate(environment: CodeEnvironment, operator: string, left: CodeValue, right: CodeValue): CodeValue {
  const isPython = environment.language === 'python';
  if (operator === '||' || operator === '??') return eitherOf(left, right);
  if (operator === '==') return OPAQUE;
  if (operator === '&&') return isOff(left) ? left : right;
  if (operator === '+') return add(environment, left, right);
  if (isPython && operator === '%') return percentFormat(environment, left, right);
  if (isPython && operator === '/') return joinedPath(environment, valuesOf([left, right]), { restarts: true });
  if (operator === '|' && left.fields && right.fields) {
    environment.spend((left.fields.size + right.fields.size) * COSTS.codeListMember);
    return objectOf(new Map([...left.fields, ...right.fields]));
  }
  // Flags keep their names: `O_WRONLY | O_CREAT`.
  const name = operator === '|' ? `${left.name}|${right.name}`.slice(0, MAX_FLAGS_LENGTH) : undefined;
  return { ...madeFrom(left, right), name };
}

/** The text of a template's parts, one after another. */
export function joinTexts(environment: CodeEnvironment, parts: readonly CodeValue[]): CodeValue {
  return across(parts, (picked) => {
    const joined = concat(valuesOf(picked));
    environment.spend(joined.text.length + picked.length * COSTS.codeJoin);
    return fromValue(joined);
  });
}

function eitherOf(left: CodeValue, right: CodeValue): CodeValue {
  if (isOff(left) || left.value.text === '') return right;
  const isCertain = hasKnownText(left.value) || left.local !== undefined;
  return isCertain ? left : anyOf([left, right]);
}

function add(environment: CodeEnvironment, left: CodeValue, right: CodeValue): CodeValue {
  if (left.items || (right.items && !isLiteral(left.value))) {
    const items = [...(left.items ?? [left]), ...(right.items ?? [right])];
    environment.spend(items.length * COSTS.codeListMember);
    return boundedList(items);
  }
  const [one, other] = [left.value.text, right.value.text];
  if (SMALL_NUMBER.test(one) && SMALL_NUMBER.test(other))
    return fromValue(literal(String(Number(one) + Number(other))));
  environment.spend(one.length + other.length + COSTS.codeJoin);
  return fromValue(concat(valuesOf([left, right])));
}
