import { MASK } from '../../model/mask.ts';
import type { Redactor } from './redactor.ts';

/** Puts a file's own values back in the place of their masks. It is used only for text bound for that same file. */
export class Restorer {
  private readonly values = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(
    private readonly redactor: Redactor,
    private readonly original: string,
  ) {
    for (const { start, end, kind } of redactor.spans(original)) {
      this.values.set(tagIn(redactor.mask(kind, original.slice(start, end))), original.slice(start, end));
    }
  }

  /** A mask that is not of one of the file's values stays as it is. */
  restore(text: string): string {
    return text.replace(MASK, (mask) => {
      const value = this.original.includes(mask) ? undefined : this.values.get(tagIn(mask));
      if (value !== undefined) this.used.add(value);
      return value ?? mask;
    });
  }

  /** False if reading the new text would show a value that reading the old one did not. */
  staysMasked(result: string): boolean {
    const [before, after] = [this.redactor.text(this.original), this.redactor.text(result)];
    return [...this.used].every((value) => after.split(value).length <= before.split(value).length);
  }
}

function tagIn(mask: string): string {
  return mask.slice(mask.lastIndexOf(':') + 1, -1);
}
