import { existsSync, linkSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../model/errors.ts';
import type { MaskKeyStore } from '../model/stores.ts';
import { withDraftOf } from '../system/atomic-write.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../system/files.ts';
import { KEY_BYTES, newKey } from '../system/ids.ts';

export class MaskKeyFile implements MaskKeyStore {
  constructor(private readonly path: string) {}

  stored(): Uint8Array | undefined {
    const key = existsSync(this.path) ? readFileSync(this.path) : undefined;
    return key?.length === KEY_BYTES ? key : undefined;
  }

  create(): Uint8Array {
    attempt(() => this.storeOnce());
    // A key that cannot be stored still masks; only the tags then differ between runs.
    return this.stored() ?? newKey();
  }

  /** Linking fails if another process got there first. */
  private storeOnce(): void {
    makePrivateFolder(dirname(this.path));
    withDraftOf(this.path, (draft) => {
      writeFileSync(draft, newKey(), { mode: PRIVATE_FILE, flush: true });
      linkSync(draft, this.path);
    });
  }
}
