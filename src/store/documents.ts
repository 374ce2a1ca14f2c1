import { readFileSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import type * as z from 'zod/mini';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { FORMAT_VERSION, isFromLaterFormat } from '../model/records.ts';
import type { Collection } from '../model/stores.ts';
import { writeAtomically } from '../system/atomic-write.ts';
import { namesIn, unlessMissing } from '../system/files.ts';

const EXTENSION = '.json';

/** A folder of small JSON documents, one to a file. */
export class Documents<Item extends object> implements Collection<Item> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodMiniType<Item>,
  ) {}

  get(name: string): Item | undefined {
    const path = this.pathOf(name);
    const text = unlessMissing(() => readFileSync(path, 'utf8'));
    if (text === undefined) return undefined;
    const document = parseIfJson(text);
    if (isFromLaterFormat(document)) throw new UserError(`${path} is from a newer hol-guard. Upgrade to read it.`);
    const { data } = this.schema.safeParse(document);
    if (!data) throw new UserError(`${path} is damaged. Delete it to go on.`);
    return data;
  }

  all(): Item[] {
    const files = namesIn(this.folder).filter((file) => file.endsWith(EXTENSION));
    return files.flatMap((file) => this.get(basename(file, EXTENSION)) ?? []);
  }

  put(name: string, item: Item): void {
    writeAtomically(this.pathOf(name), JSON.stringify({ v: FORMAT_VERSION, ...item }));
  }

  remove(name: string): boolean {
    const removeFile = (): boolean => {
      unlinkSync(this.pathOf(name));
      return true;
    };
    return unlessMissing(removeFile) ?? false;
  }

  private pathOf(name: string): string {
    return join(this.folder, name + EXTENSION);
  }
}
