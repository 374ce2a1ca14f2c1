import { forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';
import type { Analysis } from '../../interpreter/analysis.ts';
import type { Cause } from '../../interpreter/effect.ts';
import { inheritedVariable, SOME_NAME } from '../../interpreter/environment.ts';
import { unite } from '../../interpreter/folders.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import type { Stream } from '../../interpreter/streams.ts';
import { Pipe } from '../../interpreter/streams.ts';
import {
  concat,
  derivedFrom,
  EMPTY,
  literal,
  originOf,
  unknown,
  type Value,
  withOrigin,
  withoutOrigins,
  withText,
} from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { expansionOf } from '../../programs/command-variables.ts';
import { isSecretName } from '../../redact/secret-names.ts';
import type { WordSource } from './expand.ts';
import type { Outcome } from './outcome.ts';
import type { Alternatives } from './scope.ts';
import { distinct, Scope, type Source } from './scope.ts';

/** The numbers of a process's standard streams. */
export const DESCRIPTOR = { stdin: 0, stdout: 1, stderr: 2 } as const;
/** Bash picks a number from this one up for `{name}>file` and for a coprocess. */
const FIRST_PICKED_DESCRIPTOR = 10;
/** Higher numbers share this one, which keeps the table small. */
export const MAX_DESCRIPTOR = 255;
/** Made-up descriptors start here, clear of those that a script names itself. */
const FIRST_PIPE_DESCRIPTOR = 1000;
const NUMERIC_PARAMETERS = ['$', '!', '?', '#'];
const SUBSCRIPT = /^[\w\s=+*-]*\w\[/;
const VARIABLE_NAME = /[a-z_]\w*/gi;
const PWD_SUBSTITUTION = /^(?:\$\(|`)pwd\b/;

/** Runs commands in a subshell, to its exit. It is handed in so that this file need not know the grammar. */
export interface Runner {
  script(shell: Shell, script: ParsedScript): void;
  text(shell: Shell, text: Value): void;
}

/** The state of one Bash process. */
export class Shell implements WordSource {
  scope: Scope;
  folders: readonly string[];
  folderStack: readonly (readonly string[])[] = [];
  descriptors: ReadonlyMap<number, Stream>;
  cause: Cause;
  depth: number;
  source: Source = { text: '', origins: [] };
  exitsOnError = false;
  exportsAll = false;
  /** Set by `set -x`, which prints every line of a file that is sourced. */
  tracesCommands = false;
  /** Set when the text last run did not parse, so that there is no telling how much of it a real shell runs. */
  hasSyntaxError = false;
  /** True inside a pipeline or background job, where a function that calls itself multiplies. */
  isForked = false;
  /** A finding in one stage of a pipeline quotes the whole of it, since the danger is often in the flow. */
  pipeline: { readonly stage: SyntaxNode; readonly text: string } | undefined;
  traps: Value[] = [];
  addedHistory = EMPTY;
  /** True in a loop's second round, where inner loops run only once. */
  isRepeating = false;
  /** The functions now running and the aliases now being expanded, which are not entered again. */
  activeFunctions: readonly string[] = [];
  activeAliases: readonly string[] = [];
  /** Shared with subshells: whether the script's arguments can decide a branch, and whether they have. */
  readonly branching: { knowsArguments: boolean; hasSkipped: boolean };
  locals = new Set<string>();
  /** The commands of `>(…)`, which wait for the command that feeds them. */
  readonly consumers: (() => void)[] = [];

  constructor(
    readonly analysis: Analysis,
    readonly start: ProcessContext,
    private readonly runner: Runner,
    parent?: Shell,
  ) {
    this.scope = new Scope(parent?.scope);
    this.branching = parent?.branching ?? { knowsArguments: false, hasSkipped: false };
    this.folders = parent?.folders ?? start.folders;
    this.cause = parent?.cause ?? start.cause;
    this.depth = (parent?.depth ?? start.depth) + 1;
    this.descriptors =
      parent?.descriptors ??
      new Map([...(start.descriptors ?? []), ...[start.stdin, start.stdout, analysis.terminal].entries()]);
  }

  subshell(streams: { stdin?: Stream; stdout?: Stream } = {}): Shell {
    const child = new Shell(this.analysis, this.start, this.runner, this);
    const { source, exitsOnError, exportsAll, isForked, activeFunctions, activeAliases, folderStack } = this;
    Object.assign(child, { source, exitsOnError, exportsAll, isForked, activeFunctions, activeAliases, folderStack });
    child.isRepeating = this.isRepeating;
    child.descriptors = new Map(this.descriptors)
      .set(DESCRIPTOR.stdin, streams.stdin ?? this.stdin)
      .set(DESCRIPTOR.stdout, streams.stdout ?? this.stdout);
    return child;
  }

  get stdin(): Stream {
    return this.stream(DESCRIPTOR.stdin);
  }

  get stdout(): Stream {
    return this.stream(DESCRIPTOR.stdout);
  }

  stream(descriptor: number): Stream {
    return this.descriptors.get(descriptor) ?? this.analysis.terminal;
  }

  freeDescriptor(): number {
    let descriptor = FIRST_PICKED_DESCRIPTOR;
    while (this.descriptors.has(descriptor) && descriptor < MAX_DESCRIPTOR) descriptor++;
    return descriptor;
  }

  /** The outcome of a command that leaves the folder alone. */
  stay(): Outcome {
    return { ok: this.folders, failed: this.folders };
  }

  /** What a program started now would inherit. */
  context(): ProcessContext {
    const { cause, folders, depth, scope, start, descriptors } = this;
    const exported = (name: string): Value | undefined => {
      const variable = scope.get(name);
      // These two are in every environment already, so assigning to them is enough.
      if (!variable || !(variable.exported || name === 'HOME' || name === 'PATH')) return start.exported(name);
      return variable.alternatives.length === 1 ? variable.alternatives[0]?.[0] : unknown();
    };
    return { cause, folders, depth, dialect: 'bash', stdin: this.stdin, stdout: this.stdout, descriptors, exported };
  }

  invocation(name = 'bash', args: readonly Value[] = []): Invocation {
    return new Invocation(this.analysis, this.context(), name, args);
  }

  inherited(name: string): Value {
    return this.start.exported(name) ?? inheritedVariable(name, this.analysis.machine);
  }

  isInherited(name: string): boolean {
    return /^[a-z_]/i.test(name) && !this.scope.get(name) && !this.start.exported(name);
  }

  parameter(written: string): Alternatives {
    const name = this.scope.referent(written);
    if (name === 'PWD') return this.folders.map((folder) => [literal(folder)]);
    if (name === 'BASH_SOURCE') return this.parameter('0');
    const variable = this.scope.get(name);
    if (variable) return variable.alternatives;
    return [[NUMERIC_PARAMETERS.includes(name) ? literal(SOME_NAME) : this.inherited(name)]];
  }

  assign(name: string, value: Value): void {
    this.assignAll(name, [[value]]);
  }

  assignAll(written: string, alternatives: Alternatives): void {
    const name = this.scope.referent(written);
    const held = alternatives.map((values) => values.map((value) => asHeld(name, value)));
    for (const [value] of alternatives) if (value) this.analysis.assignments.push([name, value]);
    // The first value of a nameref names the variable that it stands for.
    const isReference = this.scope.get(name)?.isReference;
    this.scope.set(name, { alternatives: distinct(held), exported: this.exportsAll || undefined, isReference });
  }

  setArguments(args: readonly Value[]): void {
    this.scope.set('@', { alternatives: [args] });
  }

  substitute(script: ParsedScript | undefined, written: string): Value {
    this.analysis.spend(written.length * COSTS.reparsedCharacter);
    if (!script) return unknown();
    const stdout = new Pipe();
    this.runner.script(this.subshell({ stdout }), script);
    const output = trimNewlines(stdout.read());
    // `$(pwd)` prints one line for each folder that the shell may be in.
    return this.folders.length > 1 && PWD_SUBSTITUTION.test(written) ? unknown() : output;
  }

  substituteProcess(script: ParsedScript | undefined, operator: '<' | '>'): Value {
    const { files, effects } = this.analysis;
    // Each substitution needs a path of its own, or two would share their content.
    const path = `/dev/fd/${FIRST_PIPE_DESCRIPTOR + effects.length}${this.depth}${script?.pos}`;
    if (operator === '<') {
      files.noteWrite(path, this.substitute(script, ''));
      return literal(path);
    }
    files.noteWrite(path, EMPTY);
    this.consumers.push(() => {
      const stdin = new Pipe();
      stdin.write(files.writtenAt(path) ?? unknown());
      if (script) this.runner.script(this.subshell({ stdin }), script);
    });
    return literal(path);
  }

  runSubstitutions(node: SyntaxNode): void {
    forEachChild(node, (child) => {
      const runsCommands = 'script' in child;
      if (runsCommands) this.substitute(child.script, child.text);
      else this.runSubstitutions(child);
    });
  }

  expandAgain(text: Value): Value {
    const [expansion] = expansionOf(text);
    if (expansion) this.runner.text(this.subshell(), expansion);
    return text.text.includes('$') || expansion ? derivedFrom(text) : text;
  }

  evaluateArithmetic(expression: string): void {
    this.spend(expression.length);
    const pending = [expression];
    const seen = new Set<string>();
    for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
      for (const [name] of text.matchAll(VARIABLE_NAME)) {
        if (seen.size === seen.add(name).size) continue;
        for (const value of this.scope.get(name)?.alternatives.flat() ?? []) {
          this.spend(value.text.length);
          this.expandSubscript(value);
          pending.push(value.text);
        }
      }
    }
  }

  /** Wherever Bash takes text as a variable's name, it runs the substitutions in `name[…]`. */
  expandSubscript(name: Value): void {
    if (SUBSCRIPT.test(name.text)) this.expandAgain(name);
  }

  restoreOrigins(value: Value): Value {
    const { origins } = this.source;
    return origins.length === 0 || isKnown(value.text) ? value : concat([value, { text: '', origins }]);
  }

  spend(cost: number): void {
    this.analysis.spend(cost);
  }

  /** Code that cannot be reached is still judged, in the folders last known, so an empty list changes nothing. */
  continueIn(folders: readonly string[]): void {
    if (folders.length > 0) this.folders = folders;
  }

  /** Records a move to new folders, and returns the outcome of the `cd` that made it. */
  changeFolder(destinations: readonly Value[]): Outcome {
    const context = this.context();
    const { files } = this.analysis;
    const before = this.folders;
    const targets = destinations.flatMap((destination) => files.targets(destination, context));
    if (targets.length === 0) return this.stay();
    const ok = unite(targets.map(({ path }) => path));
    this.scope.set('OLDPWD', { alternatives: before.map((folder) => [literal(folder)]) });
    return { ok, failed: ok.every((path) => files.isFolder(path, context)) ? [] : before };
  }
}

/** One setting picked out of a secret file and kept in a variable is a loaded token, no longer the file. */
function asHeld(name: string, value: Value): Value {
  const picked = originOf(value, 'config', 'key');
  if (!picked?.narrowed) return value;
  const plain = withoutOrigins(value, picked.kind);
  return isSecretName(name) || picked.kind === 'key' ? withOrigin(plain, { kind: 'token', name }) : plain;
}

/** A substitution's output loses its trailing newlines. */
function trimNewlines(value: Value): Value {
  let end = value.text.length;
  while (value.text[end - 1] === '\n') end--;
  return withText(value, value.text.slice(0, end));
}
