import { MAX_CALL_BYTES, MAX_CALL_FILES } from '../../model/checkpoint.ts';

const MEGABYTE = 1024 * 1024;

interface TalliedFile {
  readonly path: string;
  readonly bytes: number;
  /** Whether a copy would be needed. It may ask git. */
  needsCopy(): boolean;
}

export interface Excess {
  readonly limit: string;
  readonly largest: string;
}

/** Adds up the files that one call destroys, to tell when they are too much to save. */
export class SizeTally {
  private readonly seen = new Set<string>();
  private readonly unchecked: TalliedFile[] = [];
  private count = 0;
  private bytes = 0;
  private largest: TalliedFile | undefined;

  add(file: TalliedFile): void {
    if (this.seen.has(file.path)) return;
    this.seen.add(file.path);
    this.unchecked.push(file);
    this.count++;
    this.bytes += file.bytes;
  }

  /** Files are checked only once all of them together pass a limit. */
  excess(): Excess | undefined {
    if (!this.limitPassed()) return undefined;
    for (const file of this.unchecked.splice(0)) {
      if (!file.needsCopy()) {
        this.count--;
        this.bytes -= file.bytes;
      } else if (!this.largest || file.bytes > this.largest.bytes) {
        this.largest = file;
      }
    }
    const limit = this.limitPassed();
    return limit && this.largest ? { limit, largest: this.largest.path } : undefined;
  }

  private limitPassed(): string | undefined {
    if (this.bytes > MAX_CALL_BYTES) return `${MAX_CALL_BYTES / MEGABYTE} MB`;
    return this.count > MAX_CALL_FILES ? `${MAX_CALL_FILES} files` : undefined;
  }
}
