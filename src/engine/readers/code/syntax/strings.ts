import { decodeEscapes } from '../../../interpreter/format.ts';
import type { Syntax } from './parse.ts';

const CODE_POINT = /^\\(?:u\{([\da-fA-F]+)\}|U([\da-fA-F]{8}))$/;
const MAX_CODE_POINT = 0x10ffff;

/** A string literal, as the texts around its embedded expressions. There is one more text than there are fields. */
export interface StringParts {
  readonly texts: string[];
  readonly fields: Syntax[];
}

interface StringSyntax {
  /** Where the content starts and ends. */
  readonly from: number;
  readonly to: number;
  /** What the text between escapes and fields stands for. */
  readonly plain?: (written: string) => string;
  /** Python keeps the backslash of an escape that it does not know, and JavaScript drops it. */
  readonly keepsBackslash: boolean;
}

export function stringParts(code: string, node: Syntax, syntax: StringSyntax): StringParts {
  const { plain = (written) => written } = syntax;
  const parts: StringParts = { texts: [], fields: [] };
  let current = '';
  let at = syntax.from;
  for (const child of node.children) {
    if (child.to === child.from) continue;
    current += plain(code.slice(at, child.from));
    at = child.to;
    if (child.type === 'Escape') {
      current += escapedText(code.slice(child.from, child.to), syntax.keepsBackslash);
      continue;
    }
    parts.texts.push(current);
    parts.fields.push(child);
    current = '';
  }
  parts.texts.push(current + plain(code.slice(at, Math.max(at, syntax.to))));
  return parts;
}

function escapedText(written: string, keepsBackslash: boolean): string {
  const escaped = written.slice(1);
  if (escaped === '\n' || escaped === '\r') return '';
  if (escaped === '"' || escaped === "'") return escaped;
  const [, braced, long] = CODE_POINT.exec(written) ?? [];
  const point = Number.parseInt(braced ?? long ?? '', 16);
  if (point > 0 && point <= MAX_CODE_POINT) return String.fromCodePoint(point);
  if (!keepsBackslash && !/^[\dxunrtb\\]/.test(escaped)) return escaped;
  return escaped === 'e' ? written : decodeEscapes(written);
}

/** The texts and the fields in their order. */
export function interleave<Part>(texts: readonly Part[], fields: readonly Part[]): Part[] {
  return texts.flatMap((each, index) => [each, ...fields.slice(index, index + 1)]);
}
