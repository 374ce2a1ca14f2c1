import { followText } from '../../../interpreter/running.ts';
import {
  concat,
  hasKnownText,
  isLiteral,
  literal,
  originOf,
  unknownFrom,
  type Value,
} from '../../../interpreter/value.ts';
import type { FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  fromValue,
  isOff,
  listOf,
  madeFrom,
  membersOf,
  OPAQUE,
  PARSED_LANGUAGES,
  TEMPLATE_TEXTS,
} from '../code-value.ts';
import { startCapturing, startPrinting } from './processes.ts';
import { asShellWord, templateText } from './text.ts';

/** zx, Bun, dax and execa quote each value that a template embeds, unless Bun is told to take it raw. */
function embedded(value: CodeValue): Value {
  return value.fields?.get('raw')?.value ?? concat(membersOf(value).map(asShellWord), ' ');
}

/** A function that takes a tagged template, or options and then a template, or else a program and its arguments. */
function templateShell(otherwise: FunctionReader, { prints }: { prints: boolean }): FunctionReader {
  const runTemplate = ({ environment, option }: FunctionCall, args: readonly CodeValue[]): CodeValue => {
    const command = templateText(args, embedded);
    environment.spend(command.text.length);
    return environment.runShell(command, { prints, folder: option('cwd')?.value });
  };
  return (functionCall) => {
    const [first] = functionCall.args;
    if (first?.name === TEMPLATE_TEXTS) return runTemplate(functionCall, functionCall.args);
    if (!first?.fields) return otherwise(functionCall);
    return { ...OPAQUE, local: { calls: 0, run: ({ items = [] }) => runTemplate(functionCall, items) } };
  };
}

/** The program and its arguments, however they are given, as one list. */
function asList(start: FunctionReader, wordsOf: (functionCall: FunctionCall) => readonly CodeValue[]): FunctionReader {
  return (functionCall) =>
    start({ ...functionCall, args: [listOf(wordsOf(functionCall).flatMap(membersOf).map(fromValue))] });
}

const denoCommand = asList(startCapturing, ({ args: [program = OPAQUE], option }) => [
  program,
  option('args') ?? listOf([]),
]);
const separateWords = asList(startPrinting, ({ args }) => args);
/** `os.spawnl(mode, path, name, …)` repeats the program's name. */
const spawnWithMode = asList(startPrinting, ({ args }) =>
  args.flatMap((arg) => arg.items ?? [arg]).filter((_arg, at) => at !== 0 && at !== 2),
);

/** `Bun.spawn({ cmd })` and `Deno.run({ cmd })` */
const startByOptions: FunctionReader = (functionCall) => {
  const command = functionCall.option('cmd');
  return command && startPrinting({ ...functionCall, args: [command] });
};

/** The text runs among the caller's own variables, unless it is a file's. */
const evaluate: FunctionReader = ({ environment, invocation, args }) => {
  const text = (environment.language === 'python' ? args[0] : (args.findLast((arg) => !arg.fields) ?? args[0]))?.value;
  let result = madeFrom(listOf(args));
  if (!text || (environment.isSpeculating && !hasKnownText(text) && !originOf(text, 'download'))) return result;
  followText(invocation, text, (script, code) => {
    if (script === invocation) result = environment.control.runText(code.text);
    else script.code(environment.language, code);
  });
  return result;
};

/** Unpickling runs whatever code the data names. */
const unpickle: FunctionReader = ({ invocation, args: [data] }) => {
  const download = data && originOf(data.value, 'download');
  if (download) invocation.act('run.download', download.name);
  return undefined;
};

const runPath: FunctionReader = ({ invocation, args: [path] }) => {
  if (isLiteral(path?.value)) invocation.run([literal('python'), path.value]);
  return OPAQUE;
};

/** A process id of -1 means every process. */
const kill: FunctionReader = ({ invocation, args: [id, signal] }) => {
  if (id?.value.text === '-1' && (!signal || !isOff(signal))) invocation.act('system.kill-all');
  return OPAQUE;
};

/** GitPython has a method for each of git's verbs, whose keywords are options. */
function git(verb: string): FunctionReader {
  return asList(startCapturing, ({ args, fields = new Map() }) => {
    const flags = [...fields]
      .filter(([, value]) => value.name === 'true')
      .map(([name]) => (name.length > 1 ? `--${name}` : `-${name}`));
    return [...['git', verb, ...flags].map((word) => fromValue(literal(word))), ...args];
  });
}

/** Paramiko and node-ssh run a command line on another machine. */
const runRemotely: FunctionReader = ({ environment, args: [command] }) =>
  command && environment.runShell(command.value, { site: 'remote' });

const storedPassword: FunctionReader = () => fromValue(unknownFrom('token', 'a password from the keyring'));

/** The other ways in which Python and JavaScript run programs and code. */
export const SHELL_FUNCTIONS: readonly KnownFunction[] = [
  {
    languages: ['javascript'],
    onAnyOwner: ['$'],
    names: ['$', '$.sync', 'dax-sh'],
    read: templateShell(() => OPAQUE, { prints: true }),
  },
  {
    languages: ['javascript'],
    names: [
      'execa',
      'execa.sync',
      'execa.command',
      'execa.commandSync',
      'cross-spawn',
      'cross-spawn.sync',
      'shelljs.exec',
    ],
    onAnyOwner: ['execa', 'execaSync', 'execaCommand', 'execaCommandSync'],
    read: templateShell(startCapturing, { prints: false }),
  },
  { languages: ['javascript'], names: ['Deno.Command'], read: denoCommand },
  { languages: ['javascript'], names: ['Bun.spawn', 'Bun.spawnSync', 'Deno.run'], read: startByOptions },
  { languages: ['python'], onAnyOwner: ['create_subprocess_exec'], read: separateWords },
  { languages: ['python'], names: ['os.spawnl', 'os.spawnlp', 'os.spawnv', 'os.spawnvp'], read: spawnWithMode },
  {
    languages: ['python'],
    names: [
      'pexpect.run',
      'pexpect.spawn',
      'invoke.run',
      'get_ipython().system',
      'posix.system',
      'nt.system',
      'CDLL().system',
    ],
    read: startPrinting,
  },
  ...['reset', 'clean', 'push', 'checkout', 'restore', 'branch', 'stash'].map(
    (verb): KnownFunction => ({ languages: ['python'], names: [`git.${verb}`], read: git(verb) }),
  ),
  { languages: PARSED_LANGUAGES, onAnyOwner: ['exec_command', 'execCommand'], read: runRemotely },
  { languages: PARSED_LANGUAGES, names: ['keyring.get_password', 'keytar.getPassword'], read: storedPassword },
  { languages: ['python'], names: ['exec', 'eval'], read: evaluate },
  {
    languages: ['javascript'],
    names: [
      'eval',
      'Function',
      'constructor.constructor',
      'vm.Script',
      'vm.runInThisContext',
      'vm.runInNewContext',
      'vm.runInContext',
      'vm.compileFunction',
    ],
    read: evaluate,
  },
  { languages: ['python'], names: ['pickle.loads', 'pickle.load'], read: unpickle },
  { languages: ['python'], names: ['runpy.run_path'], read: runPath },
  { languages: PARSED_LANGUAGES, names: ['os.kill', 'process.kill'], read: kill },
];
