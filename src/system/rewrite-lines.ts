import { closeSync, fsyncSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { removeDraftsOf, withDraftOf } from './atomic-write.ts';
import { PRIVATE_FILE } from './files.ts';

const NEWLINE = 0x0a;

/**
 * Replaces a file with one in which each line has been through `change`. A crash leaves the old file or the new.
 * Returns false, and leaves the file alone, if another process has changed or removed it meanwhile.
 */
export function rewriteLines(path: string, change: (line: string) => string): boolean {
  const before = versionOf(path);
  const content = changedLines(readFileSync(path), change);
  if (!content) return true;
  const isReplaced = withDraftOf(path, (draft) => {
    const descriptor = openSync(draft, 'wx', PRIVATE_FILE);
    try {
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (versionOf(path) !== before) return false;
    renameSync(draft, path);
    return true;
  });
  if (isReplaced) removeDraftsOf(path);
  return isReplaced;
}

/** Undefined if no line changes. The others keep their very bytes, whatever those are. */
export function changedLines(bytes: Buffer, change: (line: string) => string): Buffer | undefined {
  const pieces: Buffer[] = [];
  let copied = 0;
  let start = 0;
  while (start < bytes.length) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    const line = bytes.toString('utf8', start, end);
    const changed = line === '' ? line : change(line);
    if (changed !== line) {
      pieces.push(bytes.subarray(copied, start), Buffer.from(changed));
      copied = end;
    }
    start = end + 1;
  }
  return pieces.length === 0 ? undefined : Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/** Changes when a file is appended to, replaced or removed. */
function versionOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}` : '';
}
