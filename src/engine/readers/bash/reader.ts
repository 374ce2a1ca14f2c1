import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Select,
  type Statement,
} from 'unbash';
import { withoutBom } from '../../../formats/bom.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { isCertain } from '../../interpreter/environment.ts';
import { unite } from '../../interpreter/folders.ts';
import { COSTS, LimitReached } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import { Pipe } from '../../interpreter/streams.ts';
import { EMPTY, literal, unknown, type Value, withoutOrigins } from '../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import { readUnparsed } from '../unparsed.ts';
import { runCommand } from './command.ts';
import { testedFiles } from './conditions.ts';
import { startCoprocess } from './coprocess.ts';
import { Expander } from './expand.ts';
import { hooksOf } from './hooks.ts';
import { comparesPlainly, knownStatus, reachableItems } from './known-branches.ts';
import { runRounds } from './loops.ts';
import { affordablePart } from './nesting.ts';
import type { Outcome } from './outcome.ts';
import { DOES_NOT_RETURN, foldersOf, mayReturn } from './outcome.ts';
import { withRedirects } from './redirects.ts';
import { Scope, scalar } from './scope.ts';
import { Shell } from './shell.ts';

/** A loop over more words than this runs once more, for an unknown word. */
const MAX_LOOP_ROUNDS = 200;
const COMPARES_NUMBERS = /\s-(?:eq|ne|[lg][te]|v)\s/;
const TEST_COMMANDS = ['[', 'test', 'false'];

type Node = PipelineNode | AndOr | CompoundList;

/**
 * Reads Bash text as a new process would run it, and returns the folders that it may be in after its last command.
 * `args` start at `$0`.
 */
export function readBash(
  analysis: Analysis,
  context: ProcessContext,
  text: Value,
  args: readonly Value[],
): readonly string[] {
  const shell = new Shell(analysis, context, {
    script: (child, script) => exit(child, runScript(child, script)),
    text: (child, line) => exit(child, runText(child, line)),
  });
  shell.scope.set('0', scalar(args[0] ?? unknown()));
  // The harness's own shell may hold arguments from earlier calls.
  const hasKnownArguments = args.length > 0 || context.depth > 0;
  shell.setArguments(hasKnownArguments ? args.slice(1) : [unknown()]);
  shell.branching.knowsArguments = args.length > 1 && args.slice(1).every(isCertain) && comparesPlainly(text.text);
  const outcome = runText(shell, text);
  const lastFolders = shell.hasSyntaxError ? unite(shell.folders, [UNKNOWN]) : shell.folders;
  shell.traps.push(...hooksOf(shell));
  exit(shell, outcome);
  return lastFolders;
}

/** Runs text in an existing shell, as `eval` and `source` do. */
function runText(shell: Shell, text: Value): Outcome {
  shell.analysis.step(shell.depth);
  shell.spend(text.text.length * COSTS.parsedCharacter);
  const outer = shell.source;
  // A file saved on Windows reads like a clean one.
  const source = withoutBom(text.text).replaceAll('\r\n', '\n');
  shell.source = { text: source, origins: withoutOrigins(text, 'document', 'decoded').origins };
  shell.depth++;
  const affordable = affordablePart(source);
  const outcome = runScript(shell, parse(affordable));
  if (affordable.length < source.length) throw new LimitReached('it nests too deeply');
  shell.depth--;
  shell.source = outer;
  return outcome;
}

function runScript(shell: Shell, script: ParsedScript): Outcome {
  if (script.source !== undefined) shell.source = { ...shell.source, text: script.source };
  const isTooDeep = script.errors?.some(({ message }) => message.includes('depth exceeded'));
  const outcome = runStatements(shell, script.commands);
  if (isTooDeep) throw new LimitReached('it nests too deeply');

  const [error] = script.errors ?? [];
  shell.hasSyntaxError = error !== undefined;
  if (error) readUnparsed(shell.invocation(), shell.source.text.slice(error.pos, script.end), error.message);
  return outcome;
}

/** Exit traps run last, and so see the final values. */
function exit(shell: Shell, outcome: Outcome): void {
  shell.continueIn(foldersOf(outcome));
  for (let trap = shell.traps.shift(); trap; trap = shell.traps.shift()) runText(shell, trap);
}

