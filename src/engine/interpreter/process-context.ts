import type { Dialect } from '../../model/tool-call.ts';
import type { Cause } from './effect.ts';
import type { Stream } from './streams.ts';
import type { Value } from './value.ts';

/** Everything that a command inherits from whatever started it. */
export interface ProcessContext {
  readonly cause: Cause;
  /** Every folder that it may start in. */
  readonly folders: readonly string[];
  readonly dialect: Dialect;
  readonly depth: number;
  readonly stdin: Stream;
  readonly stdout: Stream;
  /** The files that a shell holds open, by number. */
  readonly descriptors?: ReadonlyMap<number, Stream>;
  /** An environment variable that the call itself has set. */
  exported(name: string): Value | undefined;
}
