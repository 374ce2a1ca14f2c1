import { MASK } from '../../model/mask.ts';
import { type Redactor, tagOf } from './redactor.ts';

/** Puts a file's own values back in the place of their masks. It is used only for text bound for that same file. */
export class Restorer {
  private readonly valuesByTag = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(
    private readonly redactor: Redactor,
    private readonly original: string,
  ) {
    for (const { start, end, kind } of redactor.spans(original)) {
      const value = original.slice(start, end);
      this.valuesByTag.set(tagOf(redactor.mask(kind, value)), value);
    }
  }

  /** A mask that is not of one of the file's values stays as it is. */
  restore(text: string): string {
    return text.replace(MASK, (mask, tag: string) => {
      const value = this.original.includes(mask) ? undefined : this.valuesByTag.get(tag);
      if (value !== undefined) this.used.add(value);
      return value ?? mask;
    });
  }

  /** False if reading the new text would show a value that reading the old one did not. */
  staysMasked(result: string): boolean {
    const before = this.redactor.text(this.original);
    const after = this.redactor.text(result);
    return [...this.used].every((value) => occurrences(value, after) <= occurrences(value, before));
  }
}

function occurrences(value: string, text: string): number {
  return text.split(value).length - 1;
}
