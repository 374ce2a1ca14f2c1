import {
  concat,
  isLiteral,
  literal,
  narrowed,
  split,
  type Value,
  withOrigin,
  withText,
} from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { bounded, combined, type Data, dataOf, either, opaque, textOf } from './data.ts';

/** Applies a binary operator. Only those that build paths or commands are worked out. */
export function applyOperator(operator: string, left: Data, right: Data): Data {
  switch (operator.replace(/^-[ci](?=replace|split)/, '-')) {
    case '+':
      if (left.isList || (left.values.length !== 1 && !left.isChoice))
        return { values: bounded([...left.values, ...right.values]), isList: true };
      return combined([left, right], concat);
    case '-f':
      return dataOf(formatted(textOf(left), right.values));
    case '-join':
      return dataOf(textOf(left, textOf(right).text));
    case '-split':
      return {
        values: bounded(
          left.values.flatMap((value) => split(narrowed(value), plainPattern(textOf(right).text) ?? /\s+/)),
        ),
      };
    case '-replace':
      return replaced(left, plainPattern(right.values[0]?.text ?? ''), right.values[1]?.text ?? '');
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

export function formatted(template: Value, args: readonly Value[]): Value {
  const text = template.text
    .slice(0, 10_000)
    .replace(/\{(\d+)[^{}]{0,20}\}/g, (_field, index) => args[Number(index)]?.text.slice(0, 10_000) ?? '');
  return withText(concat([template, ...args]), text);
}

export function replaced(subject: Data, wanted: string | undefined, replacement: string): Data {
  if (!wanted || !isKnown(wanted) || replacement.length > 100) return opaque({ values: subject.values.map(narrowed) });
  const replace = (value: Value): Value =>
    withText(value, value.text.length > 10_000 ? value.text : value.text.replaceAll(wanted, () => replacement));
  return {
    ...subject,
    values: subject.values.map((value) => withOrigin(replace(value), { kind: 'edit-script', name: replacement })),
  };
}

/** The text that a regular expression matches, if it matches only one. */
function plainPattern(pattern: string): string | undefined {
  return /^(?:[^\\.*+?^${}()|[\]]|\\[^\w])*$/.test(pattern.slice(0, 200)) ? pattern.replace(/\\(.)/g, '$1') : undefined;
}

export function applyCast(className: string, operand: Data): Data {
  if (className === 'void') return dataOf();
  if (/^(?:bool|int\d*|long|double)$/.test(className)) return opaque();
  const isCodes = className === 'char' && operand.values.every((value) => isLiteral(value) && Number(value.text) > 0);
  if (!isCodes)
    return /^wmi/.test(className) ? { ...opaque(), className: textOf(operand).text.toLowerCase() } : operand;
  const character = ({ text }: Value): Value =>
    withOrigin(literal(String.fromCharCode(Number(text))), { kind: 'decoded', name: 'character codes' });
  return {
    values: operand.values.map((value) =>
      Number(value.text) < 48 ? literal(String.fromCharCode(Number(value.text))) : character(value),
    ),
  };
}
