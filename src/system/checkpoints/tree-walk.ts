import { baseName, childOf } from '../../engine/paths/resolve.ts';
import type { FileState, StateOf } from '../../model/checkpoint.ts';
import { LARGE_FILE_BYTES, MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { namesAt, statsAt, unreadState } from './file-states.ts';

/** Marks that a tool leaves in a folder which it can fill again. */
const TOOL_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

type Folder = StateOf<'folder'>;

export interface WalkRules {
  /** A folder with more entries is left out. So is one whose small files are more than one call may copy. */
  readonly maxEntries: number;
  /** Says, before a folder is read, that it is not to be. */
  unlistedByName(folder: string): Folder['unlisted'];
  /** The same for `node_modules`, a Python environment and the like. */
  toolFolder(folder: string): Folder['unlisted'];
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

  private addFolder(path: string, state: Folder): TreeSize {
    const { rules } = this;
    const byName = baseName(path) === 'node_modules' ? rules.toolFolder(path) : undefined;
    const unlisted = byName ?? rules.unlistedByName(path);
    if (unlisted) return this.addAlone(path, { ...state, unlisted });
    const names = Date.now() > this.deadline ? undefined : attempt(() => namesAt(path));
    if (!names) {
      this.unread.push(path);
      return this.addAlone(path, state);
    }
    const byMark = names.some((name) => TOOL_MARKS.includes(name)) ? rules.toolFolder(path) : undefined;
    if (byMark) return this.addAlone(path, { ...state, unlisted: byMark });
    const taken = names.includes('.git') ? rules.repository(path) : 'whole';
    if (taken === 'none') return this.addAlone(path, { ...state, unlisted: 'repository' });

    const foundBefore = this.found.length;
    const size =
      names.length > rules.maxEntries
        ? undefined
        : this.addContent(path, state, taken === 'files' ? names.filter((name) => name !== '.git') : names);
    if (size) return size;
    this.found.length = foundBefore;
    return this.addAlone(path, { ...state, unlisted: 'huge' });
  }

  /** Undefined as soon as it is too much. */
  private addContent(path: string, state: Folder, names: readonly string[]): TreeSize | undefined {
    const size = this.addAlone(path, state);
    for (const name of names) {
      const { entries, bytes } = this.add(childOf(path, name));
      size.entries += entries;
      size.bytes += bytes;
      if (size.entries > this.rules.maxEntries || size.bytes > MAX_CALL_BYTES) return undefined;
    }
    return size;
  }

  private addAlone(path: string, state: Folder): TreeSize {
    this.found.push({ path, state });
    return { entries: 1, bytes: 0 };
  }
}
