import type { Cause } from './effect.ts';
import { concat, EMPTY, type Value } from './value.ts';

/** Standard input or output, or an open file. */
export interface Stream {
  read(): Value;
  write(value: Value, cause: Cause): void;
}

export const NULL_STREAM: Stream = sourceOf(EMPTY);

/** A stream that always reads as the given value. */
export function sourceOf(value: Value): Stream {
  return { read: () => value, write: () => undefined };
}

/** Holds what one command prints for the next to read. */
export class Pipe implements Stream {
  private content = EMPTY;

  read(): Value {
    return this.content;
  }

  write(value: Value): void {
    this.content = concat([this.content, value]);
  }
}
