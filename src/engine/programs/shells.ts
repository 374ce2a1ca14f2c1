import type { Invocation } from '../interpreter/invocation.ts';
import type { ScriptReader } from '../interpreter/running.ts';
import { followScript, followText } from '../interpreter/running.ts';
import {
  concat,
  EMPTY,
  hasKnownText,
  isLiteral,
  literal,
  originOf,
  STDIN,
  unknownFrom,
  type Value,
} from '../interpreter/value.ts';
import { childOf, UNKNOWN } from '../paths/resolve.ts';
import { expansionOf, readStartUpFile } from './command-variables.ts';
import { type ProgramTable, program } from './declare.ts';
import { programOfScript } from './names.ts';

/** What a shell is told by the words before its script or command. */
interface ShellOptions {
  /** The single-letter flags that are switched on. */
  readonly flags: ReadonlySet<string>;
  /** What `--rcfile` and `--init-file` name. */
  readonly startUpFiles: readonly Value[];
  readonly operands: readonly Value[];
}

const SHELL_OPTIONS = {
  valued: '-o -O --rcfile --init-file',
  flags: `-a -b -B -c -C -d -D -e -E -f -h -H -i -k -l -m -n -p -P -r -s -t -T -u -v -x --command --debugger --login
    --noediting --noprofile --norc --posix --restricted --verbose`,
  stopsAtOperand: true,
};
const OPTION = /^[+-]./;
const START_UP_OPTION = /^--(?:rcfile|init-file)$/;
const OPTION_WITH_VALUE = /^[+-]\w*[oO]$|^--(?:rcfile|init-file)$/;

/** Shells also take options that start with `+`, so they cannot use `Options`. Undefined if help is all that is asked for. */
function parseShellOptions(args: readonly Value[]): ShellOptions | undefined {
  const flags = new Set<string>();
  const startUpFiles: Value[] = [];
  let at = 0;
  for (let text = args[at]?.text; text !== undefined && OPTION.test(text); text = args[at]?.text) {
    if (text === '--help' || text === '--version') return undefined;
    const isCluster = !text.startsWith('--') && !text.startsWith('+');
    if (isCluster) for (const letter of text) flags.add(letter);
    if (text === '--command') flags.add('c');
    if (text === '--') return { flags, startUpFiles, operands: args.slice(at + 1) };
    if (text.startsWith('+')) for (const letter of text) flags.delete(letter);
    if (START_UP_OPTION.test(text)) startUpFiles.push(...args.slice(at + 1, at + 2));
    at += OPTION_WITH_VALUE.test(text) ? 2 : 1;
  }
  return { flags, startUpFiles, operands: args.slice(at) };
}

function shell(invocation: Invocation): void {
  // This only has an unknown option judged in both readings.
  invocation.options(SHELL_OPTIONS);
  const options = parseShellOptions(invocation.args);
  // With `-n`, the shell only checks the syntax.
  if (!options || options.flags.has('n')) return;
  startUp(invocation, options);
  const { flags, operands } = options;
  const [first, ...rest] = operands;
  const prelude = literal(flags.has('e') ? 'set -e\n' : '');
  const runWith =
    (args: readonly Value[]): ScriptReader =>
    (script, text) =>
      script.shell(concat([prelude, text]), {}, args);

  if (flags.has('c')) {
    if (first) followText(invocation, first, runWith(rest));
    if (first?.text.trim() === UNKNOWN) invocation.act('run.unknown');
  } else if (first && !flags.has('s')) {
    // These print each line of the script.
    if (flags.has('x') || flags.has('v'))
      invocation.analysis.terminal.write(invocation.read(first), invocation.context.cause);
    const knownProgram = programOfScript(first.text);
    if (knownProgram) invocation.run([literal(knownProgram), ...rest]);
    followScript(invocation, first, runWith(operands));
  } else if (invocation.hasInput) {
    followScript(invocation, STDIN, runWith([literal('sh'), ...operands]));
    reportUnknownInput(invocation);
  }
}

/** Reads what a shell runs besides its script: start-up files that the call has chosen, and its prompts. */
function startUp(invocation: Invocation, { flags, startUpFiles, operands }: ShellOptions): void {
  const { exported } = invocation.context;
  const isInteractive = flags.has('i') || (operands.length === 0 && !invocation.hasInput);
  const zshFolder = invocation.name === 'zsh' ? exported('ZDOTDIR') : undefined;
  const zshFiles = zshFolder?.text ? ['.zshenv', '.zshrc'].map((name) => literal(childOf(zshFolder.text, name))) : [];
  const interactiveFiles = isInteractive ? [...startUpFiles, exported('ENV')] : [];
  for (const file of [exported('BASH_ENV'), ...zshFiles, ...interactiveFiles]) readStartUpFile(invocation, file);

  const prompts = [...(isInteractive ? ['PS0', 'PS1'] : []), ...(flags.has('x') ? ['PS4'] : [])];
  const commands = prompts.flatMap((name) => expansionOf(exported(name) ?? EMPTY));
  const promptCommand = isInteractive ? exported('PROMPT_COMMAND') : undefined;
  for (const command of promptCommand ? [promptCommand, ...commands] : commands) invocation.shell(command);
}

function reportUnknownInput(invocation: Invocation): void {
  const { stdin } = invocation;
  // A download or decoded text has been reported as such.
  if (!hasKnownText(stdin) && !originOf(stdin, 'download', 'decoded')) invocation.act('run.unknown');
  if (!isLiteral(stdin)) invocation.print(unknownFrom('shell-session', invocation.name));
}

/** These have a syntax of their own, but a plain command reads as it does in Bash. */
function otherShell(invocation: Invocation): void {
  const names = '-c --command --commands -C --init-command -e --execute';
  const commands = invocation.options({ valued: names, stopsAtOperand: true }).values(names);
  for (const command of commands) followText(invocation, command, (script, text) => script.shell(text));
  if (commands.length === 0) shell(invocation);
}

export const SHELL_PROGRAMS: ProgramTable = {
  'fish nu xonsh elvish': otherShell,
  // The dynamic loader starts the program that it is given.
  'ld.so ld-linux.so.2 ld-linux-x86-64.so.2 ld-linux-aarch64.so.1 ld-musl-x86_64.so.1': program(
    { valued: '--library-path --preload --argv0', stopsAtOperand: true, dryRun: '--list --verify' },
    (invocation, _options, command) => invocation.run(command),
  ),
  'sh bash zsh dash ksh mksh ash csh tcsh rbash yash posh oksh ksh93 hush': shell,
};