function runInBackground(shell: Shell, command: Statement['command']): void {
  shell.analysis.emit({ kind: 'background' }, shell.cause);
  runForked(shell.subshell(), command);
}

function runStatements(shell: Shell, statements: readonly Statement[]): Outcome {
  let outcome = shell.stay();
  let hasExited = false;
  for (const { command, background } of statements) {
    if (background) runInBackground(shell, command);
    outcome = background ? shell.stay() : run(shell, command);
    // `set -e` does not fire for the left side of `&&`.
    const continuesOnFailure = !shell.exitsOnError || command.type === 'AndOr';
    hasExited ||= !mayReturn(outcome);
    shell.continueIn(continuesOnFailure ? foldersOf(outcome) : outcome.ok);
  }
  return hasExited ? DOES_NOT_RETURN : outcome;
}

function runForked(child: Shell, node: Node): void {
  child.isForked = true;
  exit(child, run(child, node));
}

function run(shell: Shell, node: Node): Outcome {
  // A chain is counted by its commands.
  if (node.type !== 'AndOr') shell.analysis.step(shell.depth);
  switch (node.type) {
    case 'Command':
      return runCommand(shell, node, { run, runText });
    case 'CompoundList':
      return runStatements(shell, node.commands);
    case 'BraceGroup':
      return run(shell, node.body);
    case 'Coproc':
      return startCoprocess(shell, node.name?.value, (child) => runForked(child, node.body));
    case 'Subshell': {
      const child = shell.subshell();
      exit(child, run(child, node.body));
      return shell.stay();
    }
    case 'Redirected':
      shell.cause = { ...shell.cause, source: shell.source.text.slice(node.pos, node.end) };
      return withRedirects(shell, node.redirects, new Expander(shell), () => run(shell, node.command));
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'AndOr':
      return runAndOr(shell, node);
    case 'If':
      return runIf(shell, node);
    case 'Case':
      return runCase(shell, node);
    case 'For':
    case 'Select':
      return runFor(shell, node);
    case 'While':
      if (/\bshift\b/.test(textOf(shell, node.clause))) shell.branching.knowsArguments = false;
      shell.continueIn(run(shell, node.clause).ok);
      return runLoop(shell, node.body);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) shell.runSubstitutions(part);
      return runLoop(shell, node.body);
    case 'Function':
      shell.scope.functions.own.set(node.name.value, { node, source: shell.source });
      return shell.stay();
    case 'TestCommand':
      shell.runSubstitutions(node);
      if (COMPARES_NUMBERS.test(textOf(shell, node))) shell.evaluateArithmetic(textOf(shell, node));
      shell.invocation().asStep('[[', testedFiles(node.expression).map(literal));
      return shell.stay();
    case 'ArithmeticCommand':
      shell.runSubstitutions(node);
      shell.evaluateArithmetic(textOf(shell, node));
      return shell.stay();
  }
}

function textOf({ source }: Shell, { pos, end }: Node): string {
  return source.text.slice(pos, end);
}

