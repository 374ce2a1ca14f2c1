import { parentOf } from '../paths/resolve.ts';

/** Stands for the name of a file that a command makes in a folder, where only running it would tell the name. */
export const UNNAMED_FILE = '…';

export function withForwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

/** The folder part of a path as written. It is empty for a bare name, and for a name directly below `/`. */
export function folderPartOf(path: string): string {
  return parentOf(`./${path}`).slice('./'.length);
}

/** True for `host:path` and `s3://bucket`. One letter before the colon is a drive. */
export function isRemotePath(path: string): boolean {
  return /^[^/\\]{2,}:/.test(path);
}
