import type { Analysis } from '../../interpreter/analysis.ts';
import type { Cause } from '../../interpreter/effect.ts';
import { inheritedVariable, SOME_NAME } from '../../interpreter/environment.ts';
import { unite } from '../../interpreter/folders.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import { literal, type Origin, unknown, unknownFrom, type Value } from '../../interpreter/value.ts';
import { childOf, parentOf } from '../../paths/resolve.ts';
import { type Data, dataOf, either, gathered, NOTHING, textData, textOf } from './data.ts';
import type { ScriptBlock } from './syntax/tree.ts';

/** Assigning to one of these fails, and the script goes on with the real value. */
const READ_ONLY = ['home', 'pid', 'host', 'pshome', 'true', 'false', 'null'];
const SCOPE_PREFIX = /^(?:global|script|local|private|using|variable):/;
const OUTERMOST_SCOPE_PREFIX = /^(?:global|script):/i;

/** What cmdlets need and methods need of the reader; it is handed in because the reader also runs them. */
export interface Runner {
  /** Runs a block in the current scope, with `$_` set if an item is given. */
  block(block: ScriptBlock, item?: Data): Data;
  /** Runs a block as a function, on arguments without names. */
  invoke(block: ScriptBlock, args: readonly Data[]): Data;
  /** Runs every overload of a method, if the script itself defines it for the object's class. */
  method(target: Data, name: string, args: readonly Data[]): Data | undefined;
  /** Runs text in the current scope, as `Invoke-Expression` does. */
  text(text: Value): Data;
}

/** The state of one PowerShell process. */
export class Session {
  folders: readonly string[];
  /** Where the last `Set-Location` leads if it succeeds, for a following `&&`. */
  foldersOnSuccess: readonly string[] | undefined;
  readonly folderStack: (readonly string[])[] = [];
  cause: Cause;
  depth: number;
  /** Where the unknown parts of text from an outer shell came from. */
  outerOrigins: readonly Origin[] = [];
  hasSocket = false;
  readonly functions = new Map<string, ScriptBlock>();
  /** The overloads of each method, by `class::method` in lower case. */
  readonly methods = new Map<string, ScriptBlock[]>();
  readonly aliases = new Map<string, string>();
  /** The innermost scope is last. */
  private readonly scopes = [new Map<string, Data>()];

  constructor(
    readonly analysis: Analysis,
    private readonly start: ProcessContext,
  ) {
    this.folders = start.folders;
    this.cause = start.cause;
    this.depth = start.depth + 1;
  }

  context(): ProcessContext {
    const { cause, folders, depth, start } = this;
    const exported = (name: string): Value | undefined =>
      this.assigned(`env:${name.toLowerCase()}`)?.values[0] ?? start.exported(name);
    return { ...start, cause, folders, depth, dialect: 'powershell', exported };
  }

  invocation(name = 'powershell', args: readonly Value[] = []): Invocation {
    return new Invocation(this.analysis, this.context(), name, args);
  }

  get(written: string): Data {
    const name = plainName(written);
    const assigned = this.assigned(name);
    if (assigned) return assigned;
    const block = name.startsWith('function:') ? this.functions.get(name.slice('function:'.length)) : undefined;
    if (block) return { ...textData(block.text), block };
    if (!name.startsWith('env:')) return this.automatic(name);
    const variable = written.slice('env:'.length).toUpperCase();
    return dataOf(this.start.exported(variable) ?? inheritedVariable(variable, this.analysis.machine));
  }

  set(written: string, data: Data): void {
    const name = plainName(written);
    if (name.startsWith('function:') && data.block) this.functions.set(name.slice('function:'.length), data.block);
    if (name.startsWith('alias:')) this.aliases.set(name.slice('alias:'.length), textOf(data).text);
    const isShared = name.startsWith('env:') || OUTERMOST_SCOPE_PREFIX.test(written);
    const scope = isShared ? this.scopes[0] : this.scopes.at(-1);
    if (!READ_ONLY.includes(name)) scope?.set(name, data);
    if (data.values[0]) this.analysis.assignments.push([name, data.values[0]]);
  }

  /** Runs a function's body, whose variables go when it ends. */
  inNewScope<T>(run: (variables: ReadonlyMap<string, Data>) => T): T {
    const variables = new Map<string, Data>();
    this.scopes.push(variables);
    try {
      return run(variables);
    } finally {
      this.scopes.pop();
    }
  }

  /** Runs each branch from the same state, and leaves any state that one of them could have left. */
  inBranches(branches: readonly (() => Data)[]): Data {
    const before = this.folders;
    const results = branches.map((run) => {
      this.folders = before;
      return this.inNewScope((changes) => ({ output: run(), changes, folders: this.folders }));
    });
    for (const name of new Set(results.flatMap(({ changes }) => [...changes.keys()]))) {
      this.set(name, either(results.map(({ changes }) => changes.get(name) ?? this.get(name))));
    }
    this.folders = unite(...results.map(({ folders }) => folders));
    return { ...gathered(results.map(({ output }) => output)), isChoice: true };
  }

  /** A failed `Set-Location` does not end the script, unless it was told to. */
  changeFolder(destinations: readonly Value[], errorAction: Value): void {
    const context = this.context();
    const { files } = this.analysis;
    const reached = destinations.flatMap((destination) => files.targets(destination, context)).map(({ path }) => path);
    if (reached.length === 0) return;
    const actions = [errorAction, textOf(this.get('ErrorActionPreference'))];
    const stopsOnError = actions.some(({ text }) => text.toLowerCase() === 'stop');
    const isSure = stopsOnError || reached.every((path) => files.isFolder(path, context));
    this.foldersOnSuccess = unite(reached);
    this.folders = isSure ? unite(reached) : unite(reached, this.folders);
  }

  /** Returns what the socket receives, and notes that text run from now on may have come from it. */
  openSocket(): Data {
    this.hasSocket = true;
    return dataOf(unknownFrom('socket', 'a socket'));
  }

  private assigned(name: string): Data | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  /** A variable that PowerShell itself sets. */
  private automatic(name: string): Data {
    const { home, platform } = this.analysis.machine;
    switch (name) {
      case 'home':
        return textData(home);
      case 'pwd':
        return { values: this.folders.map(literal), isChoice: true };
      case 'profile': {
        const folder = platform === 'windows' ? 'Documents/PowerShell' : '.config/powershell';
        return textData(childOf(home, `${folder}/profile.ps1`));
      }
      case 'pshome':
        return textData('C:/Windows/System32/WindowsPowerShell/v1.0');
      case 'shellid':
        return textData('Microsoft.PowerShell');
      case 'psscriptroot':
        return dataOf(this.cause.script ? literal(parentOf(this.cause.script.path)) : unknown());
      case 'pid':
      case 'lastexitcode':
        return textData(SOME_NAME);
      case 'true':
      case 'false':
        return textData(name);
      case 'null':
        return NOTHING;
      default:
        return dataOf(unknown());
    }
  }
}

function plainName(written: string): string {
  const name = written.toLowerCase().replace(SCOPE_PREFIX, '');
  return name === 'psitem' ? '_' : name;
}
