import { vetText } from '../../../interpreter/running.ts';
import { concat, isLiteral, mapText } from '../../../interpreter/value.ts';
import { withHome } from '../../../paths/tilde.ts';
import { looksLikeSql, readSql } from '../../sql.ts';
import type { FunctionReader, KnownFunction } from '../code-environment.ts';
import { fromValue, listOf, membersOf, OPAQUE } from '../code-value.ts';
import { startCapturing, startPrinting } from './processes.ts';

/** Several arguments are a program and its words, known or not. A hash among them holds variables or options. */
function withWords(start: FunctionReader): FunctionReader {
  return (functionCall) => {
    const words = functionCall.args.filter(({ fields }) => !fields).flatMap(membersOf);
    return start({ ...functionCall, args: words.length > 1 ? [listOf(words.map(fromValue))] : words.map(fromValue) });
  };
}

/** `send(:name, …)`, `call_user_func('name', …)` and `array_map('name', list)`. */
const callByName: FunctionReader = ({ environment, invocation, receiver, args: [name, ...args] }) => {
  if (!name || !isLiteral(name.value)) return undefined;
  invocation.countStep();
  const { text } = name.value;
  const callee = receiver ? environment.member(receiver, text) : environment.global(text);
  return environment.knows(callee) ? environment.apply(callee, listOf(args)) : undefined;
};

function sameAs(owner: string, name: string): FunctionReader {
  return ({ environment, args, fields }) =>
    environment.apply(environment.member(environment.global(owner), name), listOf(args, fields));
}

/** Perl's `rmtree` takes switches or a hash of options after its paths. */
const removeTrees: FunctionReader = (functionCall) => {
  const args = functionCall.args.filter(({ value, fields }, at) => at === 0 || !(fields || /^\d$/.test(value.text)));
  return sameAs('FileUtils', 'rm_rf')({ ...functionCall, args });
};

/** Perl's `glob` expands `~`, as a shell does. */
const globFromHome: FunctionReader = (functionCall) => {
  const { home } = functionCall.invocation.machine;
  const args = functionCall.args.map(({ value }) => fromValue(mapText(value, (text) => withHome(text, home))));
  return sameAs('Dir', 'glob')({ ...functionCall, args });
};

/** Ruby's `open('|command')`. */
const openPipe: FunctionReader = ({ environment, args: [path] }) =>
  path?.value.text.startsWith('|') ? environment.runShell(mapText(path.value, (text) => text.slice(1))) : undefined;

const evaluate: FunctionReader = ({ environment, invocation, args: [code] }) => {
  if (code && vetText(invocation, code.value)) invocation.code(environment.language, code.value);
  return OPAQUE;
};

/** Perl's `join` and PHP's `implode` take the separator first. */
const joinList: FunctionReader = ({ environment, args: [separator, ...lists] }) => {
  const members = lists.flatMap(membersOf);
  const between = separator?.value.text ?? '';
  environment.spend(members.reduce((length, { text }) => length + text.length + between.length + 1, 0));
  return fromValue(concat(members, between));
};

/** Some drivers take the connection first. */
const runQuery: FunctionReader = ({ environment, invocation, args }) => {
  const query = args.slice(0, 2).find(({ value }) => looksLikeSql(value.text));
  if (!query) return undefined;
  environment.spend(environment.code.text.length / 8);
  const isPassedOver = environment.isProgramFile && !isLiteral(query.value);
  if (!isPassedOver && !environment.code.text.includes(':memory:')) readSql(invocation, query.value);
  return OPAQUE;
};

/** What only Ruby, Perl, PHP and Lua have. */
export const SCRIPTING_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: ['ruby', 'perl'],
    names: [
      'system',
      'exec',
      'Kernel.system',
      'Kernel.exec',
      'Kernel.spawn',
      'Process.spawn',
      'Process.exec',
      'PTY.spawn',
      'CORE.system',
      'CORE.exec',
    ],
    read: withWords(startPrinting),
  },
  {
    languages: ['ruby', 'perl'],
    names: [
      'readpipe',
      'Open3.capture2',
      'Open3.capture2e',
      'Open3.capture3',
      'Open3.popen2',
      'Open3.popen2e',
      'Open3.popen3',
    ],
    read: withWords(startCapturing),
  },
  { languages: ['php'], names: ['pcntl_exec'], read: startPrinting },
  {
    languages: ['ruby'],
    names: ['open', 'Kernel.open', 'IO.read', 'IO.binread', 'IO.readlines', 'IO.foreach'],
    read: openPipe,
  },
  { languages: ['ruby'], onAnyOwner: ['send', 'public_send', '__send__'], read: callByName },
  { languages: ['php'], names: ['call_user_func', 'array_map'], read: callByName },
  { languages: ['perl'], onAnyOwner: ['rmtree', 'remove_tree'], read: removeTrees },
  { languages: ['perl'], names: ['glob'], read: globFromHome },
  { languages: ['lua'], names: ['loadstring'], read: evaluate },
  {
    languages: ['ruby'],
    names: ['FileUtils.remove', 'FileUtils.remove_file', 'FileUtils.safe_unlink'],
    read: sameAs('File', 'delete'),
  },
  { languages: ['ruby'], names: ['FileUtils.move'], read: sameAs('FileUtils', 'mv') },
  { languages: ['ruby'], names: ['FileUtils.copy', 'FileUtils.install'], read: sameAs('FileUtils', 'cp') },
  { languages: ['perl', 'php'], names: ['join', 'implode'], read: joinList },
  {
    languages: ['ruby', 'perl', 'php', 'lua'],
    onAnyOwner: [
      'do',
      'execute',
      'execute_batch',
      'exec',
      'exec_query',
      'query',
      'multi_query',
      'prepare',
      'run',
      'mysqli_query',
      'pg_query',
    ],
    read: runQuery,
  },
];
