import { readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { withoutBom } from '../formats/bom.ts';
import { messageOf } from '../model/errors.ts';
import { leavesFolder } from './paths.ts';
import { refuseTooManyFiles, walk } from './walk.ts';

const MAX_FILE_MEGABYTES = 32;
const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 1024 * 1024;
const SNIFFED_BYTES = 4096;
/** A few stray NULs must not be a way to hide a script, nor any number of them in a file of these kinds. */
const MAX_NULS_IN_TEXT = 3;
const ALWAYS_TEXT = /\.(?:md|sh|py|[cm]?js|json)$/i;
const BARE_CARRIAGE_RETURN = /\r(?!\n)/g;

/** The scanned folder. Paths are relative to it, with forward slashes. Nothing outside it is ever opened. */
export class Tree {
  readonly root: string;
  readonly files: string[] = [];
  /** Where each link that leads out of the folder points. */
  readonly outwardLinks = new Map<string, string>();
  /** Why each path was not read, or not in full. */
  readonly skipped = new Map<string, string>();

  constructor(folder: string) {
    this.root = realpathSync(folder);
    for (const entry of walk(this.root)) {
      if (entry.kind === 'skipped') this.skipped.set(entry.path, entry.reason);
      else if (entry.kind === 'link') this.addLink(entry.path);
      else this.files.push(entry.path);
      // Links to files count too, and the walk does not know where a link leads.
      refuseTooManyFiles(this.files.length);
    }
  }

  /** Whatever is outside the folder, or is a pipe or a device, counts as missing. */
  kindOf(path: string): 'file' | 'folder' | 'missing' {
    try {
      const real = realpathSync.native(join(this.root, path));
      if (!this.holds(real)) return 'missing';
      const stats = statSync(real);
      if (stats.isDirectory()) return 'folder';
      return stats.isFile() ? 'file' : 'missing';
    } catch {
      return 'missing';
    }
  }

  /** Undefined for a file that is missing, binary, too large or unreadable; all but the first are noted as skipped. */
  text(path: string): string | undefined {
    if (this.kindOf(path) !== 'file') return undefined;
    try {
      const file = join(this.root, path);
      if (statSync(file).size > MAX_FILE_BYTES) return this.skip(path, `over ${MAX_FILE_MEGABYTES} MB`);
      const bytes = readFileSync(file);
      if (!ALWAYS_TEXT.test(path) && looksBinary(bytes)) return this.skip(path, 'binary');
      return withoutBom(bytes.toString()).replace(BARE_CARRIAGE_RETURN, '\n');
    } catch (error) {
      return this.skip(path, messageOf(error));
    }
  }

  private skip(path: string, reason: string): undefined {
    this.skipped.set(path, reason);
  }

  private holds(absolute: string): boolean {
    const inside = relative(this.root, absolute);
    return !isAbsolute(inside) && !leavesFolder(inside);
  }

  private addLink(path: string): void {
    const link = join(this.root, path);
    const destination = readlinkSync(link);
    if (!this.holds(resolve(dirname(link), destination))) this.outwardLinks.set(path, destination);
    else if (this.kindOf(path) === 'file') this.files.push(path);
  }
}

function looksBinary(bytes: Buffer): boolean {
  const nuls = bytes.subarray(0, SNIFFED_BYTES).filter((byte) => byte === 0);
  return nuls.length > MAX_NULS_IN_TEXT;
}
