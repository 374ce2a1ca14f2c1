import { oneOf, words } from '../../word-lists.ts';
import { isSecretName } from '../secret-names.ts';
import type { SecretPart } from './secret-values.ts';
import { randomTokensIn, secretPartsOf } from './secret-values.ts';

/** A secret on a line, by its place in that line. */
export interface LineSecret extends SecretPart {
  /** Where its name starts, or else where it does. */
  readonly contextStart: number;
  readonly name: string;
}

/** `NAME=`, `export NAME=`, `name: ` or `- name = `, which may be commented out. The names of npm's settings hold a URL. */
const ASSIGNMENT =
  /^(?<lead>[\s#;-]*(?:export\s+|set\s+|\$env:)?)(?<name>\/\/\S+?:\w+(?==)|[\w.@-]+)\s*(?:=|:(?=\s|$))\s*/;
const JSON_LINE = /^\s*[[{"]/;
const JSON_TOKEN = /"((?:[^"\\]|\\.)*)"(\s*[:=])?|-?\d[\d.]*/g;
const QUOTED = /^"((?:[^"\\]|\\.)*)"|^'([^']*)'|^`([^`]*)`/;
const COMMENT = /^\s*(?:#|;|\/\/)/;
/** A table's header, brackets, the marks of YAML, and the armour of a key. */
const STRUCTURE = /^\s*(?:\[+[\w. "-]*\]+|[[\]{}(),"'|>-]*|-----[A-Z ]+-----["']?)\s*$/;
const BLOCK_START = /^[|>][+-]?$|^[[{]$/;
/** An `.envrc` is a shell script. */
const isShellWord = oneOf(
  'use layout dotenv dotenv_if_exists source source_up source_env watch_file PATH_add if then else fi eval unset set .',
);

/** What is to be masked on one line of a secret file, in whichever of the usual formats. */
export function secretsOnLine(line: string): LineSecret[] {
  if (STRUCTURE.test(line)) return [];
  if (JSON_LINE.test(line) && line.includes('"')) return secretsInJson(line);
  const assignment = ASSIGNMENT.exec(line);
  const isProse = COMMENT.test(line) && !line.includes('=') && !isSecretName(assignment?.groups?.name ?? '');
  if (assignment && !isProse) return secretsAssigned(line, assignment);
  if (COMMENT.test(line) || isShellWord(words(line)[0] ?? '')) return unnamed(randomTokensIn(line));
  // A line of a value that spans several, or all that the file holds.
  const start = line.search(/[^\s-]/);
  return named('', start, line.slice(start).replace(/["',\s]+$/, ''), start);
}

function secretsAssigned(line: string, { 0: head, groups }: RegExpExecArray): LineSecret[] {
  const { lead = '', name = '' } = groups ?? {};
  const rest = line.slice(head.length).trimEnd();
  // Base64 ends in `=`, and so a line of it reads as a name with no value.
  if (/^=?$/.test(rest)) return /^[A-Z\d_]+$/.test(name) ? [] : unnamed(randomTokensIn(line));
  if (BLOCK_START.test(rest)) return [];
  const quoted = QUOTED.exec(rest);
  const isWholeQuoted = quoted !== null && /^\s*(?:[#;,].*)?$/.test(rest.slice(quoted[0].length));
  const quoteLength = isWholeQuoted || (!quoted && /^["']/.test(rest)) ? 1 : 0;
  const value = isWholeQuoted ? quoted[0].slice(1, -1) : rest.slice(quoteLength).replace(/\s+#.*/, '');
  const valueEnd = head.length + quoteLength + value.length;
  const inComment = randomTokensIn(line).filter(({ start }) => start > valueEnd);
  return [...named(name, lead.length, value, head.length + quoteLength), ...unnamed(inComment)];
}

function secretsInJson(line: string): LineSecret[] {
  const secrets: LineSecret[] = [];
  let key = { name: '', start: -1 };
  for (const { 0: token, 1: text, 2: colon, index } of line.matchAll(JSON_TOKEN)) {
    if (colon !== undefined) {
      key = { name: text ?? '', start: index };
      continue;
    }
    secrets.push(
      ...named(key.name, key.start < 0 ? index : key.start, text ?? token, text === undefined ? index : index + 1),
    );
    key = { ...key, start: -1 };
  }
  return secrets;
}

function named(name: string, contextStart: number, value: string, valueStart: number): LineSecret[] {
  if (STRUCTURE.test(value)) return [];
  return secretPartsOf(name, value).map((part) => ({
    ...part,
    name,
    contextStart,
    start: valueStart + part.start,
    end: valueStart + part.end,
  }));
}

function unnamed(parts: readonly SecretPart[]): LineSecret[] {
  return parts.map((part) => ({ ...part, name: '', contextStart: part.start }));
}
