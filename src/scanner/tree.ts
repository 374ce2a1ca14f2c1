import { type Dirent, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import { withoutBom } from '../formats/bom.ts';
import { messageOf, UserError } from '../model/errors.ts';

const MAX_FILES = 200_000;
const MAX_FILE_MEGABYTES = 32;
/** They are read only where a hook or a server starts a file in them. */
const UNWALKED = ['node_modules', '.git', '__pycache__', '.venv'];

/** The scanned folder. Paths are relative to it, with forward slashes. Nothing outside it is ever opened. */
export class Tree {
  readonly root: string;
  readonly files: string[] = [];
  readonly outwardLinks = new Map<string, string>();
  readonly skipped = new Map<string, string>();

  constructor(folder: string) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${folder} is not a folder.`);
    this.root = realpathSync(folder);
    this.walk('');
  }

  kindOf(path: string): 'file' | 'folder' | 'missing' {
    try {
      const real = realpathSync.native(join(this.root, path));
      if (!this.holds(real)) return 'missing';
      const stats = statSync(real);
      return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'missing';
    } catch {
      return 'missing';
    }
  }

  /** Undefined for a file that is missing, binary, too large or unreadable; all but the first are noted as skipped. */
  text(path: string): string | undefined {
    if (this.kindOf(path) !== 'file') return undefined;
    try {
      const file = join(this.root, path);
      if (statSync(file).size > MAX_FILE_MEGABYTES * 1024 * 1024) throw new Error(`over ${MAX_FILE_MEGABYTES} MB`);
      const bytes = readFileSync(file);
      // One stray NUL must not be a way to hide a script.
      if (
        bytes.subarray(0, 4096).filter((byte) => byte === 0).length > 3 &&
        !/\.(?:md|sh|py|[cm]?js|json)$/i.test(path)
      )
        throw new Error('binary');
      return withoutBom(bytes.toString()).replace(/\r(?!\n)/g, '\n');
    } catch (error) {
      this.skipped.set(path, messageOf(error));
      return undefined;
    }
  }

  private holds(absolute: string): boolean {
    const inside = relative(this.root, absolute);
    return !isAbsolute(inside) && !leavesFolder(inside);
  }

  private walk(folder: string): void {
    for (const entry of this.entriesOf(folder)) {
      const path = posix.join(folder, entry.name);
      if (entry.isSymbolicLink()) this.addLink(folder, path);
      else if (entry.isFile()) this.files.push(path);
      else if (!entry.isDirectory()) this.skipped.set(path, 'not a regular file');
      else if (!UNWALKED.includes(entry.name)) this.walk(path);
      else if (entry.name !== '.git') this.skipped.set(path, 'installed or generated files');
      if (this.files.length > MAX_FILES)
        throw new UserError(`The folder has more than ${MAX_FILES} files. Scan a part of it.`);
    }
  }

  private entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(this.root, folder), { withFileTypes: true }).sort((one, other) =>
        one.name < other.name ? -1 : 1,
      );
    } catch (error) {
      this.skipped.set(folder, messageOf(error));
      return [];
    }
  }

  private addLink(folder: string, path: string): void {
    const destination = readlinkSync(join(this.root, path));
    if (!this.holds(resolve(this.root, folder, destination))) this.outwardLinks.set(path, destination);
    else if (this.kindOf(path) === 'file') this.files.push(path);
  }
}

/** True for a path, as a manifest gives it, that is absolute or climbs out of its folder. */
export function leavesFolder(path: string): boolean {
  return /^(?:\.\.(?:\/|$)|\/|~|[a-z]:)/i.test(posix.normalize(path.replaceAll('\\', '/')));
}

export function isTestOrSample(path: string): boolean {
  return /(?:^|\/)(?:tests?|__tests__|specs?|fixtures?|testdata|examples?|evals?)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test[_-][^/]*$|\.(?:example|sample)\b/i.test(
    path,
  );
}
