import { existsSync, linkSync, readFileSync, rmSync } from 'node:fs';
import { attempt } from '../text/errors.ts';
import { writeAtomically } from './files.ts';

const KEY_BYTES = 32;

export function freshKey(): Uint8Array {
  return process.getBuiltinModule('node:crypto').randomBytes(KEY_BYTES);
}

/** The stored key, which is made on first use. */
export function maskKeyAt(path: string): Uint8Array {
  if (!existsSync(path)) attempt(() => storeOnce(path));
  const key = existsSync(path) ? readFileSync(path) : undefined;
  // A key that cannot be stored still masks; only the tags then differ between runs.
  return key?.length === KEY_BYTES ? key : freshKey();
}

/** Linking fails if another process got there first, so all agree on one key. */
function storeOnce(path: string): void {
  const draft = `${path}.${process.pid}`;
  writeAtomically(draft, freshKey());
  try {
    linkSync(draft, path);
  } finally {
    rmSync(draft);
  }
}
