import { readFileSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type * as z from 'zod/mini';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { FORMAT_VERSION, isFromLaterFormat } from '../model/records.ts';
import type { Collection } from '../model/stores.ts';
import { writeAtomically } from '../system/atomic-write.ts';
import { doneUnlessMissing, namesIn, unlessMissing } from '../system/files.ts';
import { TakenFiles } from './taken.ts';

const EXTENSION = '.json';

/** A folder of small JSON documents, one to a file. */
export class Documents<Item extends object> implements Collection<Item> {
  constructor(
    private readonly folder: string,
    private readonly schema: () => z.ZodMiniType<Item>,
    private readonly taken = new TakenFiles(folder),
  ) {}

  get(name: string): Item | undefined {
    const path = this.pathOf(name);
    const text = unlessMissing(() => readFileSync(path, 'utf8'));
    return text === undefined ? undefined : this.parse(text, path);
  }

  all(): Item[] {
    const files = namesIn(this.folder).filter((file) => file.endsWith(EXTENSION));
    return files.flatMap((file) => this.get(basename(file, EXTENSION)) ?? []);
  }

  put(name: string, item: Item): void {
    writeAtomically(this.pathOf(name), JSON.stringify({ v: FORMAT_VERSION, ...item }));
  }

  remove(name: string): boolean {
    return doneUnlessMissing(() => unlinkSync(this.pathOf(name)));
  }

  take(name: string): Item | undefined {
    // This throws for a document that cannot be read, which must stay where it is.
    this.get(name);
    const text = this.taken.take(this.pathOf(name));
    return text === undefined ? undefined : this.parse(text, this.pathOf(name));
  }

  private parse(text: string, path: string): Item {
    const document = parseIfJson(text);
    if (isFromLaterFormat(document)) throw new UserError(`${path} is from a newer hol-guard. Upgrade to read it.`);
    const { data } = this.schema().safeParse(document);
    if (!data) throw new UserError(`${path} is damaged. Delete it to go on.`);
    return data;
  }

  private pathOf(name: string): string {
    return join(this.folder, name + EXTENSION);
  }
}
