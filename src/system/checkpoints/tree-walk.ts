import { baseName, childOf } from '../../engine/paths/resolve.ts';
import type { FileState } from '../../model/checkpoint.ts';
import { LARGE_FILE_BYTES, MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { namesAt, statsAt, unreadState } from './file-states.ts';

/** Marks that a tool leaves in a folder which it can fill again. */
const TOOL_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

export interface WalkRules {
  /** A folder with more entries is left out. So is one whose small files are more than one call may copy. */
  readonly maxEntries: number;
  /** True for a folder that needs no copy. */
  skips(folder: string): boolean;
  /** True for a folder that is known to be huge. */
  isHuge(folder: string): boolean;
  /** What to do with a folder that has a `.git`: take all of it, all but that, or none. */
  repository(top: string): 'whole' | 'files' | 'none';
}

export interface TreeSize {
  entries: number;
  bytes: number;
}

/** Lists trees without following links. Of folders that are too large, the deepest is left out and the rest is kept. */
export class TreeWalk {
  readonly found: { readonly path: string; readonly state: FileState }[] = [];
  readonly leftOut: string[] = [];
  /** Folders that could not be read, or not in time. */
  readonly unread: string[] = [];

  constructor(
    private readonly rules: WalkRules,
    private readonly deadline: number,
  ) {}

  add(path: string): TreeSize {
    const state = attempt(() => unreadState(path, statsAt(path)));
    if (state?.kind === 'folder') return this.addFolder(path, state);
    if (state) this.found.push({ path, state });
    const size = state?.kind === 'file' ? (state.size ?? 0) : 0;
    return { entries: 1, bytes: size <= LARGE_FILE_BYTES ? size : 0 };
  }

  private addFolder(folder: string, state: FileState): TreeSize {
    const size = { entries: 1, bytes: 0 };
    if (baseName(folder) === 'node_modules' || this.rules.skips(folder)) return size;
    if (this.rules.isHuge(folder)) return this.leaveOut(folder, state);
    const names = Date.now() > this.deadline ? undefined : attempt(() => namesAt(folder));
    if (!names) {
      this.unread.push(folder);
      return size;
    }
    if (names.some((name) => TOOL_MARKS.includes(name))) return size;
    const taken = names.includes('.git') ? this.rules.repository(folder) : 'whole';
    if (taken === 'none') return size;
    if (names.length > this.rules.maxEntries) return this.leaveOut(folder, state);

    const [foundBefore, leftOutBefore] = [this.found.length, this.leftOut.length];
    this.found.push({ path: folder, state });
    for (const name of names) {
      if (name === '.git' && taken === 'files') continue;
      const { entries, bytes } = this.add(childOf(folder, name));
      size.entries += entries;
      size.bytes += bytes;
      if (size.entries <= this.rules.maxEntries && size.bytes <= MAX_CALL_BYTES) continue;
      this.found.length = foundBefore;
      this.leftOut.length = leftOutBefore;
      return this.leaveOut(folder, state);
    }
    return size;
  }

  private leaveOut(folder: string, state: FileState): TreeSize {
    this.found.push({ path: folder, state });
    this.leftOut.push(folder);
    return { entries: 1, bytes: 0 };
  }
}
