import type { Stream } from './analysis.ts';
import { concat, EMPTY, type Value } from './value.ts';

export const NULL_STREAM: Stream = sourceOf(EMPTY);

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
