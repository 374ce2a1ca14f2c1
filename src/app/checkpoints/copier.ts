import { accessSync, constants, readFileSync } from 'node:fs';
import type { Checkpoint, FileState, StateOf } from '../../model/checkpoint.ts';
import { LARGE_FILE_BYTES, MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt, succeeds } from '../../model/errors.ts';
import type { CopyStore } from '../../model/stores.ts';
import { encodePath } from '../../system/byte-paths.ts';
import { hasSameStamp, isBefore, waitOutTick } from '../../system/checkpoints/file-states.ts';
import { gitBlobId, gitBlobIdOfFile } from '../../system/hash.ts';

/** What a checkpoint needs of the store. */
export type Keeper = Pick<CopyStore, 'keep' | 'keepFile' | 'renew'>;

/** Names contents as the store would, and keeps none. For a look that must leave no trace. */
export const NOT_KEEPING: Keeper = {
  keep: (content, id) => id ?? gitBlobId(content),
  keepFile: (path) => gitBlobIdOfFile(encodePath(path)),
  renew: () => true,
};

export interface CopierOptions {
  readonly keeper: Keeper;
  /** Earlier states of the files. The first that has a path counts. */
  readonly earlier: readonly Checkpoint['files'][];
  /** Their copies may have gone since, or be about to expire. */
  readonly checksCopies: boolean;
  readonly deadline: number;
}

/** Copies files within one call's budget. A file that is too large or cannot be read is passed over. */
export class Copier {
  /** Why the store refused a copy, if it did. */
  failure: unknown;
  private bytesLeft = MAX_CALL_BYTES;

  constructor(private readonly options: CopierOptions) {}

  /** The file's state if its stamp is that of a version which has a copy. */
  unchanged(path: string, state: StateOf<'file'>): StateOf<'file'> | undefined {
    const known = this.earlierState(path);
    return known?.hash && hasSameStamp(known, state) && this.isKept(known.hash) ? known : undefined;
  }

  copied(path: string, state: StateOf<'file'>): StateOf<'file'> {
    const { keeper } = this.options;
    const { size = 0, ctime = 0 } = state;
    // A large file is not read again for a whole turn, so its stamp has to be one that can be trusted.
    if (size > LARGE_FILE_BYTES) waitOutTick(ctime);
    const readAt = Date.now();
    const keepSmall = (): string | undefined => {
      const content = attempt(() => readFileSync(encodePath(path)));
      return content && keeper.keep(content);
    };
    const keepLarge = (): string | undefined => (isReadable(path) ? keeper.keepFile(path) : undefined);
    const hash = this.withinBudget(size, size > LARGE_FILE_BYTES ? keepLarge : keepSmall);
    if (hash === undefined) return this.uncopied(path, state);
    return { ...state, hash, ctime: isBefore(ctime, readAt) ? ctime : undefined };
  }

  /** A file that is not copied now still points to the last copy of it. */
  uncopied(path: string, state: StateOf<'file'>): StateOf<'file'> {
    const known = this.earlierState(path);
    const earlierHash = known?.hash ?? known?.earlierHash;
    return earlierHash && this.isKept(earlierHash) ? { ...state, earlierHash } : state;
  }

  /** For content that git hands over. */
  keep(content: Buffer, id?: string): string | undefined {
    return this.withinBudget(content.length, () => this.options.keeper.keep(content, id));
  }

  isKept(id: string): boolean {
    return !this.options.checksCopies || this.options.keeper.renew(id);
  }

  private earlierState(path: string): StateOf<'file'> | undefined {
    let state: FileState | null | undefined;
    for (const files of this.options.earlier) state ??= files[path];
    return state?.kind === 'file' ? state : undefined;
  }

  private withinBudget(size: number, keep: () => string | undefined): string | undefined {
    if (size > this.bytesLeft || Date.now() > this.options.deadline) return undefined;
    try {
      const id = keep();
      this.bytesLeft -= size;
      return id;
    } catch (error) {
      // A full disk may still have room for a smaller file.
      this.failure = error;
      return undefined;
    }
  }
}

function isReadable(path: string): boolean {
  return succeeds(() => accessSync(encodePath(path), constants.R_OK));
}
