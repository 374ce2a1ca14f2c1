import type { Function as FunctionNode } from 'unbash';
import { MAX_ALTERNATIVES } from '../../interpreter/folders.ts';
import { type Origin, unknown, type Value } from '../../interpreter/value.ts';

/** Every value that a variable may hold; each is a list, as any variable can be an array. */
export type Alternatives = readonly (readonly Value[])[];

/** Holds the place of an array's member that was unset, since the others keep their indices. */
export const UNSET_MEMBER: Value = { text: '', origins: [] };

/** Bash itself follows no longer a chain of namerefs. */
const MAX_REFERENCES = 8;

interface Variable {
  readonly alternatives: Alternatives;
  readonly exported?: boolean;
  /** Set by `declare -n`: the value is the name of the variable that is meant. */
  readonly isReference?: boolean;
}

/** The text being run, and where its unknown parts came from. */
export interface Source {
  readonly text: string;
  readonly origins: readonly Origin[];
}

export interface ShellFunction {
  readonly node: FunctionNode;
  readonly source: Source;
}

export function scalar(value: Value): Variable {
  return { alternatives: [[value]] };
}

/** A map that can be forked cheaply: a child holds only its own changes. */
class Layer<T> {
  readonly own = new Map<string, T>();

  constructor(private readonly parent?: Layer<T>) {}

  get(name: string): T | undefined {
    return this.own.get(name) ?? this.parent?.get(name);
  }
}

/** The names that a shell knows. A branch or subshell works in a fork. */
export class Scope {
  private readonly variables: Layer<Variable>;
  readonly functions: Layer<ShellFunction>;
  readonly aliases: Layer<Value>;

  constructor(parent?: Scope) {
    this.variables = new Layer(parent?.variables);
    this.functions = new Layer(parent?.functions);
    this.aliases = new Layer(parent?.aliases);
  }

  get(name: string): Variable | undefined {
    return this.variables.get(name);
  }

  /** The variable that a name stands for, which is another only for a nameref. */
  referent(name: string): string {
    let referent = name;
    for (let followed = 0; followed < MAX_REFERENCES; followed++) {
      const variable = this.get(referent);
      const next = variable?.isReference ? variable.alternatives[0]?.[0]?.text : undefined;
      if (!next) break;
      referent = next;
    }
    return referent;
  }

  set(name: string, variable: Variable): void {
    this.variables.own.set(name, { ...variable, exported: variable.exported ?? this.get(name)?.exported });
  }

  /** Takes over what a function did in its fork, except to its local variables. */
  adopt(fork: Scope, locals: ReadonlySet<string>): void {
    for (const [name, variable] of fork.variables.own) {
      if (!locals.has(name)) this.variables.own.set(name, variable);
    }
    this.adoptDefinitions(fork);
  }

  /**
   * Joins forks of which exactly one ran. `inherited` gives the value of a variable that a fork left unset; when it
   * returns nothing, such forks are not counted.
   */
  join(forks: readonly Scope[], inherited: (name: string) => Value | undefined): void {
    const names = new Set(forks.flatMap((fork) => [...fork.variables.own.keys()]));
    for (const name of names) {
      const outside = inherited(name);
      const held = forks.flatMap((fork) => fork.get(name) ?? (outside ? [scalar(outside)] : []));
      const alternatives = distinct(held.flatMap((variable) => variable.alternatives));
      this.variables.own.set(name, {
        alternatives,
        exported: held.some(({ exported }) => exported),
        isReference: held.find(({ isReference }) => isReference)?.isReference,
      });
    }
    for (const fork of forks) this.adoptDefinitions(fork);
  }

  private adoptDefinitions(fork: Scope): void {
    for (const [name, node] of fork.functions.own) this.functions.own.set(name, node);
    for (const [name, text] of fork.aliases.own) this.aliases.own.set(name, text);
  }
}

/** Drops repeats. Past the limit, the rest count as one unknown value. */
export function distinct(alternatives: Alternatives): Alternatives {
  const isSame = (one: readonly Value[], other: readonly Value[]): boolean =>
    one.length === other.length &&
    one.every((value, at) => value.text === other[at]?.text && value.origins.length === other[at]?.origins.length);
  const kept: (readonly Value[])[] = [];
  for (const list of alternatives) {
    if (kept.some((other) => other === list || isSame(other, list))) continue;
    if (kept.length === MAX_ALTERNATIVES) return [...kept.slice(0, -1), [unknown()]];
    kept.push(list);
  }
  return kept;
}
