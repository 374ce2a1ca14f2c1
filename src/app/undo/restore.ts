import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { attempt } from '../../model/errors.ts';
import type { SavedEntry, SavedFile } from '../../model/snapshot.ts';
import type { SnapshotStore } from '../../model/stores.ts';
import { placeAtomically } from '../../system/atomic-write.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/files.ts';
import { gitBlobId } from '../../system/hash.ts';
import type { LocalHost } from '../../system/local-host.ts';
import { runGitForUser } from '../../system/processes.ts';

/**
 * `create`: nothing is there. `replace`: what is there is the call's own result, or git holds it. `newer`: something
 * else is there. `blocked`: the place itself has changed, as when a folder stands where the file was.
 */
export type Step = 'unchanged' | 'create' | 'replace' | 'newer' | 'blocked';

export interface PlannedEntry {
  readonly entry: SavedEntry;
  readonly step: Step;
  readonly present?: Stats;
}

/** What restoring would do with each entry. It changes nothing. */
export function planRestore(entries: readonly SavedEntry[], host: LocalHost): PlannedEntry[] {
  return entries.map((entry) => {
    if (!hasSoundParents(entry.path)) return { entry, step: 'blocked' };
    const present = lstatSync(entry.path, { throwIfNoEntry: false });
    return { entry, present, step: present ? stepOver(entry, present, host) : 'create' };
  });
}

/** A parent that has become a link would lead the write to some other place. */
function hasSoundParents(path: string): boolean {
  const parent = dirname(path);
  const stats = attempt(() => lstatSync(parent));
  if (!stats) return parent !== path && hasSoundParents(parent);
  return stats.isDirectory() && realpathSync(parent) === resolve(parent);
}

function stepOver(entry: SavedEntry, present: Stats, host: LocalHost): Step {
  if (entry.kind === 'folder') return present.isDirectory() ? 'unchanged' : 'blocked';
  if (!present.isFile() && !present.isSymbolicLink()) return 'blocked';
  if (entry.kind === 'link')
    return present.isSymbolicLink() && readlinkSync(entry.path) === entry.destination ? 'unchanged' : 'newer';
  if (!present.isFile()) return 'newer';

  const hash = attempt(() => gitBlobId(readFileSync(entry.path)));
  if (hash === entry.hash) return 'unchanged';
  if (hash === undefined) return 'blocked';
  return hash === entry.replacedBy || present.size === 0 || isLeftByGit(entry, host) ? 'replace' : 'newer';
}

/** True when the file is as git left it in a discard: it has no edits, and no commit since has touched it. */
function isLeftByGit({ path, discardedAt }: SavedFile, host: LocalHost): boolean {
  return discardedAt !== undefined && host.isUntouchedSince(path, discardedAt);
}

/** Brings one entry back. Throws, leaving what is there, if its content can no longer be had. */
export function restoreEntry(entry: SavedEntry, store: SnapshotStore, host: LocalHost): void {
  const { path } = entry;
  mkdirSync(dirname(path), { recursive: true });
  if (entry.kind === 'folder') {
    // Its own mode comes last, since that may forbid filling it.
    mkdirSync(path, { mode: PRIVATE_FOLDER, recursive: true });
    return;
  }
  placeAtomically(path, (draft) => {
    if (entry.kind === 'link') {
      symlinkSync(entry.destination, draft);
      return;
    }
    writeFileSync(draft, contentOf(entry, store, host), { mode: PRIVATE_FILE, flag: 'wx' });
    chmodSync(draft, entry.mode);
  });
}

function contentOf({ hash, repository }: SavedFile, store: SnapshotStore, host: LocalHost): Uint8Array {
  const content =
    repository === undefined
      ? store.content(hash)
      : attempt(() => runGitForUser(host.git, repository, ['cat-file', 'blob', hash]));
  if (content) return content;
  throw new Error(repository === undefined ? 'its saved copy is missing or damaged' : 'git no longer holds it');
}
