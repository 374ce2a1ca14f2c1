import { unescape as percentDecoded } from 'node:querystring';
import { shellQuoted } from '../../formats/shell-words.ts';
import { isJsonObject } from '../../model/json.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { scriptTypeNamed } from '../interpreter/languages.ts';
import { COSTS } from '../interpreter/limits.ts';
import { literal, unknown, type Value } from '../interpreter/value.ts';
import { withHome } from '../paths/tilde.ts';
import { oneOf } from '../word-lists.ts';
import { readPatch } from './patch.ts';
import { dialectNamedIn } from './sql/dialects.ts';
import { looksLikeSql, readSql } from './sql.ts';

interface Argument {
  /** The argument's own name, in lower case without separators. */
  readonly key: string;
  readonly text: string;
}

const isCommandKey = oneOf('command cmd commandline shellcommand commands');
const isCodeKey = oneOf('code script source');
const isSqlKey = oneOf('sql sqlquery sqlstatement sqlstatements migrationsql');
const isQueryKey = oneOf('query statement statements queries');
const isPathKey = oneOf(
  'path paths file files filepath filename directory dir folder source destination dest target uri url',
);
const isContentKey = oneOf('content contents text newtext');

const isRunVerb = oneOf('run exec execute shell bash terminal command process start eval repl ssh');
const isSearchVerb = oneOf('search find docs lookup explain');
const isDeleteVerb = oneOf('delete remove rm unlink rmdir destroy drop purge truncate reset terminate');
const isWipeVerb = oneOf('wipe flush erase teardown uninstall');
const isWholeWipe = oneOf('flushall flushdb dropdb');
const isPreposition = oneOf('by from with in for to of on');
/** With one of these, a tool only tells what would happen. */
const isPreviewWord = oneOf('get list describe check preview plan dry can cancel');
const isWriteVerb = oneOf('write edit create update append save replace patch put');
const isReadVerb = oneOf('read get cat view open fetch load navigate download');
const isSendVerb = oneOf('upload attach send');
const isLargeResource = oneOf(`
  repo repository release database db table schema collection index bucket project cluster namespace volume stack instance
  keyspace dataset backup deployment pod queue zone vm droplet app site`);

const REMOTE_URL = /^(?!file:)[a-z][\w+.-]+:\/\//i;
/** What comes before the path in a `file:` URL, with the slash before a drive letter. */
const FILE_URL_START = /^file:\/\/(?:localhost)?(?:\/(?=[a-z]:))?/i;
const PYTHON_IMPORT = /^\s*(?:import \w|from \w+ import)/m;
const FOLDER_WORD = /^(?:dir|folder|rmdir)/;

/** Reads a web or MCP tool's free-form arguments, going by their names and the tool's. */
export function readExternalTool(invocation: Invocation, tool: string, input: unknown): void {
  const args = argumentsOf(invocation, input);
  const name = tool.split('__').at(-1) ?? tool;
  const verbs = wordsOfName(name);
  invocation.emit({
    kind: 'hand-over',
    text: args.map(({ text }) => text).join('\n'),
    fileContent: args.find(({ key }) => key.startsWith('content'))?.text,
  });
  if (destroysLargeResource(verbs) && !isDryRun(input)) invocation.act('resource.infrastructure', name);
  if (verbs.some(isWholeWipe) || changesEveryDocument(verbs, input)) invocation.act('resource.data', name);

  // What a search tool is given is only sought, never run.
  const isSearch = verbs.some(isSearchVerb);
  const dialect = dialectNamedIn(tool);
  const isForDatabase = dialect !== undefined || verbs.includes('sql');
  for (const { key, text } of args) {
    const mayBeSql = !isSearch && (isQueryKey(key) || (isForDatabase && isCommandKey(key)));
    const isSql = mayBeSql && (looksLikeSql(text) || (isForDatabase && isQueryKey(key)));
    if (isSqlKey(key) || isSql) readSql(invocation, literal(text), dialect);
    else if (isCommandKey(key) && !isSearch) invocation.shell(commandLine(text, args));
    else if (isCodeKey(key) && verbs.some(isRunVerb)) runCode(invocation, text, verbs, named(args, 'language') ?? '');
    else if (key === 'patch' || key === 'diff') readPatch(invocation, text);
  }
  // A tool that names a repository works on files there, not on this machine.
  if (named(args, 'repo') === undefined) readPaths(invocation, verbs, args, input);
}

/** The thing is named last in `delete_storage_bucket` and `drop_table_by_name`, and before the verb in `pods_delete`. */
function destroysLargeResource(words: readonly string[]): boolean {
  const verbAt = words.findIndex((word) => isDeleteVerb(word) || isWipeVerb(word));
  if (verbAt < 0 || words.some(isPreviewWord)) return false;
  const after = words.slice(verbAt + 1);
  const end = after.findIndex(isPreposition);
  const thing = (end < 0 ? after : after.slice(0, end)).at(-1) ?? words[verbAt - 1] ?? '';
  return isLargeResource(thing) || isLargeResource(thing.replace(/ies$/, 'y').replace(/s$/, ''));
}

