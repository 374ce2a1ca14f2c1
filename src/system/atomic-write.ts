import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { shortId } from '../model/ids.ts';
import { encodePath } from './byte-paths.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from './files.ts';
import { newId } from './ids.ts';

const DRAFT = /^(.*)\.[0-9a-f]+\.draft$/;
/** A draft's name must fit where the file's own is as long as a name can be. */
const LONGEST_STEM = 40;

function stemOf(path: string): string {
  return basename(path).slice(0, LONGEST_STEM).toWellFormed();
}

/** A free name beside a path. Threads share a process id, so that would not do as the name. */
function draftOf(path: string): string {
  return join(dirname(path), `${stemOf(path)}.${shortId(newId())}.draft`);
}

/** Lends `use` a free name beside `path`, and removes whatever is left under that name afterwards. */
export function withDraftOf<T>(path: string, use: (draft: string) => T): T {
  const draft = draftOf(path);
  try {
    return use(draft);
  } finally {
    rmSync(encodePath(draft), { recursive: true, force: true });
  }
}

/** Has `make` create a file, link or folder under another name, and then puts it in place in one step. */
export function placeAtomically(path: string, make: (draft: string) => void): void {
  const draft = draftOf(path);
  try {
    make(draft);
    renameSync(encodePath(draft), encodePath(path));
  } catch (error) {
    rmSync(encodePath(draft), { recursive: true, force: true });
    throw error;
  }
}

/** Replaces a file so that no reader sees half of it, and a crash leaves the old or the new. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = PRIVATE_FILE): void {
  makePrivateFolder(dirname(path));
  placeAtomically(path, (draft) => {
    writeFileSync(draft, content, { mode, flush: true });
    // The mode given at creation is narrowed by the umask.
    chmodSync(draft, mode);
  });
}

/** Removes the drafts that a killed process left beside a file. */
export function removeDraftsOf(path: string): void {
  const drafts = namesIn(dirname(path)).filter((name) => DRAFT.exec(name)?.[1] === stemOf(path));
  for (const name of drafts) rmSync(join(dirname(path), name));
}
