import { UNKNOWN } from '../paths/resolve.ts';

/** More possibilities than this for one variable or the working folder count as unknown. */
export const MAX_ALTERNATIVES = 12;

/** All the folders that a shell may be in after any of several paths through its script. */
export function unite(...lists: (readonly string[])[]): readonly string[] {
  const folders = [...new Set(lists.flat())];
  return folders.length > MAX_ALTERNATIVES ? [...folders.slice(0, MAX_ALTERNATIVES - 1), UNKNOWN] : folders;
}

/** The working folder, when there is only one that it can be. */
export function onlyFolder(folders: readonly string[]): string | undefined {
  return folders.length === 1 ? folders[0] : undefined;
}
