import { anyOf } from '../alternatives.ts';
import type { CodeValue } from '../code-value.ts';
import type { Reach } from '../syntax/tree.ts';

/** A scope's variables, or an object's fields. */
export type Slots = Map<string, CodeValue>;

export class Scope {
  readonly variables: Slots = new Map();
  /** The names that Python's `global` and `nonlocal` leave to the scopes outside. */
  readonly outerNames = new Set<string>();

  constructor(
    readonly kind: 'block' | 'function' | 'class',
    readonly parent?: Scope,
  ) {}

  lookUp(name: string): CodeValue | undefined {
    return this.declaring(name).variables.get(name);
  }

  /** The variables among which an assignment puts a name. */
  slotsFor(name: string, reach: Reach): Slots {
    if (reach === 'declared') return this.declaring(name).variables;
    let scope: Scope = this;
    while (reach === 'function' && scope.kind === 'block' && scope.parent) scope = scope.parent;
    return (scope.outerNames.has(name) ? scope.declaring(name) : scope).variables;
  }

  /** The nearest scope that has the name, or else the outermost. */
  private declaring(name: string): Scope {
    let scope: Scope = this;
    while (scope.parent && !scope.variables.has(name)) scope = scope.parent;
    return scope;
  }
}

type Changes<Held> = Map<Slots, Map<string, Held>>;

/** Makes every assignment, so that each branch can start from the same state, and their results can be joined. */
export class Memory {
  /** What the branch that is running has overwritten. */
  private overwritten: Changes<CodeValue | undefined> | undefined;

  constructor(private readonly count: (assignments: number) => void) {}

  set(slots: Slots, name: string, value: CodeValue): void {
    const before = this.overwritten && changesTo(this.overwritten, slots);
    if (before && !before.has(name)) before.set(name, slots.get(name));
    slots.set(name, value);
  }

  /** Runs each option. Afterwards a variable may hold what any of them left in it. */
  branch(options: readonly (() => CodeValue)[]): CodeValue {
    const outer = this.overwritten;
    const outcomes: Changes<CodeValue[]> = new Map();
    const results = options.map((run) => {
      const overwritten: Changes<CodeValue | undefined> = new Map();
      this.overwritten = overwritten;
      const result = run();
      for (const [slots, before] of overwritten) rewind(slots, before, changesTo(outcomes, slots));
      return result;
    });
    this.overwritten = outer;
    for (const [slots, byName] of outcomes) {
      for (const [name, values] of byName) {
        const unchanged = values.length < options.length ? slots.get(name) : undefined;
        const joined = anyOf(unchanged ? [...values, unchanged] : values);
        this.count(joined.possibilities?.length ?? 1);
        this.set(slots, name, joined);
      }
    }
    return anyOf(results);
  }
}

function changesTo<Held>(changes: Changes<Held>, slots: Slots): Map<string, Held> {
  const found = changes.get(slots) ?? new Map<string, Held>();
  changes.set(slots, found);
  return found;
}

/**
 * Puts back what a branch overwrote, and notes what it left. A name that it made stays, since a function that
 * outlives the branch may need it.
 */
function rewind(slots: Slots, before: Map<string, CodeValue | undefined>, outcomes: Map<string, CodeValue[]>): void {
  for (const [name, old] of before) {
    const left = slots.get(name);
    const values = outcomes.get(name) ?? [];
    if (left) values.push(left);
    outcomes.set(name, values);
    if (old) slots.set(name, old);
  }
}
