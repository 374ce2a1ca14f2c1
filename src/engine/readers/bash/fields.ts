import { TOKEN_NAME_SEPARATOR } from '../../interpreter/environment.ts';
import type { Value } from '../../interpreter/value.ts';
import { concat, originOf, withOrigin } from '../../interpreter/value.ts';
import { hasWildcard } from '../../paths/glob.ts';
import { isKnown } from '../../paths/resolve.ts';

const MAX_TOKEN_NAMES_LENGTH = 512;

/** Collects the fields of one word. */
export class Fields {
  readonly finished: Value[] = [];
  private current: Value | undefined;

  add(value: Value): void {
    this.current = this.current ? joined(this.current, value) : value;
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

/** A value has one origin of each kind, so that of a word with several tokens names them all. */
function joined(start: Value, end: Value): Value {
  const word = concat([start, end]);
  const [held, added] = [originOf(start, 'token'), originOf(end, 'token')];
  if (!held || !added || held.name.length > MAX_TOKEN_NAMES_LENGTH) return word;
  const names = new Set([held, added].flatMap(({ name }) => name.split(TOKEN_NAME_SEPARATOR)));
  return withOrigin(word, { ...held, name: [...names].join(TOKEN_NAME_SEPARATOR) });
}

/** What splits fields, given the value of `IFS`. */
export function fieldSeparators(characters = ' \t\n'): RegExp {
  if (!isKnown(characters) || characters === ' \t\n') return /[ \t\n]+/;
  return new RegExp(`[${characters.replace(/[\\\]^-]/g, '\\$&')}]+`);
}
