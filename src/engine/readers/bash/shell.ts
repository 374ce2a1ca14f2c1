import { forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';
import type { Analysis, ProcessContext, Stream } from '../../interpreter/analysis.ts';
import type { Cause } from '../../interpreter/effect.ts';
import { inheritedVariable, SOME_NAME } from '../../interpreter/environment.ts';
import { unite } from '../../interpreter/folders.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { Pipe } from '../../interpreter/streams.ts';
import { concat, literal, originOf, unknown, type Value, withOrigin, withoutOrigins } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { isSecretName } from '../../redact/secret-names.ts';
import { trimNewlines, type WordSource } from './expand.ts';
import { distinct, Scope, type Source } from './scope.ts';

/** The folders that the shell may be in after a command, by its status. Both are empty when it does not return. */
export interface Outcome {
  readonly ok: readonly string[];
  readonly failed: readonly string[];
}

/** Runs parsed commands in a subshell, to its exit. It is handed in so that this file need not know the grammar. */
export type ScriptRunner = (shell: Shell, script: ParsedScript) => void;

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
  /** True inside a pipeline or background job, where a function that calls itself multiplies. */
  isForked = false;
  /** A finding in one stage of a pipeline quotes the whole of it, since the danger is often in the flow. */
  pipeline: { readonly stage: SyntaxNode; readonly text: string } | undefined;
  traps: Value[] = [];
  activeCalls: readonly string[] = [];
  locals = new Set<string>();
  /** The commands of `>(…)`, which wait for the command that feeds them. */
  readonly consumers: (() => void)[] = [];

  constructor(
    readonly analysis: Analysis,
    private readonly start: ProcessContext,
    readonly runScript: ScriptRunner,
    parent?: Shell,
  ) {
    this.scope = new Scope(parent?.scope);
    this.folders = parent?.folders ?? start.folders;
    this.cause = parent?.cause ?? start.cause;
    this.depth = (parent?.depth ?? start.depth) + 1;
    this.descriptors = parent?.descriptors ?? new Map([start.stdin, start.stdout, analysis.terminal].entries());
  }

  subshell(streams: { stdin?: Stream; stdout?: Stream } = {}): Shell {
    const child = new Shell(this.analysis, this.start, this.runScript, this);
    const { source, exitsOnError, exportsAll, isForked, activeCalls, folderStack } = this;
    Object.assign(child, { source, exitsOnError, exportsAll, isForked, activeCalls, folderStack });
    child.descriptors = new Map(this.descriptors)
      .set(0, streams.stdin ?? this.stream(0))
      .set(1, streams.stdout ?? this.stream(1));
    return child;
  }

  stream(descriptor: number): Stream {
    return this.descriptors.get(descriptor) ?? this.analysis.terminal;
  }

  /** The outcome of a command that leaves the folder alone. */
  stay(): Outcome {
    return { ok: this.folders, failed: this.folders };
  }

  /** What a program started now would inherit. */
  context(): ProcessContext {
    const { cause, folders, depth, scope, start } = this;
    const exported = (name: string): Value | undefined => {
      const variable = scope.get(name);
      if (!variable?.exported && !(variable && name === 'HOME')) return start.exported(name);
      return variable.alternatives.length === 1 ? variable.alternatives[0]?.[0] : unknown();
    };
    return { cause, folders, depth, dialect: 'bash', stdin: this.stream(0), stdout: this.stream(1), exported };
  }

  invocation(name = 'bash', args: readonly Value[] = []): Invocation {
    return new Invocation(this.analysis, this.context(), name, args);
  }

  inherited(name: string): Value {
    return this.start.exported(name) ?? inheritedVariable(name, this.analysis.machine);
  }

  parameter(name: string): readonly (readonly Value[])[] {
    if (name === 'PWD') return this.folders.map((folder) => [literal(folder)]);
    if (name === 'BASH_SOURCE') return this.parameter('0');
    const variable = this.scope.get(name);
    if (variable) return variable.alternatives;
    return [[/^[$!?#]$/.test(name) ? literal(SOME_NAME) : this.inherited(name)]];
  }

  assign(name: string, value: Value): void {
    this.assignAll(name, [[value]]);
  }

  assignAll(name: string, alternatives: readonly (readonly Value[])[]): void {
    const held = alternatives.map((values) => values.map((value) => asHeld(name, value)));
    this.scope.set(name, { alternatives: distinct(held), exported: this.exportsAll || undefined });
  }

  setArguments(args: readonly Value[]): void {
    this.scope.set('@', { alternatives: [args] });
  }

  substitute(script: ParsedScript | undefined, written: string): Value {
    // The parser reads a substitution's text again at each level of nesting.
    this.analysis.spend(written.length * 12);
    if (!script) return unknown();
    const stdout = new Pipe();
    this.runScript(this.subshell({ stdout }), script);
    const output = trimNewlines(stdout.read());
    // `$(pwd)` prints one line for each folder that the shell may be in.
    return this.folders.length > 1 && /^(?:\$\(|`)pwd\b/.test(written) ? unknown() : output;
  }

  substituteProcess(script: ParsedScript | undefined, operator: '<' | '>'): Value {
    const { files, effects } = this.analysis;
    const path = `/dev/fd/${100 + effects.length}${this.depth}${script?.pos}`;
    if (operator === '<') {
      files.noteWrite(path, this.substitute(script, ''), false);
      return literal(path);
    }
    files.noteWrite(path, literal(''), false);
    this.consumers.push(() => {
      const stdin = new Pipe();
      stdin.write(files.writtenAt(path) ?? unknown());
      if (script) this.runScript(this.subshell({ stdin }), script);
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

  restoreOrigins(value: Value): Value {
    const { origins } = this.source;
    return origins.length === 0 || isKnown(value.text) ? value : concat([value, { text: '', origins }]);
  }

  spend(characters: number): void {
    this.analysis.spend(characters);
  }

  /** Records a move to new folders, and returns the outcome of the `cd` that made it. */
  changeFolder(destinations: readonly Value[]): Outcome {
    const context = this.context();
    const { files } = this.analysis;
    const before = this.folders;
    const targets = destinations.flatMap((destination) => files.targets(destination, context, true));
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
