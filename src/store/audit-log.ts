import { closeSync, existsSync, fstatSync, openSync, readFileSync, renameSync, statSync, writeSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseIfJson } from '../formats/json.ts';
import { inertJson } from '../model/display.ts';
import { isJsonObject } from '../model/json.ts';
import type { GuardEvent } from '../model/records.ts';
import type { AuditLog, MaskAgain } from '../model/stores.ts';
import { now } from '../system/clock.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../system/files.ts';
import { changedLines, rewriteLines } from '../system/rewrite-lines.ts';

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

  maskAgain(folder: string, mask: MaskAgain): boolean {
    const change = (line: string): string => maskedLine(line, mask);
    const live = this.paths(folder);
    for (const path of live) if (existsSync(path)) rotateIfDue(path, change);
    const rotated = live.flatMap((path) => Array.from({ length: OLD_FILES_KEPT }, (_, age) => `${path}.${age + 1}`));
    return rotated
      .filter(existsSync)
      .map((path) => rewriteLines(path, change))
      .every(Boolean);
  }
}

function maskedLine(line: string, mask: MaskAgain): string {
  const start = line.indexOf(' {') + 1;
  const details = parseIfJson(line.slice(start));
  if (start === 0 || !isJsonObject(details)) return mask(line);
  const masked = mask(details);
  return isDeepStrictEqual(masked, details) ? line : line.slice(0, start) + inertJson(masked);
}

/** A live log is never rewritten, and a quiet one is never full. So one with a secret from a past day is rotated early. */
function rotateIfDue(path: string, change: (line: string) => string): void {
  const { ino } = statSync(path);
  const today = now().slice(0, 'YYYY-MM-DD'.length);
  const isDue =
    changedLines(readFileSync(path), (line) => (line.startsWith(today) ? line : change(line))) !== undefined;
  if (isDue && statSync(path, { throwIfNoEntry: false })?.ino === ino) rotate(path);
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
