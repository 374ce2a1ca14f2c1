import { isRoot } from './resolve.ts';

const NAME_CHARACTERS = 'abcdefghijklmnopqrstuvwxyz0123456789_-';

/** Replaces the home folder where it stands as a whole path: not in `/home/devon` or `/mnt/home/dev`. */
export function withTilde(text: string, home: string): string {
  if (isRoot(home.replaceAll('\\', '/'))) return text;
  const continuesName = (character: string | undefined): boolean =>
    !!character && NAME_CHARACTERS.includes(character.toLowerCase());
  const replace = (found: string, at: number, whole: string): string => {
    const end = at + found.length;
    return continuesName(whole[at - 1]) || continuesName(whole[whole[end] === '.' ? end + 1 : end]) ? found : '~';
  };
  return text.replaceAll(home, replace).replaceAll(home.replaceAll('\\', '/'), replace);
}

/** Expands a leading `~`, as file tools, PowerShell and the guard's own settings do. */
export function withHome(path: string, home: string): string {
  const isHome = path === '~' || path.startsWith('~/') || path.startsWith('~\\');
  return isHome ? home + path.slice(1) : path;
}
