import type { SecretCopyStore } from '../model/stores.ts';
import { DAY_MS } from '../model/time.ts';
import { writeAtomically } from '../system/atomic-write.ts';
import { readIfPresent } from '../system/files.ts';

/** The guard does not see a copy being cleaned by hand, so it forgets one after a day. */
const REMEMBERED_MS = DAY_MS;
const MOST_REMEMBERED = 200;

interface SecretCopy {
  readonly time: number;
  readonly path: string;
}

/** A line for each copy: the time in milliseconds, a space and the path. */
export class SecretCopyFile implements SecretCopyStore {
  constructor(private readonly file: string) {}

  all(): string[] {
    return this.read().map(({ path }) => path);
  }

  update(added: readonly string[], removed: readonly string[]): void {
    const kept = this.read().filter(({ path }) => !added.includes(path) && !removed.includes(path));
    const copies = [...kept, ...added.map((path) => ({ time: Date.now(), path }))].slice(-MOST_REMEMBERED);
    writeAtomically(this.file, copies.map(({ time, path }) => `${time} ${path}\n`).join(''));
  }

  private read(): SecretCopy[] {
    const lines = readIfPresent(this.file)?.split('\n') ?? [];
    const copies = lines.map((line) => ({ time: Number.parseInt(line, 10), path: line.slice(line.indexOf(' ') + 1) }));
    return copies.filter(({ time }) => Date.now() - time < REMEMBERED_MS);
  }
}
