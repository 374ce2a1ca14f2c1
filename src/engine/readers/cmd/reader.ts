import { withoutBom } from '../../../formats/bom.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { fileStream } from '../../interpreter/file-stream.ts';
import { unite } from '../../interpreter/folders.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import { Pipe, sourceOf } from '../../interpreter/streams.ts';
import { concat, literal, type Value, withoutOrigins, withText } from '../../interpreter/value.ts';
import { readUnparsed } from '../unparsed.ts';
import { pieceOf, splitCommandLine } from '../windows-command-line.ts';
import { CMD_BUILTINS } from './builtins.ts';
import { loopItems } from './loops.ts';
import { type CmdNode, CmdParser, type CmdRedirect } from './parser.ts';
import { builtinWords, CmdState, type Streams } from './state.ts';

/** A loop is followed for this many items. */
const MAX_LOOP_ROUNDS = 64;
/** A name and the rest of the line. A built-in's name may run straight into its arguments: `rd/s`, `cd..`, `echo.`. */
const NAME_AND_REST = /^\s*(?:call\s+)*"?([a-z]+)(?:\.exe)?"?((?:[\s/,;=(]|(?<=cd|echo|dir)[.\\]|$).*)/is;
const DRIVE_CHANGE = /^\s*([a-z]:)\s*$/i;
const SUBROUTINE = /^\s*call\s+:/i;
const CALL_KEYWORDS = /^\s*(?:call\s+)*/i;
const NAME_AGAINST_SWITCH = /^([a-z]+)\//i;
/** What `doskey` writes for the operators. */
const MACRO_OPERATORS: Readonly<Record<string, string>> = { t: '&', b: '|', g: '>', l: '<' };
const JUMP = /^\s*(?:exit|goto)\b/i;

/**
 * Reads text as cmd would run it, typed or from a batch file, and returns the folders that it may be in afterwards.
 * `args` start with the file's name.
 */
export function readCmd(
  analysis: Analysis,
  context: ProcessContext,
  text: Value,
  args: readonly Value[],
): readonly string[] {
  analysis.spend(text.text.length * COSTS.cmdCharacter);
  const state = new CmdState(analysis, context, withoutOrigins(text, 'document', 'decoded', 'file'), args);
  const parser = new CmdParser(withoutBom(text.text).split(/\r?\n/), (line) => state.expandPercents(line));
  for (let node = parser.nextStatement(); node; node = parser.nextStatement()) {
    run(state, node, context);
    state.startStatement();
  }
  return state.folders;
}

function run(state: CmdState, node: CmdNode, { stdin, stdout }: Streams): void {
  const streams = { stdin, stdout };
  state.analysis.step(state.depth);
  switch (node.type) {
    case 'command': {
      const line = state.expandLate(node.line);
      const source = line.text.trim();
      runLine(state, state.invocation(source, redirected(state, source, node.redirects, streams)), line);
      return;
    }
    case 'block': {
      const inner = redirected(state, '( … )', node.redirects, streams);
      for (const each of node.nodes) run(state, each, inner);
      return;
    }
    case 'list':
      runList(state, node, streams);
      return;
    case 'pipe':
      runPipe(state, node.stages, streams);
      return;
    case 'if':
      runBranches(state, node.branches, streams);
      return;
    case 'for':
      for (const item of loopItems(state, node, streams).slice(0, MAX_LOOP_ROUNDS)) {
        state.loopVariables.set(node.variable, item);
        run(state, node.body, streams);
      }
      state.loopVariables.delete(node.variable);
      return;
    case 'error':
      readUnparsed(state.invocation(node.text, streams), node.text, node.problem);
  }
}

function runPipe(state: CmdState, stages: readonly CmdNode[], streams: Streams): void {
  let { stdin } = streams;
  for (const [index, stage] of stages.entries()) {
    const stdout = index === stages.length - 1 ? streams.stdout : new Pipe();
    run(state, stage, { stdin, stdout });
    stdin = stdout;
  }
}

function runList(state: CmdState, { first, rest }: Extract<CmdNode, { type: 'list' }>, streams: Streams): void {
  state.foldersOnSuccess = undefined;
  run(state, first, streams);
  // Where the shell is if an `&&` was not taken.
  let skipped: readonly string[] = [];
  for (const [operator, next] of rest) {
    if (operator === '&&') {
      skipped = unite(skipped, state.folders);
      state.folders = state.foldersOnSuccess ?? state.folders;
    } else if (operator === '||' && next.type === 'command' && JUMP.test(next.line)) {
      // After `cd folder || exit`, the script goes on only if the `cd` worked.
      state.folders = state.foldersOnSuccess ?? state.folders;
      skipped = [];
    } else {
      state.folders = unite(state.folders, skipped);
    }
    state.foldersOnSuccess = undefined;
    run(state, next, streams);
  }
  state.folders = unite(state.folders, skipped);
}

function runBranches(state: CmdState, branches: readonly CmdNode[], streams: Streams): void {
  const before = state.folders;
  const after = branches.map((branch) => {
    state.folders = before;
    run(state, branch, streams);
    return state.folders;
  });
  state.folders = unite(...after, branches.length === 1 ? before : []);
}

function redirected(state: CmdState, source: string, redirects: readonly CmdRedirect[], streams: Streams): Streams {
  let { stdin, stdout } = streams;
  for (const { mode, takesOutput, target } of redirects) {
    const invocation = state.invocation(source, streams);
    const late = state.expandLate(target);
    const path = pieceOf(late, late.text);
    if (mode === 'read') {
      stdin = sourceOf(invocation.read(path));
      continue;
    }
    const stream = fileStream(invocation, [path], mode);
    if (takesOutput) stdout = stream;
  }
  return { stdin, stdout };
}

function runLine(state: CmdState, invocation: Invocation, line: Value): void {
  runMacro(state, invocation, line);
  const [, writtenName = '', restText = ''] = NAME_AND_REST.exec(line.text) ?? [];
  const name = writtenName.toLowerCase();
  const builtin = CMD_BUILTINS.get(name);
  const drive = DRIVE_CHANGE.exec(line.text)?.[1];
  if (builtin) {
    const rest = withText(line, restText);
    builtin(invocation.asStep(name, builtinWords(rest)), rest, state);
  } else if (drive) {
    state.changeFolder(invocation, literal(`${drive}\\`));
  } else if (!SUBROUTINE.test(line.text)) {
    const commandLine = line.text.replace(CALL_KEYWORDS, '').replace(NAME_AGAINST_SWITCH, '$1 /');
    invocation.run(splitCommandLine(withText(line, commandLine)));
  }
}

/** A macro applies only to a line that is typed, so the line is judged without it as well. */
function runMacro(state: CmdState, invocation: Invocation, line: Value): void {
  if (state.macros.size === 0) return;
  const [name = '', ...args] = line.text.trim().split(/\s+/);
  const macro = state.macros.get(name.toLowerCase());
  if (!macro) return;
  const text = macro.text.replace(/\$([*1-9tbgl])/gi, (_field, sign: string) => {
    state.analysis.spend(line.text.length);
    if (sign === '*') return args.join(' ');
    return MACRO_OPERATORS[sign.toLowerCase()] ?? args[Number(sign) - 1] ?? '';
  });
  invocation.shell(withText(concat([macro, line]), text), { dialect: 'cmd' });
}
