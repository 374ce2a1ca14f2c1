import type { JsonObject } from '../model/json.ts';
import { readIfPresent } from '../system/files.ts';

/** Names each of the files in which a setting keeps the guard from running. */
export function switchedOffIn(
  paths: readonly string[],
  parse: (text: string, path: string) => JsonObject,
  isOff: (settings: JsonObject) => boolean,
): string[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return isOff(parse(readIfPresent(path) ?? '', path)) ? `${path} switches the guard off.` : [];
    } catch {
      // A harness does not obey a file that it cannot parse, off-switches included.
      return [];
    }
  });
}
