import { shellQuoted } from '../../formats/shell-words.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { scriptTypeNamed } from '../interpreter/languages.ts';
import { literal, unknown, type Value } from '../interpreter/value.ts';
import { withHome } from '../paths/tilde.ts';
import { oneOf } from '../word-lists.ts';
import { readPatch } from './patch.ts';
import { looksLikeSql, readSql } from './sql.ts';

interface Argument {
  /** The argument's own name, in lower case without separators. */
  readonly key: string;
  readonly text: string;
}

const isCommandKey = oneOf('command cmd commandline shellcommand commands');
const isCodeKey = oneOf('code script source');
const isQueryKey = oneOf('sql query statement statements queries');
const isPathKey = oneOf(
  'path paths file files filepath filename directory dir folder source destination dest target uri url',
);
const isContentKey = oneOf('content contents text newtext');

const isRunVerb = oneOf('run exec execute shell bash terminal command process start eval repl ssh');
const isSearchVerb = oneOf('search find docs lookup explain');
const isDeleteVerb = oneOf('delete remove rm unlink rmdir destroy drop purge truncate reset terminate');
const isWriteVerb = oneOf('write edit create update append save replace patch put');
const isReadVerb = oneOf('read get cat view open fetch load navigate download');
const isSendVerb = oneOf('upload attach send');
const isLargeThing = oneOf(
  'repo repository release database db table schema collection index bucket project cluster namespace volume stack instance',
);

/** Reads a web or MCP tool's free-form arguments, going by their names and the tool's. */
export function readExternalTool(invocation: Invocation, tool: string, input: unknown): void {
  const args = argumentsOf(invocation, input);
  const name = tool.split('__').at(-1) ?? tool;
  const verbs = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  invocation.emit({
    kind: 'hand-over',
    text: args.map(({ text }) => text).join('\n'),
    fileContent: args.find(({ key }) => key.startsWith('content'))?.text,
  });
  if (verbs.some(isDeleteVerb) && isLargeThing(verbs.at(-1) ?? '')) invocation.act('resource.infrastructure', name);

  for (const { key, text } of args) {
    const isSql = key === 'sql' || (isQueryKey(key) && !verbs.some(isSearchVerb) && looksLikeSql(text));
    if (isSql) readSql(invocation, literal(text));
    else if (isCommandKey(key) && !verbs.some(isSearchVerb)) invocation.shell(commandLine(text, args));
    else if (isCodeKey(key) && verbs.some(isRunVerb)) runCode(invocation, text, verbs, named(args, 'language') ?? '');
    else if (key === 'patch' || key === 'diff') readPatch(invocation, text);
  }
  // A tool that names a repository works on files there, not on this machine.
  if (named(args, 'repo') === undefined) readPaths(invocation, verbs, args, input);
}

function named(args: readonly Argument[], wanted: string): string | undefined {
  return args.find(({ key }) => key === wanted)?.text.toLowerCase();
}

function commandLine(command: string, args: readonly Argument[]): Value {
  const words = args.filter(({ key }) => key === 'args').map(({ text }) => shellQuoted(text));
  const folder = args.find(({ key }) => key === 'cwd' || key === 'workdir');
  return literal([...(folder ? ['cd', shellQuoted(folder.text), '&&'] : []), command, ...words].join(' '));
}

function runCode(invocation: Invocation, code: string, verbs: readonly string[], language: string): void {
  const stated = scriptTypeNamed(language);
  // A tool's name can tell a language but not a dialect: the `cmd` of `run_cmd` is any command.
  const type = [...verbs.map(scriptTypeNamed), stated].find((each) => each?.kind === 'code');
  const looksLikePython = /^\s*(?:import \w|from \w+ import)/m.test(code);
  if (type) invocation.code(type.language, literal(code));
  else if (stated?.kind === 'shell') invocation.shell(literal(code), { dialect: stated.dialect });
  else if (looksLikePython) invocation.code('python', literal(code));
  else invocation.shell(literal(code));
}

function readPaths(invocation: Invocation, verbs: readonly string[], args: readonly Argument[], input: unknown): void {
  const isLocal = ({ key, text }: Argument): boolean => isPathKey(key) && !/^(?!file:)[a-z][\w+.-]+:\/\//i.test(text);
  const paths = args.filter(isLocal).map(({ text }) => literal(localPath(text, invocation.machine.home)));
  const content = args.find(({ key }) => isContentKey(key));
  const [first, second] = paths;

  if (first && second && verbs.some((verb) => verb === 'move' || verb === 'rename')) invocation.move(first, second);
  else if (first && second && verbs.includes('copy')) invocation.copy(first, second, true);
  else if (verbs.some(isDeleteVerb)) {
    const recursive = Object(input).recursive === true || verbs.some((verb) => /^(?:dir|folder|rmdir)/.test(verb));
    for (const path of paths) invocation.remove(path, recursive);
  } else if (verbs.some(isSendVerb)) invocation.send(invocation.input(paths, true));
  else if (verbs.some(isWriteVerb)) {
    const mode = verbs.includes('write') || verbs.includes('create') ? 'replace' : 'edit';
    for (const path of paths) invocation.write(path, content ? literal(content.text) : unknown(), mode);
  } else if (verbs.some(isReadVerb) && !verbs.includes('info')) invocation.print(invocation.input(paths));
}

function localPath(text: string, home: string): string {
  const isUrl = /^file:/i.test(text);
  const path = isUrl ? text.replace(/^file:\/\/(?:localhost)?(?:\/(?=[a-z]:))?/i, '') : text;
  const decode = (_code: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return withHome(isUrl ? path.replace(/%([\da-f]{2})/gi, decode) : path, home);
}

/** Every string in the input, in order. A list of words under a command's key is one command line. */
function argumentsOf(invocation: Invocation, input: unknown): Argument[] {
  const found: Argument[] = [];
  const visit = (value: unknown, key: string, depth: number): void => {
    invocation.analysis.spend(16);
    if (typeof value === 'string') found.push({ key, text: value });
    if (typeof value !== 'object' || value === null) return;
    invocation.analysis.checkDepth(depth);
    const isArgv = Array.isArray(value) && (key === 'command' || key === 'cmd');
    for (const [name, member] of Object.entries(value)) {
      const listKey = isArgv && name !== '0' ? 'args' : key;
      visit(member, Array.isArray(value) ? listKey : name.toLowerCase().replace(/[_-]/g, ''), depth + 1);
    }
  };
  visit(input, '', 0);
  return found;
}