function runPipeline(shell: Shell, { commands, prefixes, pos, end }: Pipeline): Outcome {
  const [only] = commands;
  if (only && commands.length === 1) {
    const { ok, failed } = run(shell, only);
    return prefixes.some(({ type }) => type === 'Negation') ? { ok: failed, failed: ok } : { ok, failed };
  }
  let stdin = shell.stdin;
  for (const [index, command] of commands.entries()) {
    const stdout = index === commands.length - 1 ? shell.stdout : new Pipe();
    const child = shell.subshell({ stdin, stdout });
    child.pipeline = { stage: command, text: shell.source.text.slice(pos, end) };
    runForked(child, command);
    stdin = stdout;
  }
  return shell.stay();
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): Outcome {
  const [first, ...rest] = commands;
  const status = first && knownStatus(shell, first);
  let { ok, failed } = first ? run(shell, first) : shell.stay();
  if (status !== undefined && operators.every((operator) => operator === (status ? '||' : '&&'))) return { ok, failed };
  const outer = shell.scope;
  // The variables set by the current run of `&&` commands, which may or may not take effect.
  let chain: Scope | undefined;
  // After an ordinary command, `&&` is taken to go ahead; after a test or `||`, either way is as likely.
  let isChoice = first !== undefined && isTest(first);
  const endChain = (): void => {
    if (chain) outer.join([new Scope(outer), chain], (name) => (isChoice ? shell.inherited(name) : undefined));
    chain = undefined;
    shell.scope = outer;
  };

  for (const [index, command] of rest.entries()) {
    const needsSuccess = operators[index] === '&&';
    if (!needsSuccess) endChain();
    isChoice ||= !needsSuccess;
    chain ??= new Scope(outer);
    shell.scope = chain;
    const reachedIn = needsSuccess ? ok : failed;
    shell.continueIn(reachedIn);
    const outcome = run(shell, command);
    const result = reachedIn.length > 0 ? outcome : DOES_NOT_RETURN;
    ok = needsSuccess ? result.ok : unite(ok, result.ok);
    failed = needsSuccess ? unite(failed, result.failed) : result.failed;
  }
  endChain();
  return { ok, failed };
}

function isTest(node: PipelineNode): boolean {
  if (node.type === 'TestCommand') return true;
  return node.type === 'Command' && TEST_COMMANDS.includes(node.name?.value ?? '');
}

interface Branch {
  /** Absent for the branch that does nothing. */
  readonly body?: CompoundList;
  readonly folders?: readonly string[];
}

/** The branch in which a loop or `case` runs nothing. */
const SKIPPED: Branch = {};

/** Reads every branch, and leaves the shell in any state that one of them could have left. */
function runOneOf(shell: Shell, branches: readonly Branch[]): Outcome {
  const { scope: outer, folders: before } = shell;
  const forks: Scope[] = [];
  let after: readonly string[] = [];
  shell.depth++;
  for (const { body, folders } of branches) {
    shell.scope = new Scope(outer);
    shell.folders = folders?.length ? folders : before;
    const outcome = body ? run(shell, body) : shell.stay();
    if (mayReturn(outcome)) forks.push(shell.scope);
    after = unite(after, outcome.ok, outcome.failed);
  }
  shell.depth--;
  shell.scope = outer;
  outer.join(forks, (name) => shell.inherited(name));
  return { ok: after, failed: after };
}

function runLoop(shell: Shell, body: CompoundList): Outcome {
  return runRounds(shell, textOf(shell, body), () => runOneOf(shell, [{ body }, SKIPPED]));
}

function runIf(shell: Shell, node: If): Outcome {
  const branches: Branch[] = [];
  for (const { clause, then } of [node, ...node.elif]) {
    const status = knownStatus(shell, clause);
    const { ok, failed } = run(shell, clause);
    if (status !== false) branches.push({ body: then, folders: ok });
    if (status) return runOneOf(shell, branches);
    shell.continueIn(failed);
  }
  return runOneOf(shell, [...branches, { body: node.else }]);
}

function runCase(shell: Shell, node: Case): Outcome {
  for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) shell.runSubstitutions(word);
  const items = reachableItems(shell, node);
  const hasDefault = items.some((item) => item.pattern.some(({ text }) => text === '*'));
  return runOneOf(shell, [...items.map(({ body }) => ({ body })), ...(hasDefault ? [] : [SKIPPED])]);
}

function runFor(shell: Shell, { name, wordlist, body }: For | Select): Outcome {
  const expander = new Expander(shell);
  const lists = wordlist
    ? expander.rounds(() => wordlist.flatMap((word) => expander.fields(word)))
    : shell.parameter('@');
  const all = lists.flat();
  const members = all.length > MAX_LOOP_ROUNDS ? [...all.slice(0, MAX_LOOP_ROUNDS), unknown()] : all;
  for (const member of members.length > 0 ? members : [EMPTY]) {
    const runRound = (): Outcome => {
      shell.assign(name.value, member);
      return run(shell, body);
    };
    const mayBeSeveral = member.glob || !isKnown(member.text);
    shell.continueIn(foldersOf(mayBeSeveral ? runRounds(shell, textOf(shell, body), runRound) : runRound()));
  }
  return shell.stay();
}
