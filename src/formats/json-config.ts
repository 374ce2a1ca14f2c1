import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  type ParseOptions,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { UserError } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import { isJsonObject } from '../model/json.ts';
import { bomOf, withoutBom } from './bom.ts';
import { lineAt, lineEndOf } from './lines.ts';

/** The index by which jsonc-parser appends. */
const END_OF_LIST = -1;

/** Parses a JSON config, refusing comments and trailing commas as some harnesses do. A blank file is empty. */
export function parseStrictJson(text: string, path: string): JsonObject {
  return parseConfig(text, path, { disallowComments: true, allowTrailingComma: false });
}

/** Parses a JSON config that may have comments and trailing commas. A blank file is empty. */
export function parseLenientJson(text: string, path: string): JsonObject {
  return parseConfig(text, path, { disallowComments: false, allowTrailingComma: true });
}

function parseConfig(written: string, path: string, options: ParseOptions): JsonObject {
  const text = withoutBom(written);
  if (text.trim() === '') return {};
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, options);
  const [error] = errors;
  if (error) throw new UserError(`${path}, line ${lineAt(text, error.offset)}: ${causeOf(error)}`);
  if (!isJsonObject(config)) throw new UserError(`${path} does not hold a JSON object`);
  return config;
}

function causeOf({ error }: ParseError): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return 'comments are not allowed';
  return code
    .split(/(?=[A-Z])/)
    .join(' ')
    .toLowerCase();
}

/** Sets one value, leaving the rest of the text as it is. */
export function withValue(written: string, path: JSONPath, value: unknown): string {
  const text = withoutBom(written);
  return bomOf(written) + applyEdits(text, modify(text, path, value, { formattingOptions: formattingOf(text) }));
}

/** Adds an item to the end of a list, which is made if it is missing. */
export function withItem(written: string, path: JSONPath, item: unknown): string {
  return withValue(written, [...path, END_OF_LIST], item);
}

/** Removes one value. The library's own removal reformats the neighbours, and can lose the bracket of a one-line list. */
export function withoutValue(written: string, path: JSONPath): string {
  const text = withoutBom(written);
  const root = parseTree(text);
  const found = root && findNodeAtLocation(root, path);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return written;

  const previous = siblings[siblings.indexOf(node) - 1];
  const next = siblings[siblings.indexOf(node) + 1];
  const cut = (start: number, end: number): string => bomOf(written) + text.slice(0, start) + text.slice(end);
  if (previous) return cut(previous.offset + previous.length, node.offset + node.length);
  if (next) return cut(node.offset, next.offset);
  // It was alone, so only the brackets around it stay.
  return cut(node.parent.offset + 1, node.parent.offset + node.parent.length - 1);
}

function formattingOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: lineEndOf(text) };
}

/** The text of a file that is the guard's alone. */
export function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The text to add to, for a config that may be missing or blank. */
export function orEmptyObject(text: string | undefined): string {
  return text?.trim() ? text : '{}\n';
}
