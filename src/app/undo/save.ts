import { readFileSync, readlinkSync } from 'node:fs';
import { childOf, parentOf } from '../../engine/paths/resolve.ts';
import type { SavedEntry } from '../../model/snapshot.ts';
import { MAX_SNAPSHOT_BYTES } from '../../model/snapshot.ts';
import type { SnapshotStore } from '../../model/stores.ts';
import { gitBlobId } from '../../system/hash.ts';
import type { LocalHost } from '../../system/local-host.ts';
import { CannotSave, type FileAtRisk } from './at-risk.ts';

/** Well within the time that harnesses allow a hook. */
const DEADLINE_MS = 10_000;
/** With more files than this, git is asked for its whole list. */
const MOST_PATHS_NAMED = 50;

type Files = ReadonlyMap<string, FileAtRisk>;

export function checkSize(files: Files): void {
  let size = 0;
  for (const { stats } of files.values()) size += stats.isFile() ? stats.size : 0;
  if (size > MAX_SNAPSHOT_BYTES) throw new CannotSave(`it is more than ${MAX_SNAPSHOT_BYTES / 1024 / 1024} MB`);
}

/** Copies into the store each file whose content the last commit does not hold, and lists them all. */
export function saveFiles(files: Files, store: SnapshotStore, host: LocalHost): SavedEntry[] {
  const deadline = Date.now() + DEADLINE_MS;
  const committed = committedContents(files, host);
  return [...files].map(([path, { stats, ...successor }]): SavedEntry => {
    if (Date.now() > deadline) throw new CannotSave('copying took too long');
    const mode = stats.mode & 0o7777;
    if (stats.isSymbolicLink()) return { kind: 'link', path, destination: readlinkSync(path) };
    if (stats.isDirectory()) return { kind: 'folder', path, mode };
    const content = readFileSync(path);
    const hash = gitBlobId(content);
    const repository = committed.get(hash);
    if (repository === undefined) store.keep(hash, content);
    return { kind: 'file', path, mode, size: content.length, hash, repository, ...successor };
  });
}

/** Maps the hash of each committed content to its repository, leaving out repositories that are at risk themselves. */
function committedContents(files: Files, host: LocalHost): Map<string, string> {
  const pathsByRepository = new Map<string, string[]>();
  for (const [path, { stats }] of files) {
    const repository = stats.isFile() ? host.repositoryOf(parentOf(path)) : undefined;
    if (repository === undefined || files.has(childOf(repository, '.git'))) continue;
    const paths = pathsByRepository.get(repository) ?? [];
    pathsByRepository.set(repository, paths);
    paths.push(path);
  }
  const contents = new Map<string, string>();
  for (const [repository, paths] of pathsByRepository) {
    for (const hash of host.committedHashes(repository, paths.length > MOST_PATHS_NAMED ? [] : paths))
      contents.set(hash, repository);
  }
  return contents;
}
