import { withoutBom } from '../../../formats/bom.ts';
import type { Analysis, ProcessContext } from '../../interpreter/analysis.ts';
import { SOME_NAME } from '../../interpreter/environment.ts';
import { fileStream } from '../../interpreter/file-stream.ts';
import { unite } from '../../interpreter/folders.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { Pipe, sourceOf } from '../../interpreter/streams.ts';
import {
  listed,
  literal,
  pattern,
  split,
  unknown,
  type Value,
  withoutOrigins,
  withText,
} from '../../interpreter/value.ts';
import { ANY_DEPTH, hasWildcard } from '../../paths/glob.ts';
import { childOf } from '../../paths/resolve.ts';
import { recover } from '../unparsed.ts';
import { pieceOf, splitCommandLine } from '../windows-command-line.ts';
import { CMD_BUILTINS } from './builtins.ts';
import { type CmdNode, CmdParser, type CmdRedirect } from './parser.ts';
import { builtinWords, CmdState, type Streams } from './state.ts';

const MAX_LOOP_ROUNDS = 64;

/** Reads text as cmd would run it, typed or from a batch file. `args` start with the file's name. */
export function readCmd(analysis: Analysis, context: ProcessContext, text: Value, args: readonly Value[]): void {
  analysis.spend(text.text.length * 12);
  const state = new CmdState(analysis, context, withoutOrigins(text, 'document', 'decoded', 'file'), args);
  const parser = new CmdParser(withoutBom(text.text).split(/\r?\n/), (line) => state.expandPercents(line));
  for (let node = parser.nextStatement(); node; node = parser.nextStatement()) {
    run(state, node, context);
    state.startStatement();
  }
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
      node.stages.reduce((input, stage, at) => {
        const output = at === node.stages.length - 1 ? stdout : new Pipe();
        run(state, stage, { stdin: input, stdout: output });
        return output;
      }, stdin);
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
      recover(state.invocation(node.text, streams), node.text, node.problem);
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
    } else if (operator === '||' && next.type === 'command' && /^\s*(?:exit|goto)\b/i.test(next.line)) {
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
  for (const { operator, takesOutput, target } of redirects) {
    const invocation = state.invocation(source, streams);
    const late = state.expandLate(target);
    const path = pieceOf(late, late.text);
    if (operator === '<') {
      stdin = sourceOf(invocation.read(path));
      continue;
    }
    const stream = fileStream(invocation, [path], operator === '>>' ? 'append' : 'replace');
    if (takesOutput) stdout = stream;
  }
  return { stdin, stdout };
}

function runLine(state: CmdState, invocation: Invocation, line: Value): void {
  // A built-in's name may run straight into its arguments: `rd/s`, `cd..`, `echo.`.
  const [, name = '', rest = ''] =
    /^\s*(?:call\s+)*"?([a-z]+)(?:\.exe)?"?((?:[\s/,;=(]|(?<=cd|echo|dir)[.\\]|$).*)/is.exec(line.text) ?? [];
  const builtin = CMD_BUILTINS.get(name.toLowerCase());
  const drive = /^\s*([a-z]:)\s*$/i.exec(line.text)?.[1];
  if (builtin)
    builtin(invocation.asStep(name.toLowerCase(), builtinWords(withText(line, rest))), withText(line, rest), state);
  else if (drive) state.changeFolder(invocation, literal(`${drive}\\`));
  else if (!/^\s*call\s+:/i.test(line.text))
    invocation.run(
      splitCommandLine(withText(line, line.text.replace(/^\s*(?:call\s+)*/i, '').replace(/^([a-z]+)\//i, '$1 /'))),
    );
}

function loopItems(state: CmdState, { options, set }: Extract<CmdNode, { type: 'for' }>, streams: Streams): Value[] {
  const members = state.expandLate(set);
  const invocation = state.invocation(members.text, streams);
  if (/\/l\b/i.test(options)) return [literal(SOME_NAME)];
  if (/\/f\b/i.test(options)) {
    const [, quote, inner = ''] = /^(['`"])(.*)\1$/s.exec(members.text) ?? [];
    const readsFile = quote === undefined || (quote === '"' && /usebackq/i.test(options));
    const command = withText(members, inner.replace(/\^(.)/g, '$1'));
    const produced = (): Value =>
      quote === '"'
        ? command
        : invocation.capture((launch) => invocation.shell(command, { ...launch, dialect: 'cmd' }));
    const lines = split(readsFile ? invocation.input(builtinWords(members)) : produced(), '\n');
    return lines.length > 0 ? lines : [unknown()];
  }

  const root = /\/r\b\s*(?:"([^"]*)"|([^\s/]\S*))?/i.exec(options);
  return builtinWords(members).map((word) => {
    if (root) return listed(pattern(childOf(root[1] ?? root[2] ?? '.', `${ANY_DEPTH}/${word.text}`)), false);
    return hasWildcard(word.text) ? pattern(word.text) : word;
  });
}
