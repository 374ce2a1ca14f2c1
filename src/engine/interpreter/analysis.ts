import type { Dialect, Language } from '../../model/tool-call.ts';
import type { Machine } from '../paths/machine.ts';
import type { Cause, Effect, UncausedEffect } from './effect.ts';
import { type Disk, Files } from './files.ts';
import { holdsSecret, unknown, type Value } from './value.ts';

/** Limits are counts, so that one input always gets one verdict. */
export const LIMITS = {
  commandCharacters: 4 * 1024 * 1024,
  /** Work on text, in all. Copying a character counts as one; parsing or resolving it counts as several. */
  characters: 24 * 1024 * 1024,
  steps: 10_000,
  nesting: 100,
  scripts: 24,
} as const;

export class LimitReached extends Error {}

export interface Stream {
  read(): Value;
  write(value: Value, cause: Cause): void;
}

/** Everything that a command inherits from whatever started it. */
export interface ProcessContext {
  readonly cause: Cause;
  /** Every folder that it may start in. */
  readonly folders: readonly string[];
  readonly dialect: Dialect;
  readonly depth: number;
  readonly stdin: Stream;
  readonly stdout: Stream;
  /** An environment variable that the call itself has set. */
  exported(name: string): Value | undefined;
}

/** The readers call one another through this, since any of them can nest any other. */
export interface Readers {
  shell(analysis: Analysis, context: ProcessContext, text: Value, args: readonly Value[]): void;
  code(analysis: Analysis, context: ProcessContext, language: Language, code: Value, args: readonly Value[]): void;
  program(analysis: Analysis, context: ProcessContext, argv: readonly Value[]): void;
}

/** The state of reading one tool call: the effects so far, the files it has touched, and the work left to spend. */
export class Analysis {
  readonly effects: Effect[] = [];
  readonly files: Files;
  /** What a person or the model sees. */
  readonly terminal: Stream = {
    read: () => unknown(),
    write: (content, cause) => {
      if (holdsSecret(content)) this.emit({ kind: 'show', content }, cause);
    },
  };
  private spent = { characters: 0, steps: 0 };
  private scriptsRead = 0;

  constructor(
    readonly machine: Machine,
    disk: Disk | undefined,
    readonly readers: Readers,
  ) {
    this.files = new Files(machine, disk, (characters) => this.spend(characters));
  }

  emit<Kind extends UncausedEffect>(change: Kind, cause: Cause): Kind {
    const effect = Object.assign(change, { cause });
    this.effects.push(effect);
    return effect;
  }

  /** Counts one step of work at the given depth of nesting. */
  step(depth: number): void {
    this.checkDepth(depth);
    if (++this.spent.steps > LIMITS.steps) throw new LimitReached(`it takes more than ${LIMITS.steps} steps`);
  }

  checkDepth(depth: number): void {
    if (depth > LIMITS.nesting) throw new LimitReached(`it nests more than ${LIMITS.nesting} levels deep`);
  }

  spend(characters: number): void {
    this.spent.characters += characters;
    if (this.spent.characters > LIMITS.characters) throw new LimitReached('it expands to too much text');
  }

  /** Turns a limit reached inside `read` into an effect, keeping all that was found before it. */
  withinLimits(cause: Cause, read: () => void): void {
    try {
      read();
    } catch (error) {
      // A RangeError is the stack running out on nesting that a parser does not bound.
      if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
      const detail = error instanceof LimitReached ? error.message : 'it nests too deeply';
      this.emit({ kind: 'operation', operation: 'run.too-complex', detail }, cause);
    }
  }

  /** A script on disk gets an allowance of its own, so that a project's long script cannot use up the call's. */
  withinScript(cause: Cause, read: () => void): void {
    const outer = this.spent;
    this.spent = { characters: LIMITS.characters * 0.75, steps: LIMITS.steps * 0.6 };
    this.withinLimits(cause, () => {
      if (++this.scriptsRead > LIMITS.scripts) throw new LimitReached(`it runs more than ${LIMITS.scripts} scripts`);
      read();
    });
    this.spent = outer;
  }
}
