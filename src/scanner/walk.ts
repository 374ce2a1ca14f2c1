import { type Dirent, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { messageOf, UserError } from '../model/errors.ts';

const MAX_FILES = 200_000;
/** They are read only where a hook or a server starts a file in them. */
const GENERATED_FOLDERS = ['node_modules', '__pycache__', '.venv'];
const GIT_FOLDER = '.git';
/** `**` alone passes over any path with a line break in it, which would be a place to hide a file. */
const EVERY_PATH = ['**', String.raw`**/*([\s\S])`];

export type WalkEntry =
  | { readonly kind: 'file' | 'link'; readonly path: string }
  | { readonly kind: 'skipped'; readonly path: string; readonly reason: string };

export function refuseTooManyFiles(count: number): void {
  if (count > MAX_FILES) throw new UserError(`The folder has more than ${MAX_FILES} files. Scan a part of it.`);
}

/** Lists what is below a folder, depth first and by name. It opens no file and follows no link. */
export function walk(root: string): WalkEntry[] {
  const lister = new FolderLister(root);
  const found = fastGlob.sync(EVERY_PATH, {
    cwd: root,
    dot: true,
    onlyFiles: false,
    objectMode: true,
    followSymbolicLinks: false,
    // It would take a file named `.\a` for a second `a`.
    unique: false,
    fs: { readdirSync: lister.readdirSync },
  });

  const folderEntry = (path: string): WalkEntry[] => {
    const reason = lister.skipped.get(join(root, path));
    return reason === undefined ? [] : [{ kind: 'skipped', path, reason }];
  };
  const entries = found.flatMap(({ path, dirent }): WalkEntry[] => {
    if (dirent.isSymbolicLink()) return [{ kind: 'link', path }];
    if (dirent.isFile()) return [{ kind: 'file', path }];
    if (dirent.isDirectory()) return folderEntry(path);
    return [{ kind: 'skipped', path, reason: 'not a regular file' }];
  });
  return depthFirst([...folderEntry(''), ...entries]);
}

/** Reads folders for fast-glob, which by itself can neither stop early nor say which folders it could not read. */
class FolderLister {
  /** Why each folder, by its absolute path, was not entered. */
  readonly skipped = new Map<string, string>();
  private fileCount = 0;

  constructor(private readonly root: string) {}

  readonly readdirSync = ((folder: string): Dirent[] => {
    const entries = this.entriesIn(resolve(folder));
    this.fileCount += entries.filter((entry) => entry.isFile()).length;
    refuseTooManyFiles(this.fileCount);
    return entries;
    // Of its overloads, fast-glob calls only the one with file types unless it is asked for stats.
  }) as unknown as fastGlob.FileSystemAdapter['readdirSync'];

  private entriesIn(folder: string): Dirent[] {
    const name = folder === this.root ? '' : basename(folder);
    if (name === GIT_FOLDER) return [];
    if (GENERATED_FOLDERS.includes(name)) return this.skip(folder, 'installed or generated files');
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return this.skip(folder, messageOf(error));
    }
  }

  private skip(folder: string, reason: string): Dirent[] {
    this.skipped.set(folder, reason);
    return [];
  }
}

function depthFirst(entries: readonly WalkEntry[]): WalkEntry[] {
  // With the lowest character as the separator, `a/z` comes before `a.txt`.
  const keyed = entries.map((entry) => ({ entry, key: entry.path.replaceAll('/', '\0') }));
  return keyed.sort((one, other) => (one.key < other.key ? -1 : 1)).map(({ entry }) => entry);
}
