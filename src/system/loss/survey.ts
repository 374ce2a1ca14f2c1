import { readdirSync } from 'node:fs';
import type { History } from '../../engine/interpreter/effect.ts';
import type { Machine } from '../../engine/paths/machine.ts';
import { childOf } from '../../engine/paths/resolve.ts';
import { attempt } from '../../model/errors.ts';
import { decodePath, encodePath } from '../byte-paths.ts';
import type { LocalDisk } from '../disk.ts';
import type { Git } from '../git.ts';
import { CannotLook, Repository } from './repository.ts';
import { SizeTally } from './size-tally.ts';
import { RepositoryState } from './state.ts';
import { type Status, statusOf } from './status.ts';

/** One review looks at no more directory entries than this. */
const MAX_ENTRIES = 50_000;
/** Each look goes through the call's earlier steps again. One review does so for no more steps than this in all. */
const MAX_STEPS_REPLAYED = 200_000;
/** Past this many looks at single folders, one look at the whole repository is quicker. */
const MAX_NARROW_LOOKS = 3;

export interface Child {
  readonly path: string;
  readonly isFolder: boolean;
}

/** True when earlier steps may have carried unsaved work from one folder to another. */
export function movesWork(history: readonly History[]): boolean {
  return history.some(({ event }) => event.kind === 'move' || event.kind === 'git');
}

/** What all the looks of one review share: their means, their limits, and what git has said so far. */
export class Survey {
  readonly tally = new SizeTally();
  private readonly statuses = new Map<string, Status>();
  private entriesSeen = 0;
  private stepsReplayed = 0;

  constructor(
    readonly machine: Machine,
    readonly disk: LocalDisk,
    private readonly git: Git,
    readonly isOwnScratch: (path: string) => boolean,
  ) {}

  repositoryAt(top: string): Repository {
    return new Repository(top, this.git, this.disk);
  }

  /** The state after `history`. With `within`, it need only be complete for that path. */
  stateOf(top: string, history: readonly History[], within = top): RepositoryState {
    this.stepsReplayed += history.length;
    if (this.stepsReplayed > MAX_STEPS_REPLAYED) throw new CannotLook();
    const repository = this.repositoryAt(top);
    const [name = '.'] = repository.relative(within).split('/');

    const isNarrow = name !== '.' && name.isWellFormed() && !movesWork(history);
    const folder = isNarrow ? childOf(top, name) : top;
    return new RepositoryState(repository, () => this.statusIn(repository, folder), this.machine, history);
  }

  /** The files and folders in a folder. Links and special files hold no content, and are left out. */
  childrenOf(folder: string): Child[] {
    const children = attempt(() => readdirSync(encodePath(folder), { withFileTypes: true, encoding: 'buffer' }));
    this.entriesSeen += children?.length ?? 0;
    if (!children || this.entriesSeen > MAX_ENTRIES) throw new CannotLook();
    return children
      .filter((child) => child.isDirectory() || child.isFile())
      .map((child) => ({ path: childOf(folder, decodePath(child.name)), isFolder: child.isDirectory() }));
  }

  private statusIn(repository: Repository, folder: string): Status {
    const { top } = repository;
    const looksAtAll = this.statuses.size >= MAX_NARROW_LOOKS || this.statuses.has(`${top}\0${top}`);
    const scope = looksAtAll ? top : folder;
    const key = `${top}\0${scope}`;
    const status = this.statuses.get(key) ?? statusOf(repository, scope);
    this.statuses.set(key, status);
    return status;
  }
}
