import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';

/** Unlike `*`, this also matches a name that starts with a line break. */
const ANY_NAME = '?*';
const UNHASHED = ['node_modules', '.git', '__pycache__', '.venv', '.DS_Store'];
const MAX_DEPTH = 6;
const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** Runs a read. If it fails, the failure is noted and the result is undefined. */
export type Attempt = <T>(read: () => T) => T | undefined;

/** A file's text, or the name and content of each thing in a folder. Approvals are stored as hashes of this form. */
export type Content = string | readonly (readonly [name: string, content: Content])[];

/** The names in a folder, sorted; none if it is not a folder. */
export function namesIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return fastGlob.sync(ANY_NAME, { cwd: folder, dot: true, onlyFiles: false, followSymbolicLinks: false }).sort();
}

/** Undefined for anything but a file. A very large file is known by its size. */
export function smallText(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile()) return undefined;
  return stats.size > MAX_TEXT_BYTES ? String(stats.size) : readFileSync(path, 'utf8');
}

/** All that a file or folder holds, so that a changed script is a change. */
export function contentOf(path: string, attempt: Attempt, depth = 0): Content {
  const text = attempt(() => smallText(path));
  if (text !== undefined) return text;
  const names = depth < MAX_DEPTH ? (attempt(() => namesIn(path)) ?? []) : [];
  return names
    .filter((name) => !UNHASHED.includes(name))
    .map((name) => [name, contentOf(join(path, name), attempt, depth + 1)]);
}
