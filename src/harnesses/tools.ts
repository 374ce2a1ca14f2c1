import { shellQuoted } from '../formats/shell-words.ts';
import type { JsonObject } from '../model/json.ts';
import type { Dialect, Language, Replacement, ToolCall } from '../model/tool-call.ts';
import { checkNesting, optionalText, requiredText } from './payload.ts';

/** Turns one tool's input into a call. Throws, naming the field, if the input is not what the tool takes. */
export type ToolReader = (input: JsonObject) => ToolCall;
/** Each key is one or more tool names, separated by spaces. */
export type ToolTable = Readonly<Record<string, ToolReader>>;

/** What a harness's plain shell tool runs on this machine. */
export const SYSTEM_SHELL: Dialect = process.platform === 'win32' ? 'powershell' : 'bash';

/** A tool that the table does not name is read by the names of its arguments, as an MCP tool is. */
export function callFrom(table: ToolTable, tool: string, input: JsonObject): ToolCall {
  checkNesting(input);
  const key = Object.keys(table).find((names) => ` ${names} `.includes(` ${tool} `));
  return table[key ?? '']?.(input) ?? { kind: 'external', tool, input };
}

export const inert: ToolReader = () => ({ kind: 'inert' });

export function shell(key: string, dialect = SYSTEM_SHELL): ToolReader {
  return (input) => ({ kind: 'shell', dialect, command: requiredText(input, key) });
}

/** Text typed into a running program, which is judged as if that were a shell. */
export function typing(...keys: string[]): ToolReader {
  return (input) => {
    const command = keys.map((key) => optionalText(input, key) ?? '').join('');
    return command === '' ? { kind: 'inert' } : { kind: 'shell', dialect: SYSTEM_SHELL, command };
  };
}

export function code(key: string, language: Language): ToolReader {
  return (input) => ({ kind: 'code', language, code: requiredText(input, key) });
}

export function read(key: string): ToolReader {
  return (input) => ({ kind: 'read', path: requiredText(input, key) });
}

export function write(pathKey: string, contentKey: string): ToolReader {
  return (input) => ({ kind: 'write', path: requiredText(input, pathKey), content: requiredText(input, contentKey) });
}

function replacement(input: JsonObject, beforeKey: string, afterKey: string, everywhereKey = ''): Replacement {
  return {
    before: optionalText(input, beforeKey) ?? '',
    after: requiredText(input, afterKey),
    everywhere: input[everywhereKey] === true,
  };
}

export function edit(pathKey: string, beforeKey: string, afterKey: string, everywhereKey?: string): ToolReader {
  return (input) => ({
    kind: 'edit',
    path: requiredText(input, pathKey),
    replacements: [replacement(input, beforeKey, afterKey, everywhereKey)],
  });
}

/** An edit whose replacements are a list under one key. */
export function edits(
  pathKey: string,
  listKey: string,
  beforeKey: string,
  afterKey: string,
  everywhereKey?: string,
): ToolReader {
  return (input) => ({
    kind: 'edit',
    path: requiredText(input, pathKey),
    replacements: [input[listKey]].flat().map((each) => replacement(Object(each), beforeKey, afterKey, everywhereKey)),
  });
}

export function patch(key: string): ToolReader {
  return (input) => ({ kind: 'patch', patch: requiredText(input, key) });
}

export function search(
  pathKey: string,
  globKey: string,
  showsContent: (input: JsonObject) => boolean = () => true,
): ToolReader {
  return (input) => {
    const paths = [input[pathKey] ?? '.'].flat().map(String);
    // Several places are judged as the one command that prints them all.
    if (paths.length > 1 && showsContent(input))
      return { kind: 'shell', dialect: 'bash', command: `grep -r . -- ${paths.map(shellQuoted).join(' ')}` };
    return {
      kind: 'search',
      path: paths[0] ?? '.',
      glob: optionalText(input, globKey),
      showsContent: showsContent(input),
    };
  };
}

/** `str_replace_editor`, whose `command` is not a shell command. */
export const textEditor: ToolReader = (input) => {
  const command = requiredText(input, 'command');
  if (command === 'view') return read('path')(input);
  return command === 'create'
    ? write('path', 'file_text')(input)
    : edit('path', 'old_str', 'new_str')({ new_str: '', ...input });
};
