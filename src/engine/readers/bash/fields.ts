import type { Value } from '../../interpreter/value.ts';
import { concat } from '../../interpreter/value.ts';
import { hasWildcard } from '../../paths/glob.ts';
import { isKnown } from '../../paths/resolve.ts';

/** Collects the fields of one word. */
export class Fields {
  readonly finished: Value[] = [];
  private current: Value | undefined;

  add(value: Value): void {
    this.current = this.current ? concat([this.current, value]) : value;
  }

  /** Adds the result of an unquoted expansion, which the shell splits and globs. */
  addSplit(value: Value, separators: RegExp): void {
    for (const [index, piece] of value.text.split(separators).entries()) {
      if (index > 0) this.end();
      if (piece !== '') this.add({ ...value, text: piece, glob: hasWildcard(piece) });
    }
  }

  end(): void {
    if (this.current) this.finished.push(this.current);
    this.current = undefined;
  }
}

/** What splits fields, given the value of `IFS`. */
export function fieldSeparators(characters = ' \t\n'): RegExp {
  if (!isKnown(characters) || characters === ' \t\n') return /[ \t\n]+/;
  return new RegExp(`[${characters.replace(/[\\\]^-]/g, '\\$&')}]+`);
}
