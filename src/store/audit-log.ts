import { closeSync, existsSync, fstatSync, openSync, renameSync, statSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { inertJson } from '../model/display.ts';
import type { GuardEvent } from '../model/records.ts';
import type { AuditLog } from '../model/stores.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../system/files.ts';

const ROTATE_AT_BYTES = 10 * 1024 * 1024;
const OLD_FILES_KEPT = 5;

const ALL_EVENTS = 'security.log';
const ALERTS = 'alerts.log';

/** The logs as two files, which are rotated by size. A relative log folder lies in the guard home. */
export class AuditLogFiles implements AuditLog {
  constructor(private readonly guardHome: string) {}

  paths(folder: string): string[] {
    return [ALL_EVENTS, ALERTS].map((name) => resolve(this.guardHome, folder, name));
  }

  /** Writes one line, whatever the details hold. */
  write(folder: string, { time, name, harness, details }: GuardEvent, importance: 'alert' | 'routine'): void {
    const line = `${time} ${name} ${harness} ${inertJson(details)}\n`;
    appendLine(resolve(this.guardHome, folder, ALL_EVENTS), line);
    if (importance === 'alert') appendLine(resolve(this.guardHome, folder, ALERTS), line);
  }
}

function appendLine(path: string, line: string): void {
  if (!existsSync(path)) makePrivateFolder(dirname(path));
  const descriptor = openSync(path, 'a', PRIVATE_FILE);
  try {
    writeSync(descriptor, line);
    const { size, ino } = fstatSync(descriptor);
    // Another writer may have rotated the file since it was opened.
    if (size > ROTATE_AT_BYTES && statSync(path, { throwIfNoEntry: false })?.ino === ino) rotate(path);
  } finally {
    closeSync(descriptor);
  }
}

function rotate(path: string): void {
  for (let age = OLD_FILES_KEPT - 1; age >= 0; age--) {
    const from = age === 0 ? path : `${path}.${age}`;
    if (existsSync(from)) renameSync(from, `${path}.${age + 1}`);
  }
}
