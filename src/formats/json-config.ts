import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { UserError } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import { isJsonObject } from '../model/json.ts';
import { withoutBom } from './bom.ts';
import { lineAt, lineEndOf } from './lines.ts';

/** Parses a JSON config. `strict` refuses comments and trailing commas, as some harnesses do. A blank file is empty. */
export function parseJsonConfig(written: string, path: string, strict: boolean): JsonObject {
  const text = withoutBom(written);
  if (text.trim() === '') return {};
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { disallowComments: strict, allowTrailingComma: !strict });
  const [error] = errors;
  if (error) {
    const line = lineAt(text, error.offset);
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=.)(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw new UserError(
      `${path}, line ${line}: ${cause === 'invalid comment token' ? 'comments are not allowed' : cause}`,
    );
  }
  if (!isJsonObject(config)) throw new UserError(`${path} does not hold a JSON object`);
  return config;
}

/** Sets or (with undefined) removes one value, leaving the rest of the text as it is. Index -1 appends to a list. */
export function withValue(written: string, path: JSONPath, value: unknown): string {
  const text = withoutBom(written);
  const bom = written.slice(0, written.length - text.length);
  if (value === undefined) return bom + withoutNode(text, path);
  return bom + applyEdits(text, modify(text, path, value, { formattingOptions: formattingOf(text) }));
}

/** The library's own removal reformats the neighbours, and loses a bracket after the last item of a one-line list. */
function withoutNode(text: string, path: JSONPath): string {
  const root = parseTree(text);
  const found = root && findNodeAtLocation(root, path);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;

  const [previous, next] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  const cut = (start: number, end: number): string => text.slice(0, start) + text.slice(end);
  if (previous) return cut(previous.offset + previous.length, node.offset + node.length);
  return next
    ? cut(node.offset, next.offset)
    : cut(node.parent.offset + 1, node.parent.offset + node.parent.length - 1);
}

function formattingOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: lineEndOf(text) };
}

export function parseLenientJson(text: string, path: string): JsonObject {
  return parseJsonConfig(text, path, false);
}

/** The text of a file that is the guard's alone. */
export function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The text to add to, for a config that may be missing or blank. */
export function orEmptyObject(text: string | undefined): string {
  return text?.trim() ? text : '{}\n';
}
