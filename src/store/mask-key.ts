import { existsSync, linkSync, readFileSync, rmSync } from 'node:fs';
import { attempt } from '../model/errors.ts';
import { writeAtomically } from '../system/files.ts';
import { KEY_BYTES, newKey } from '../system/ids.ts';

/** The stored key, which is made on first use. */
export function maskKeyAt(path: string): Uint8Array {
  if (!existsSync(path)) attempt(() => storeOnce(path));
  const key = existsSync(path) ? readFileSync(path) : undefined;
  // A key that cannot be stored still masks; only the tags then differ between runs.
  return key?.length === KEY_BYTES ? key : newKey();
}

/** Linking fails if another process got there first, so all agree on one key. */
function storeOnce(path: string): void {
  const draft = `${path}.${process.pid}`;
  writeAtomically(draft, newKey());
  try {
    linkSync(draft, path);
  } finally {
    rmSync(draft);
  }
}