function isDryRun(input: unknown): boolean {
  return isJsonObject(input) && (input.dry_run === true || input.dryRun === true);
}

/** MongoDB's `deleteMany` and `updateMany`, with an empty filter or none. */
function changesEveryDocument(words: readonly string[], input: unknown): boolean {
  const isMany = words.includes('many') && (words.includes('delete') || words.includes('update'));
  if (!isMany || !isJsonObject(input) || input.collection === undefined) return false;
  const filter = input.filter ?? input.query ?? {};
  return filter === '{}' || (isJsonObject(filter) && Object.keys(filter).length === 0);
}

/** Splits `delete_file` or `deleteFile` into lower-case words. */
function wordsOfName(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().split(/[^a-z]+/);
}

function named(args: readonly Argument[], wanted: string): string | undefined {
  return args.find(({ key }) => key === wanted)?.text.toLowerCase();
}

function commandLine(command: string, args: readonly Argument[]): Value {
  const words = args.filter(({ key }) => key === 'args').map(({ text }) => shellQuoted(text));
  const folder = args.find(({ key }) => key === 'cwd' || key === 'workdir');
  const line = [command, ...words].join(' ');
  return literal(folder ? `cd ${shellQuoted(folder.text)} && ${line}` : line);
}

function runCode(invocation: Invocation, code: string, verbs: readonly string[], language: string): void {
  const stated = scriptTypeNamed(language);
  // A tool's name can tell a language but not a dialect: the `cmd` of `run_cmd` is any command.
  const type = [...verbs.map(scriptTypeNamed), stated].find((each) => each?.kind === 'code');
  if (type) invocation.code(type.language, literal(code));
  else if (stated?.kind === 'shell') invocation.shell(literal(code), { dialect: stated.dialect });
  else if (PYTHON_IMPORT.test(code)) invocation.code('python', literal(code));
  else invocation.shell(literal(code));
}

function readPaths(invocation: Invocation, verbs: readonly string[], args: readonly Argument[], input: unknown): void {
  const isLocal = ({ key, text }: Argument): boolean => isPathKey(key) && !REMOTE_URL.test(text);
  const paths = args.filter(isLocal).map(({ text }) => literal(localPath(text, invocation.machine.home)));
  const content = args.find(({ key }) => isContentKey(key));
  const [first, second] = paths;

  if (first && second && (verbs.includes('move') || verbs.includes('rename'))) {
    invocation.move(first, second);
  } else if (first && second && verbs.includes('copy')) {
    invocation.copy(first, second, { recursive: true });
  } else if (verbs.some(isDeleteVerb)) {
    const recursive = (isJsonObject(input) && input.recursive === true) || verbs.some((verb) => FOLDER_WORD.test(verb));
    for (const path of paths) invocation.remove(path, { recursive });
  } else if (verbs.some(isSendVerb)) {
    invocation.send(invocation.inputTrees(paths));
  } else if (verbs.some(isWriteVerb)) {
    const mode = verbs.includes('write') || verbs.includes('create') ? 'replace' : 'edit';
    for (const path of paths) invocation.write(path, content ? literal(content.text) : unknown(), mode);
  } else if (verbs.some(isReadVerb) && !verbs.includes('info')) {
    invocation.print(invocation.input(paths));
  }
}

/** Tools accept URLs that `fileURLToPath` refuses, such as `file://~/a` or one with a stray `%`, so this is lenient. */
function localPath(text: string, home: string): string {
  const isUrl = /^file:/i.test(text);
  return withHome(isUrl ? percentDecoded(text.replace(FILE_URL_START, '')) : text, home);
}

/** Every string in the input, in order. A list of words under a command's key is one command line. */
function argumentsOf({ analysis }: Invocation, input: unknown): Argument[] {
  const found: Argument[] = [];
  const visit = (value: unknown, key: string, depth: number): void => {
    analysis.spend(COSTS.toolArgument);
    if (typeof value === 'string') {
      found.push({ key, text: value });
    } else if (Array.isArray(value)) {
      analysis.checkDepth(depth);
      const isArgv = key === 'command' || key === 'cmd';
      for (const index of value.keys()) visit(value[index], isArgv && index > 0 ? 'args' : key, depth + 1);
    } else if (isJsonObject(value)) {
      analysis.checkDepth(depth);
      for (const [name, member] of Object.entries(value))
        visit(member, name.toLowerCase().replace(/[_-]/g, ''), depth + 1);
    }
  };
  visit(input, '', 0);
  return found;
}
