import { existsSync, readdirSync, readFileSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { isJsonObject } from '../model/json.ts';
import { FORMAT_VERSION } from '../model/records.ts';
import { unlessMissing, writeAtomically } from '../system/files.ts';

/** A folder of small JSON documents, one to a file, so that any number of processes can add and remove them at once. */
export class Documents<T extends object> {
  constructor(private readonly folder: string) {}

  get(name: string): T | undefined {
    const path = this.pathOf(name);
    const text = unlessMissing(() => readFileSync(path, 'utf8'));
    if (text === undefined) return undefined;
    const document = parseIfJson(text);
    if (!isJsonObject(document)) throw new UserError(`${path} is damaged. Delete it to go on.`);
    if (document.v !== FORMAT_VERSION) throw new UserError(`${path} is from a newer hol-guard. Upgrade to read it.`);
    return document as T;
  }

  all(): T[] {
    const files = existsSync(this.folder) ? readdirSync(this.folder).filter((file) => file.endsWith('.json')) : [];
    return files.flatMap((file) => this.get(file.slice(0, -'.json'.length)) ?? []);
  }

  put(name: string, document: T): void {
    writeAtomically(this.pathOf(name), JSON.stringify({ v: FORMAT_VERSION, ...document }));
  }

  /** Of several processes that remove the same document, exactly one gets true. */
  remove(name: string): boolean {
    const removeFile = (): boolean => {
      unlinkSync(this.pathOf(name));
      return true;
    };
    return unlessMissing(removeFile) ?? false;
  }

  private pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}

/** The one item whose id starts with what the user typed. */
export function byIdPrefix<T extends { readonly id: string }>(items: readonly T[], prefix: string, noun: string): T {
  const [item, another] = prefix === '' ? [] : items.filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (another) throw new UserError(`More than one ${noun} starts with "${prefix}". Give more of the id.`, 'usage');
  if (!item) throw new UserError(`No ${noun} has the id "${prefix}".`, 'not-found');
  return item;
}
